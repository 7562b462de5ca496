"""Qwen Code. The workdir is marked untrusted, so each tool is allowed by name, in system settings."""

import json
import re
import sys
from collections.abc import Iterable, Sequence
from pathlib import Path
from typing import Any

from autoloop_core.api import Turn
from autoloop_core.api.agent_kit import (
    Gate,
    agent_home,
    instructed,
    lenient_json,
    merged,
    read_user_settings,
    real,
)
from autoloop_core.api.document import Doc

from .gated import GatedAgent, Toolset, hook_line, hook_setting
from .qwen_output import QwenOutput
from .vendor import Launch, Login, VendorSettings, is_free

TOOLSET = Toolset(
    read={
        "read_file": {"file_path": "read"},
        # Not glob, which lists what lies behind a link.
        "list_directory": {"path": "read"},
        "grep_search": {"path": "search", "glob": "pattern"},
    },
    edit={
        "write_file": {"file_path": "write"},
        "edit": {"file_path": "write"},
        "notebook_edit": {"notebook_path": "write"},
    },
    web=("web_fetch", "web_search"),
)
UNGATED = ("run_shell_command", "glob", "skill", "tool_search", "tool_call")
FREE_TOOLS = (*TOOLSET.read, *TOOLSET.edit, *TOOLSET.web, *UNGATED)
# These ask, schedule, or work on after the turn.
NEVER = (
    *("ask_user_question", "cron_create", "cron_list", "cron_delete", "loop_wakeup", "monitor", "workflow"),
    *("get_goal", "update_goal", "propose_goal", "enter_plan_mode", "exit_plan_mode"),
    *("agent", "list_agents", "send_message", "task_stop", "enter_worktree", "exit_worktree"),
)
# The gate would refuse these too, but the model need not be offered them.
UNNEEDED = ("read_mcp_resource", "zoom_image", "record_artifact", "report_findings")
VARIABLES = ("OPENAI_*", "DASHSCOPE_*", "BAILIAN_*", "QWEN_HOME", "QWEN_RUNTIME_DIR", "QWEN_MODEL")
ALWAYS: dict[str, Any] = {
    "security": {"folderTrust": {"enabled": True}},
    "general": {"enableAutoUpdate": False, "chatRecording": True},
    # Each of these calls the model again after the turn.
    "memory": {"enableManagedAutoMemory": False, "enableManagedAutoDream": False, "enableAutoSkill": False},
    "ide": {"enabled": False},
}
SYSTEM_FOLDERS = {"darwin": "/Library/Application Support/QwenCode", "win32": "C:/ProgramData/qwen-code"}


class QwenSettings(VendorSettings):
    program: str = "qwen"


def find_login(turn: Turn, passed: Sequence[str]) -> Login:
    """It reads the person's settings itself. `settings` are the administrator's, whose place ours take."""
    home = agent_home(turn, "QWEN_HOME", ".qwen")
    turn.conceal(home / "oauth_creds.json", home / ".env", home / "settings.json")
    saved = read_user_settings(home / "settings.json", lenient_json)
    named = re.findall(r'"envKey": "(\w+)"|\$\{?(\w+)', json.dumps(saved.get("modelProviders")))
    protocol = Doc(saved)["security"]["auth"]["selectedType"].text
    other = {"anthropic": ["ANTHROPIC_*"], "gemini": ["GEMINI_API_KEY"], "vertex-ai": ["GOOGLE_*"]}
    env = turn.inherited(*VARIABLES, *other.get(protocol, ()), *map("".join, named), *passed)
    system = Path(SYSTEM_FOLDERS.get(sys.platform, "/etc/qwen-code"), "settings.json")
    return Login(home, env, read_user_settings(system, lenient_json))


def rules(tool: str, paths: Iterable[str]) -> list[str]:
    """Its patterns have no escape, so a special character matches any. The gate is exact."""
    patterns = [re.sub(r"[][*?(){}!+@|\\$]", "?", path) for path in paths]
    return [f"{tool}(/{pattern}{tail})" for pattern in patterns for tail in ("", "/**")]


class QwenAgent(GatedAgent):
    output = QwenOutput
    toolset = TOOLSET

    def launch(self, turn: Turn, env: dict[str, str], scratch: Path) -> Launch:
        login = find_login(turn, self.passed)
        turn.prompt = instructed(turn, ["QWEN.md", "AGENTS.md"], [login.home])
        free = {"permissions": {"allow": FREE_TOOLS}, "tools": {"disabled": NEVER}}
        settings = free if is_free(turn) else self._confined(turn, login, scratch)
        files = {
            "QWEN_CODE_SYSTEM_SETTINGS_PATH": merged(merged(login.settings, ALWAYS), settings),
            "QWEN_CODE_TRUSTED_FOLDERS_PATH": {str(real(turn.folder)): "DO_NOT_TRUST"},
        }
        own = {"QWEN_CODE_NO_RELAUNCH": "true", "TMPDIR": str(scratch)}
        for variable, content in files.items():
            own[variable] = str(scratch / f"{variable.lower()}.json")
            Path(own[variable]).write_text(json.dumps(content), encoding="utf-8")
        arguments = [
            *("--output-format=stream-json", "--approval-mode=default"),
            *([] if is_free(turn) else ["--extensions=none", "--allowed-mcp-server-names="]),
            *([f"--model={turn.model}"] if turn.model else []),
            *([f"--resume={turn.handle}"] if turn.handle else []),
        ]
        return Launch(arguments, login.env | env | own)

    def _confined(self, turn: Turn, login: Login, scratch: Path) -> dict[str, Any]:
        """The rules go by spelling, so they are only a second fence behind the gate."""
        tools = self.confined_tools(turn)
        gate = Gate.around(turn, [login.home], [".qwen"])
        web = [tool for tool in TOOLSET.web if tool in tools]
        edits = [rule for tool in TOOLSET.edit if tool in tools for rule in rules(tool, [gate.folder])]
        disabled = [tool for tool in (*FREE_TOOLS, *NEVER, *UNNEEDED) if tool not in tools]
        return {
            "permissions": {"allow": [*rules("Read", gate.readable), *edits, *web]},
            "tools": {"disabled": disabled, "visible": [*tools], "listDirectory": {"enabled": True}},
            # The person's list of more folders to search can be added to, or dropped with its table.
            "context": None,
            "hooks": {"PreToolUse": hook_setting(hook_line(gate.hook(tools, scratch)))},
            "disableAllHooks": False,
        }
