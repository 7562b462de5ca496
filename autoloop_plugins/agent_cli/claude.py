"""Claude Code. Permission rules confine its file and web tools, and its own sandbox confines the shell."""

import json
import re
import shutil
import sys
from collections.abc import Iterable
from pathlib import Path, PurePath
from typing import Any

from autoloop_core.api import Access, BadInput, Turn
from autoloop_core.api.agent_kit import read_instructions, real, within

from .claude_login import find_login
from .claude_output import ClaudeOutput
from .probes import probe_claude
from .vendor import Launch, Login, VendorAgent, VendorSettings, is_free
from .view import View, view_of

# Tools are named one by one, which leaves out those that ask, schedule or outlive the turn.
READ_TOOLS = ["Read", "Grep", "Glob"]
EDIT_TOOLS = ["Edit", "Write", "NotebookEdit"]
WEB_TOOLS = ["WebFetch", "WebSearch"]
ALL_TOOLS = ["Bash", *READ_TOOLS, *EDIT_TOOLS, *WEB_TOOLS, "Agent", "Skill", "ToolSearch"]
WINDOWS_TOOLS = ["PowerShell"]  # the shell where Git Bash is missing
SANDBOX_PACKAGES = {"bwrap": "bubblewrap", "socat": "socat"}
# Six retries ride out about half a minute of trouble; the default waits for three.
DEFAULTS = {"CLAUDE_CODE_MAX_RETRIES": "6", "DISABLE_AUTOUPDATER": "1"}
SWITCHES = {"CLAUDE_CODE_DISABLE_BACKGROUND_TASKS": "1", "CLAUDE_CODE_DISABLE_CRON": "1"}


class ClaudeSettings(VendorSettings):
    program: str = "claude"


def sandbox_lack() -> str | None:
    if sys.platform == "darwin":
        return None
    if sys.platform != "linux":
        return "run autoloop in WSL 2"
    missing = [package for program, package in SANDBOX_PACKAGES.items() if not shutil.which(program)]
    return f"install {' and '.join(missing)}" if missing else None


def confined_tools(turn: Turn) -> list[str]:
    if not turn.tools:
        return []
    return [
        *READ_TOOLS,
        *([] if sandbox_lack() else ["Bash"]),
        *(EDIT_TOOLS if turn.access.permissions == "edit" else []),
        *(WEB_TOOLS if turn.access.network else []),
    ]


def as_matched(path: PurePath) -> str:
    """On Windows, Claude Code matches C:\\Users as /c/Users. A rule in another form would deny nothing."""
    if not path.drive:
        return path.as_posix()
    if not re.fullmatch("[A-Za-z]:", path.drive):
        raise BadInput(f"Claude Code's rules cannot name {path}; use a folder on a local drive")
    return f"/{path.drive[0].lower()}{path.as_posix()[2:]}"


def rules(tool: str, paths: Iterable[Path]) -> list[str]:
    """Rules are gitignore patterns, in which // starts an absolute path."""
    escaped = {path: re.sub(r"[][*?\\]", r"\\\g<0>", as_matched(path)) for path in paths}
    return [f"{tool}(/{text}{'/**' if path.is_dir() else ''})" for path, text in escaped.items()]


def permissions(view: View, tools: list[str], settings_file: Path) -> dict[str, list[str]]:
    """Whatever is neither in the folder nor allowed here is refused, since there is nobody to ask."""
    # A denial beats any allowance, so it is kept for what lies in the folder itself.
    exposed = [place for place in view.hidden if place.is_relative_to(view.folder)]
    return {
        "allow": [
            *(tool for tool in tools if tool in ("Bash", *WEB_TOOLS)),
            *rules("Read", view.data),
            *rules("Edit", [view.folder] if "Edit" in tools else []),
        ],
        "deny": [*rules("Read", [*exposed, settings_file]), *rules("Edit", exposed)],
    }


