"""What must hold of the readers of agents' output. A line that begins with `!` stands for one on stderr."""

import json
import math
from functools import partial
from pathlib import Path
from tempfile import gettempdir
from types import SimpleNamespace

import trio

from autoloop_core.api import Access, Exit
from autoloop_core.api.agent_kit import Gate, real
from autoloop_core.api.document import Doc
from autoloop_core.text.terminal import safe
from autoloop_plugins.agent_acp.session import Session
from autoloop_plugins.agent_cli.claude_output import ClaudeOutput
from autoloop_plugins.agent_cli.codex_output import CodexOutput
from autoloop_plugins.agent_cli.gemini_output import GeminiOutput
from autoloop_plugins.agent_cli.opencode_output import OpenCodeOutput
from autoloop_plugins.agent_cli.qwen_output import QwenOutput

FOLDER = real(Path(gettempdir()) / "autoloop-fuzz-absent")
GATE = Gate(str(FOLDER), [], [str(FOLDER / "hidden")], False, [".git"], ["AGENTS.md"])


def _lines(body):
    return filter(None, body.decode(errors="replace").split("\n"))


def _turn(handles):
    async def opened(handle):
        handles.append(handle)

    return SimpleNamespace(
        handle=None, memo=None, opened=opened, folder=FOLDER, model=None, tools=True, access=Access("read")
    )


def _follow(reader, body, handles):
    async def follow():
        output = reader(_turn(handles))
        for line in _lines(body):
            if await (output.on_error_line(line[1:]) if line[0] == "!" else output.on_line(line)):
                return output.result(Exit(None, "", ""))
        return output.result(Exit(0, "", ""))

    # Nothing in it waits, and an event loop for each input would take most of the time.
    try:
        follow().send(None)
    except StopIteration as finished:
        return finished.value
    raise AssertionError("a reader waited for something")


def _judge(result, handles):
    json.dumps([result, handles], ensure_ascii=False, allow_nan=False).encode()
    assert len(handles) <= 1
    # The runner takes any other number for a crash of the plugin.
    amounts = [*(result.usage or ()), result.failure and result.failure.reset_at]
    assert all(math.isfinite(amount) and 0 <= amount < 1e15 for amount in amounts if amount), amounts
    assert not (result.usage and result.usage.tokens and result.usage.usd == 0), "tokens pass as free"
    if result.failure:
        message = result.failure.message
        assert len(message) < 600 and message.splitlines() == [message] == [safe(message)]
    return "refused" if result.failure else "accepted"


def _check_output(reader, body):
    result = _follow(reader, body, handles := [])
    assert not any(handle.startswith("-") for handle in handles)
    assert handles or result.failure, "a success has no conversation"
    return _judge(result, handles)


check_claude, check_codex, check_gemini, check_opencode, check_qwen = (
    partial(_check_output, reader)
    for reader in (ClaudeOutput, CodexOutput, GeminiOutput, OpenCodeOutput, QwenOutput)
)


class _Recital:
    """An agent that says its lines whatever it is told, and then exits."""

    def __init__(self, body):
        self.lines, self.sent = _lines(body), []

    async def send(self, line):
        self.sent.append(Doc.parse(line))

    async def receive(self):
        return next(self.lines, Exit(0, "", ""))


def _offered(body):
    """The options that a run which only reads may choose."""
    reads = any(word in body for word in (b'"read"', b'"search"', b"\\u"))
    kinds = ("reject_once", "allow_once") if reads else ("reject_once",)
    options = (option for line in _lines(body) for option in Doc.parse(line)["params"]["options"])
    return {option["optionId"].text for option in options if option["kind"].text in kinds}


def check_acp(body):
    agent, handles = _Recital(body), []
    result = trio.run(Session("agent", _turn(handles), GATE, agent).run, "Do the work.")
    chosen = {message["result"]["outcome"]["optionId"].text for message in agent.sent} - {""}
    assert not chosen or chosen <= _offered(body), (
        "a permission was granted for good, or for more than reading"
    )
    assert result.failure or b"end_turn" in body or b"\\u" in body, "a turn with no stated end succeeded"
    return _judge(result, handles)
