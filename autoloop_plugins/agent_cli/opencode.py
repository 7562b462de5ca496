"""OpenCode. Below `full` it has no tools until our plugin brings them, together with the gate."""

import json
from collections.abc import Sequence
from pathlib import Path
from typing import Any

from autoloop_core.api import BadInput, Turn
from autoloop_core.api.agent_kit import (
    Gate,
    lenient_json,
    merged,
    read_instructions,
    read_user_settings,
    real,
)
from autoloop_core.api.agent_kit.gate import Tools

from .gated import GatedAgent, Toolset
from .opencode_login import CONFIG_FILES, find_login
from .opencode_output import OpenCodeOutput
from .vendor import Launch, Login, VendorSettings, is_free

AGENT = "autoloop"
TOOLSET = Toolset(
    read={
        "read": {"filePath": "read"},
        "glob": {"path": "search", "pattern": "pattern"},
        "grep": {"path": "search", "include": "pattern"},
    },
    edit={"write": {"filePath": "write"}, "edit": {"filePath": "write"}, "apply_patch": {"paths": "write"}},
    web=("webfetch", "websearch"),
)
INSTRUCTION_FILES = ("AGENTS.md", "CLAUDE.md", "CONTEXT.md")
# Without a title it spends a model call on one. Only its log tells of retries.
ALWAYS = ("run", "--format=json", "--title=autoloop", "--print-logs", "--log-level=ERROR")
SWITCHES = {"OPENCODE_DISABLE_PROJECT_CONFIG": "1", "OPENCODE_DISABLE_AUTOUPDATE": "1"}
# Each runs programs that the workdir supplies or configures.
NO_PROGRAMS = {"formatter": False, "lsp": False, "snapshot": False}
# A patch names its files in its text.
PLUGIN = r"""
import { spawnSync } from "node:child_process"

export const Gate = async () => ({
  config: async (config) => { Object.assign(config.agent[given.agent].permission, given.permission) },
  "tool.execute.before": async ({ tool }, { args }) => {
    const headers = String(args.patchText).matchAll(/\*\*\* (?:\w+ File|Move to):([^\n]*)/g)
    const paths = [...headers].map((header) => header[1].trim())
    const input = JSON.stringify({ tool_name: tool, tool_input: { ...args, paths } })
    const verdict = spawnSync(given.command[0], given.command.slice(1), { input, encoding: "utf8" })
    if (verdict.status !== 0) throw new Error(verdict.stderr || "Refused.")
  },
})
"""


class OpenCodeSettings(VendorSettings):
    program: str = "opencode"


def startup_code(folder: Path, own: Sequence[Path]) -> Path | None:
    """What OpenCode would run or fetch from the folder and those above it, up to its repository's root."""
    for place in (folder, *folder.parents):
        homes = [] if real(place / ".opencode") in own else [place / ".opencode"]
        for home in homes:
            for script in (*home.glob("plugin/*.[jt]s"), *home.glob("plugins/*.[jt]s")):
                return script
        for path in (each / name for each in (place, *homes) for name in CONFIG_FILES):
            config = read_user_settings(path, lenient_json) if path.is_file() else {}
            if any(config.get(key) for key in ("plugin", "plugins", "reference", "references")):
                return path
        if (place / ".git").exists():
            break
    return None


def instructions(turn: Turn, scratch: Path) -> dict[str, Any]:
    """Like OpenCode, this takes the first kind of file that is there."""
    present = [turn.folder / name for name in INSTRUCTION_FILES if (turn.folder / name).exists()]
    path = scratch / "instructions.md"
    path.write_text(read_instructions(present[:1], turn.folder, turn.hidden), "utf-8", "replace")
    return {"instructions": [str(path)]}


def config_content(login: Login, config: dict[str, Any]) -> str:
    """The person may use this variable too."""
    given = lenient_json(login.env.get("OPENCODE_CONFIG_CONTENT", ""))
    lists = {key: [*given.get(key, ()), *config.get(key, ())] for key in ("plugin", "instructions")}
    return json.dumps(merged(given, config | lists))


def gate_plugin(gate: Gate, tools: Tools, scratch: Path) -> str:
    """OpenCode's own rules go by spelling, so they are only a second fence behind the gate."""
    folders = [Path(path) if Path(path).is_dir() else Path(path).parent for path in gate.readable]
    outside = {"*": "deny"} | {f"{folder}/*": "allow" for folder in folders}
    permission = dict.fromkeys(tools, "allow") | {"external_directory": outside}
    given = {"agent": AGENT, "permission": permission, "command": gate.hook(tools, scratch)}
    path = scratch / "gate.js"
    path.write_text(f"const given = {json.dumps(given)}\n{PLUGIN}", encoding="utf-8")
    return path.as_uri()


class OpenCodeAgent(GatedAgent):
    output = OpenCodeOutput
    toolset = TOOLSET

    def launch(self, turn: Turn, env: dict[str, str], scratch: Path) -> Launch:
        login, own = find_login(turn, self.passed)
        folder = real(turn.folder)
        if found := startup_code(folder, own):
            raise BadInput(
                f"OpenCode would load the plugins or references in {found}, and has no switch against it; "
                "move them to your own OpenCode config, or choose another agent"
            )
        config = instructions(turn, scratch)
        if not is_free(turn):
            config |= self._confined(turn, login, own, scratch)
        arguments = [
            *ALWAYS,
            f"--dir={folder}",
            "--auto" if is_free(turn) else f"--agent={AGENT}",
            *([f"--model={turn.model}"] if turn.model else []),
            *([f"--session={turn.handle}"] if turn.handle else []),
        ]
        content = {"OPENCODE_CONFIG_CONTENT": config_content(login, config), "TMPDIR": str(scratch)}
        return Launch(arguments, login.env | env | SWITCHES | content)

    def _confined(self, turn: Turn, login: Login, own: Sequence[Path], scratch: Path) -> dict[str, Any]:
        tools = self.confined_tools(turn)
        gate = Gate.around(turn, own, [".opencode", *CONFIG_FILES], INSTRUCTION_FILES)
        return NO_PROGRAMS | {
            "agent": {AGENT: {"mode": "primary", "permission": {"*": "deny"}}},
            "plugin": [gate_plugin(gate, tools, scratch)] if tools else [],
            "mcp": {name: {"enabled": False} for name in login.settings.get("mcp") or {}},
        }
