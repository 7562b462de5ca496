"""The agents that are shown to hold a level, and how each is started so that it asks before it acts."""

import json
import sys
from collections.abc import Callable
from pathlib import Path
from typing import Any, NamedTuple

from autoloop_core.api import BadInput, Turn
from autoloop_core.api.agent_kit import agent_home, lenient_json, merged, read_user_settings, real
from autoloop_core.api.document import Doc

# What any of them keeps a key in, within its homes.
LOGIN_FILES = ("auth.json", "oauth_creds.json", ".env", "settings.json", "config.json", "opencode.json*")


class Start(NamedTuple):
    arguments: list[str]
    env: dict[str, str]


class Preset(NamedTuple):
    start: Callable[[Turn, bool, Path], Start]
    """Takes the turn, whether it is to be confined, and a temporary folder."""
    variables: tuple[str, ...]
    """The daemon's variables that its login needs."""
    homes: Callable[[Turn], list[Path]]
    """Where it keeps its login."""
    instructions: tuple[str, ...]
    own_files: tuple[str, ...]
    """The names under which a workdir configures it."""
    startup_code: tuple[str, ...] = ()
    """Patterns for those that it would run, with no switch against it."""
    startup_keys: tuple[str, ...] = ()
    """The keys that make one of them dangerous, if it is JSON."""


def written(path: Path, content: Any) -> str:
    path.write_text(json.dumps(content), encoding="utf-8")
    return str(path)


def own_settings(home: Path) -> dict[str, Any]:
    return read_user_settings(home / "settings.json", lenient_json)


def gemini_home(turn: Turn) -> Path:
    return agent_home(turn, "GEMINI_CLI_HOME", "") / ".gemini"


def gemini_option(name: str, path: Path) -> str:
    """It splits a value at commas, and the parts name other paths."""
    if "," in str(path):
        raise BadInput(f"Gemini CLI cannot be given {path}; use a path without a comma")
    return f"--{name}={path}"


def start_gemini(turn: Turn, confined: bool, scratch: Path) -> Start:
    env = {"GEMINI_CLI_TRUST_WORKSPACE": "false", "GEMINI_CLI_NO_RELAUNCH": "true"}
    if not confined:
        return Start(["--acp"], env)
    # Its searches take in these folders, and its requests do not say so.
    if Doc(own_settings(gemini_home(turn)))["context"]["includeDirectories"]:
        raise BadInput('through ACP, your includeDirectories for Gemini would be open; use agent = "gemini"')
    tools = ["read_file", "list_directory", "glob", "grep_search", "write_file", "replace"]
    tools += ["web_fetch", "google_web_search"] if turn.access.network else []
    rules = [("*", "deny", 900), *((tool, "ask_user", 950) for tool in tools if turn.tools)]
    policy = scratch / "policy.toml"
    text = "".join(f'[[rule]]\ntoolName = "{n}"\ndecision = "{d}"\npriority = {p}\n' for n, d, p in rules)
    policy.write_text(text, encoding="utf-8")
    shown = [turn.run_folder, *(Path(name).expanduser() for name in turn.access.readable)]
    included = [gemini_option("include-directories", folder) for folder in shown if folder.is_dir()]
    policies = [gemini_option(name, policy) for name in ("admin-policy", "policy")]
    return Start(["--acp", *policies, "--extensions=none", *included], env)


def opencode_homes(turn: Turn) -> list[Path]:
    bases = [
        agent_home(turn, "XDG_CONFIG_HOME", ".config"),
        agent_home(turn, "XDG_DATA_HOME", ".local/share"),
    ]
    return [*(base / "opencode" for base in bases), agent_home(turn, "HOME", "") / ".opencode"]


def start_opencode(turn: Turn, confined: bool, scratch: Path) -> Start:
    """A session remembers its agent, so ours is used at every level. A title would cost a model call."""
    tools = ["read", "glob", "grep", "edit", *(["webfetch", "websearch"] if turn.access.network else [])]
    # Each tool asks for itself, so the question about a path outside would only come twice.
    asked = dict.fromkeys(tools, "ask") | {"external_directory": "allow"} if turn.tools else {}
    own = {"mode": "primary", "permission": {"*": "deny", **asked} if confined else {}}
    config = {
        "default_agent": "autoloop",
        "agent": {"autoloop": own, "title": {"disable": True}},
        **dict.fromkeys(("formatter", "lsp", "snapshot") if confined else (), False),
    }
    switches = {"OPENCODE_DISABLE_PROJECT_CONFIG": "1", "OPENCODE_DISABLE_AUTOUPDATE": "1"}
    return Start(["acp"], switches | {"OPENCODE_CONFIG_CONTENT": json.dumps(config)})


