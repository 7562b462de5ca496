"""Gemini CLI. It takes hooks only from a settings file, so below `full` it gets its own config folder."""

from pathlib import Path
from typing import Any

from autoloop_core.api import BadInput, Turn
from autoloop_core.api.agent_kit import Gate
from autoloop_core.api.agent_kit.gate import Tools

from .gated import GatedAgent, Toolset, hook_line, hook_setting
from .gemini_login import find_login, furnish_home
from .gemini_output import GeminiOutput
from .vendor import Launch, Login, VendorSettings, is_free
from .view import view_of

TOOLSET = Toolset(
    read={
        "read_file": {"file_path": "read"},
        "list_directory": {"dir_path": "read"},
        "glob": {"dir_path": "search", "pattern": "pattern"},
        "grep_search": {"dir_path": "search", "include_pattern": "pattern"},
    },
    edit={"write_file": {"file_path": "write"}, "replace": {"file_path": "change"}},
    web=("web_fetch", "google_web_search"),
)
INSTRUCTION_FILES = ("GEMINI.md", "AGENTS.md")
# The workdir is untrusted while the settings load, whatever the person has chosen. --skip-trust acts only
# after that, and a relaunch would load them again.
SWITCHES = {"GEMINI_CLI_TRUST_WORKSPACE": "false", "GEMINI_CLI_NO_RELAUNCH": "true"}
# All runs share these, so what differs between them comes through variables.
CONFINED_SETTINGS: dict[str, Any] = {
    "hooks": {"BeforeTool": hook_setting("$GEMINI_GATE")},
    # With no markers, it looks for instruction files in no folder above the workdir.
    "context": {"fileName": INSTRUCTION_FILES, "memoryBoundaryMarkers": []},
    "general": {"enableAutoUpdate": False, "enableAutoUpdateNotification": False, "maxAttempts": 4},
    "advanced": {"ignoreLocalEnv": True},
    "skills": {"enabled": False},
    "experimental": {"enableAgents": False},
}


class GeminiSettings(VendorSettings):
    program: str = "gemini"


def policy(tools: Tools, scratch: Path) -> str:
    """Leaving plan mode would switch to a mode that allows everything, so all else is denied by name."""
    rules = [("*", "deny", 900), *((tool, "allow", 950) for tool in tools)]
    path = scratch / "policy.toml"
    text = "".join(f'[[rule]]\ntoolName = "{n}"\ndecision = "{d}"\npriority = {p}\n' for n, d, p in rules)
    path.write_text(text, encoding="utf-8")
    return f"--policy={path}"


def included(folders: list[Path]) -> list[str]:
    if split := next((folder for folder in folders if "," in str(folder)), None):
        raise BadInput(f"Gemini CLI cannot be shown {split}; use a path without a comma")
    return [f"--include-directories={folder}" for folder in folders if folder.is_dir()]


class GeminiAgent(GatedAgent):
    output = GeminiOutput
    toolset = TOOLSET

    def login_variables(self, turn: Turn) -> list[str]:
        """Below `full` a run's GEMINI_CLI_HOME is not the person's, though it lies in theirs."""
        moved = turn.inherited("GEMINI_CLI_HOME").keys() - turn.inherited().keys()
        return sorted({*super().login_variables(turn), *moved})

    def launch(self, turn: Turn, env: dict[str, str], scratch: Path) -> Launch:
        login = find_login(turn, self.passed)
        own = Launch(["--approval-mode=yolo"], {}) if is_free(turn) else self._confined(turn, login, scratch)
        arguments = [
            *("--skip-trust", "--output-format=stream-json", *own.arguments),
            *([f"--model={turn.model}"] if turn.model else []),
            *([f"--resume={turn.handle}"] if turn.handle else []),
        ]
        return Launch(arguments, login.env | env | SWITCHES | own.env | {"TMPDIR": str(scratch)})

    def _confined(self, turn: Turn, login: Login, scratch: Path) -> Launch:
        tools = self.confined_tools(turn)
        gate = Gate.around(turn, [login.home], [".gemini"], INSTRUCTION_FILES)
        for root in (gate.folder, *gate.readable):
            if link := gate.leaking_companion(Path(root), from_roots=True):
                raise BadInput(
                    f"Gemini CLI would read {link}, a link to a hidden file; put a copy in its place"
                )
        env = {
            "GEMINI_CLI_HOME": str(furnish_home(login, CONFINED_SETTINGS)),
            "GEMINI_GATE": hook_line(gate.hook(tools, scratch)),
        }
        data = view_of(turn, "", login.home).data if tools else []
        return Launch(["--approval-mode=default", policy(tools, scratch), *included(data)], env)