def sandbox(view: View, access: Access, login_names: Iterable[str]) -> dict[str, Any]:
    return {
        "enabled": True,
        "failIfUnavailable": True,
        "allowUnsandboxedCommands": False,
        "filesystem": {
            "denyRead": view.hidden,
            "allowRead": [view.folder, *view.data, *(p for p in view.programs if within(p, view.hidden))],
            "denyWrite": [view.folder] if access.permissions == "read" else [],
        },
        "network": {"allowedDomains": ["*"] if access.network else []},
        # CLAUDE_CODE_SUBPROCESS_ENV_SCRUB would hide the key too, but it also hides the rule's
        # secrets, opens /tmp for writing, and leaves empty files such as package.json in the folder.
        "credentials": {"envVars": [{"name": name, "mode": "deny"} for name in login_names]},
    }


def confined(turn: Turn, env: dict[str, str], login: Login) -> list[str]:
    """No settings file of the person's is loaded, since their lists would be merged into these."""
    tools = confined_tools(turn)
    view = view_of(turn, env["PATH"] if "Bash" in tools else "", login.home)
    # A file that the agent may not read, and not argv: a key helper's command line can hold a secret.
    settings_file = real(turn.run_folder) / "claude-settings.json"
    settings = login.settings | {
        "permissions": permissions(view, tools, settings_file),
        "autoMemoryEnabled": False,
    }
    if "Bash" in tools:
        settings["sandbox"] = sandbox(view, turn.access, sorted(login.env.keys() - env.keys()))
    settings_file.write_text(json.dumps(settings, default=str), encoding="utf-8")
    return [
        *("--setting-sources", "", "--settings", str(settings_file), "--strict-mcp-config"),
        *("--permission-mode", "dontAsk", "--tools", ",".join(tools), "--disable-slash-commands"),
    ]


def unconfined() -> list[str]:
    """Every tool is allowed by name, since bypassPermissions is refused to root."""
    tools = ",".join(ALL_TOOLS + (WINDOWS_TOOLS if sys.platform == "win32" else []))
    return [
        *("--setting-sources", "user", "--settings", json.dumps({"sandbox": {"enabled": False}})),
        *("--permission-mode", "acceptEdits", "--tools", tools, "--allowedTools", tools),
    ]


def local_network(turn: Turn) -> dict[str, str]:
    """The sandbox has a loopback of its own, and reaches the machine's and the LAN only through its proxy.

    At `edit` loopback stays the sandbox's, where the tests that the agent runs start their servers.
    """
    if not turn.access.network or turn.access.permissions == "full":
        return {}
    direct = "localhost,127.0.0.1,::1" if turn.access.permissions == "edit" else ""
    path = turn.run_folder / "shell-start.sh"
    path.write_text(f"export NO_PROXY={direct} no_proxy={direct}\n", encoding="utf-8")
    return {"CLAUDE_ENV_FILE": str(path)}


def instructions(turn: Turn) -> list[str]:
    folder = turn.folder
    files = [folder / name for name in ("CLAUDE.md", ".claude/CLAUDE.md", "CLAUDE.local.md", "AGENTS.md")]
    text = read_instructions([*files, *sorted(folder.glob(".claude/rules/*.md"))], folder, turn.hidden)
    if not text:
        return []
    path = turn.run_folder / "instructions.md"
    path.write_text(text, encoding="utf-8", errors="replace")
    return ["--append-system-prompt-file", str(path)]


class ClaudeAgent(VendorAgent):
    output = ClaudeOutput

    def fit(self, access: Access) -> str | None:
        if access.permissions != "full" and (fix := sandbox_lack()):
            return f"Claude Code has no sandbox here, so it runs without a shell; {fix}"
        return None

    async def probe(self, turn: Turn) -> str:
        version, env = await super().probe(turn), self.launch_env(turn)
        return f"{version} {await probe_claude(turn, self.program, env, not sandbox_lack())}"

    def launch(self, turn: Turn, env: dict[str, str], scratch: Path) -> Launch:
        login = find_login(turn, self.passed)
        arguments = [
            *("-p", "--output-format", "stream-json", "--verbose", f"--max-budget-usd={turn.usd}"),
            *(unconfined() if is_free(turn) else confined(turn, env, login)),
            *instructions(turn),
            *([f"--model={turn.model}"] if turn.model else []),
            *([f"--resume={turn.handle}"] if turn.handle else []),
        ]
        own = {"CLAUDE_CODE_TMPDIR": str(scratch)} | local_network(turn)
        return Launch(arguments, DEFAULTS | login.env | env | SWITCHES | own)