QWEN_ASKED = (
    *("read_file", "list_directory", "grep_search"),
    *("write_file", "edit", "notebook_edit", "web_fetch", "web_search"),
)
# Its glob lists what lies behind a link.
QWEN_UNJUDGED = (
    "run_shell_command",
    "glob",
    "skill",
    "zoom_image",
    "read_mcp_resource",
    "tool_search",
    "tool_call",
)
# It would run these without asking, or work on after the turn.
QWEN_UNASKED = (
    *("agent", "list_agents", "send_message", "task_stop", "create_sub_session", "monitor", "workflow"),
    *("ask_user_question", "cron_create", "cron_list", "cron_delete", "loop_wakeup"),
    *("get_goal", "update_goal", "propose_goal", "enter_plan_mode", "exit_plan_mode"),
    *("enter_worktree", "exit_worktree", "artifact", "record_artifact", "record_source", "report_findings"),
)
QWEN_SYSTEM_FOLDERS = {"darwin": "/Library/Application Support/QwenCode", "win32": "C:/ProgramData/qwen-code"}


def qwen_home(turn: Turn) -> Path:
    return agent_home(turn, "QWEN_HOME", ".qwen")


def impatient_qwen(turn: Turn) -> dict[str, Any]:
    """At a rate limit it would wait in silence for most of an hour. Each model has its own setting."""
    once = {"generationConfig": {"maxRetries": 0}}
    providers = Doc(own_settings(qwen_home(turn)))["modelProviders"].table
    for models in providers.values():
        if isinstance(models, list):
            models[:] = [merged(model, once) for model in models if isinstance(model, dict)]
    return {"model": once, "modelProviders": providers}


def start_qwen(turn: Turn, confined: bool, scratch: Path) -> Start:
    settings = impatient_qwen(turn) | {
        "security": {"folderTrust": {"enabled": True}},
        "general": {"enableAutoUpdate": False},
        "tools": {"disabled": QWEN_UNASKED},
        # Each of these calls the model again after the turn.
        "ui": {"enableFollowupSuggestions": False},
        "memory": dict.fromkeys(
            ("enableManagedAutoMemory", "enableManagedAutoDream", "enableAutoSkill"), False
        ),
    }
    if confined:
        tools = [tool for tool in QWEN_ASKED if turn.tools and (turn.access.network or "web" not in tool)]
        disabled = [tool for tool in (*QWEN_UNASKED, *QWEN_UNJUDGED, *QWEN_ASKED) if tool not in tools]
        settings |= {
            "permissions": {"ask": tools},
            "tools": {"disabled": disabled, "visible": tools, "listDirectory": {"enabled": True}},
            "disableAllHooks": True,
            "context": None,  # and with it the person's list of more folders to search
        }
    # These take the place of the administrator's.
    settings = merged(own_settings(Path(QWEN_SYSTEM_FOLDERS.get(sys.platform, "/etc/qwen-code"))), settings)
    env = {
        "QWEN_CODE_SYSTEM_SETTINGS_PATH": written(scratch / "settings.json", settings),
        "QWEN_CODE_TRUSTED_FOLDERS_PATH": written(
            scratch / "trust.json", {str(real(turn.folder)): "DO_NOT_TRUST"}
        ),
        "QWEN_CODE_NO_RELAUNCH": "true",
    }
    alone = ["--extensions=none", "--allowed-mcp-server-names="] if confined else []
    return Start(["--acp", "--approval-mode=default", *alone], env)


PRESETS = {
    "gemini": Preset(
        start_gemini,
        (
            "GEMINI_API_KEY",
            "GEMINI_CLI_HOME",
            "GEMINI_MODEL",
            "GOOGLE_API_KEY",
            "GOOGLE_CLOUD_*",
            "GOOGLE_GEMINI_*",
        ),
        lambda turn: [gemini_home(turn)],
        ("GEMINI.md", "AGENTS.md"),
        (".gemini",),
    ),
    "opencode": Preset(
        start_opencode,
        ("OPENCODE_API_KEY", "OPENCODE_CONFIG", "OPENCODE_DISABLE_*", "ANTHROPIC_*", "OPENAI_*"),
        opencode_homes,
        ("AGENTS.md", "CLAUDE.md", "CONTEXT.md"),
        (".opencode", "opencode.json", "opencode.jsonc"),
        (".opencode/plugin*/*", ".opencode/opencode.json*", "opencode.json*"),
        ("plugin", "plugins", "reference", "references"),
    ),
    "qwen": Preset(
        start_qwen,
        ("OPENAI_*", "DASHSCOPE_*", "BAILIAN_*", "QWEN_HOME", "QWEN_MODEL"),
        lambda turn: [qwen_home(turn)],
        ("QWEN.md", "AGENTS.md"),
        (".qwen",),
    ),
}
