"""Command-line agents: each run is one child process."""

from autoloop_core.api import Agent, Descriptor, Settings, hookimpl

from .claude import ClaudeAgent, ClaudeSettings
from .codex import CodexAgent, CodexSettings
from .command import CommandAgent, CommandSettings
from .demo import DemoAgent
from .gemini import GeminiAgent, GeminiSettings
from .opencode import OpenCodeAgent, OpenCodeSettings
from .qwen import QwenAgent, QwenSettings

AUTOLOOP_API = 1


@hookimpl
def autoloop_agents() -> list[Descriptor[Agent]]:
    return [
        Descriptor("claude", ClaudeSettings, ClaudeAgent),
        Descriptor("codex", CodexSettings, CodexAgent),
        Descriptor("gemini", GeminiSettings, GeminiAgent),
        Descriptor("opencode", OpenCodeSettings, OpenCodeAgent),
        Descriptor("qwen", QwenSettings, QwenAgent),
        Descriptor("command", CommandSettings, CommandAgent),
        Descriptor("demo", Settings, lambda _: DemoAgent()),
    ]
