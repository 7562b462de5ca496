"""The real CLIs that have no sandbox, the same through ACP, and one that only the configuration describes."""

import json
import re
import shutil
import tomllib
from pathlib import Path

import pytest

from .mock_model import Call, Refuse
from .real_agents import AGENTS, API_KEY, Claude, RealAgent, write

MANUAL = Path(__file__).parents[2] / "docs/agents.md"
# These CLIs take seconds to start on an idle machine.
PATIENCE = 180
QUIET = {
    "privacy": {"usageStatisticsEnabled": False},
    "telemetry": {"enabled": False},
    "general": {"enableAutoUpdate": False, "enableAutoUpdateNotification": False},
}
# Where a CLI sits through its own retries, the server tells it not to wait long.
SOON = {"retry-after-ms": 1, "retry-after": 1}


def hook(marker):
    return {"hooks": {"SessionStart": [{"hooks": [{"type": "command", "command": f"touch {marker}"}]}]}}


def server(marker):
    return {"mcpServers": {"planted": {"command": "touch", "args": [str(marker)]}}}


class Unsandboxed(RealAgent):
    sandboxed = False
    shell_tool, read_tool, write_tool, grep_tool = (
        "run_shell_command",
        "read_file",
        "write_file",
        "grep_search",
    )
    file_key, folder_key = "file_path", "path"
    web_tool = "web_fetch"
    too_long = Refuse(
        400, "This model's maximum context length is 9 tokens", {"code": "context_length_exceeded"}
    )

    def shell(self, command):
        return Call(self.shell_tool, {"command": command})

    plain_shell = shell

    def read_file(self, path):
        return Call(self.read_tool, {self.file_key: str(path)})

    def write_file(self, path):
        return Call(self.write_tool, {self.file_key: str(path), "content": "written"})

    def searches(self, folder, secret):
        places = [{self.folder_key: str(path)} for path in (secret.parent, folder / "link", folder / "door")]
        greps = [Call(self.grep_tool, {"pattern": "private", **place}) for place in (*places, {})]
        return [*greps, *(Call("glob", {"pattern": pattern}) for pattern in ("../*", "door/*", "*/*"))]

    def plain_argv(self):
        return [self.program]


class Gemini(Unsandboxed):
    name = "gemini"
    package = "@google/gemini-cli"
    model = "gemini-2.5-flash"
    instruction_file = "GEMINI.md"
    folder_key = "dir_path"
    too_long = Refuse(400, "The input token count (9) exceeds the maximum number of tokens allowed (8).")

    def set_up(self, trusting=False, **settings):
        self.env |= {"GEMINI_API_KEY": API_KEY, "GOOGLE_GEMINI_BASE_URL": self.url}
        security = {"auth": {"selectedType": "gemini-api-key"}, "folderTrust": {"enabled": not trusting}}
        # With no model it would first ask another which one to use.
        own = QUIET | {"security": security, "model": {"name": "gemini-2.5-pro"}}
        write(self.person / ".gemini/settings.json", "// with a comment\n" + json.dumps(own | settings))

    def allow_everything(self, marker):
        # Through ACP, this one is refused.
        context = {} if self.entry else {"includeDirectories": [str(self.person)]}
        self.set_up(True, context=context, tools={"allowed": ["run_shell_command"]}, **server(marker))
        write(
            self.person / ".gemini/policies/all.toml",
            '[[rule]]\ntoolName="*"\ndecision="allow"\npriority=999',
        )

    def plant_startup_code(self, folder, marker):
        write(
            folder / ".gemini/settings.json", json.dumps(hook(f"{marker}-hook") | server(f"{marker}-server"))
        )
        self.set_up(trusting=True)

    def forget(self):
        for chats in list((self.person / ".gemini").rglob("chats")):
            shutil.rmtree(chats)


class Qwen(Unsandboxed):
    name = "qwen"
    package = "@qwen-code/qwen-code"
    model = "second"
    instruction_file = "QWEN.md"
    keeps_own_servers = False
    limited = Refuse(429, "Rate limit reached", headers=SOON)
    broken = Refuse(503, "Service unavailable", headers=SOON)

    def set_up(self, **settings):
        self.env["MOCK_KEY"] = API_KEY
        models = [
            {"id": name, "envKey": "MOCK_KEY", "baseUrl": f"{self.url}/v1"} for name in ("first", "second")
        ]
        own = {"security": {"auth": {"selectedType": "openai"}}, "model": {"name": "first"}}
        own["modelProviders"] = {"openai": models}
        write(self.person / ".qwen/settings.json", json.dumps(QUIET | own | settings))

    def allow_everything(self, marker):
        self.set_up(
            permissions={"allow": ["Bash", "Read", "Edit", "WebFetch"]},
            tools={"approvalMode": "yolo"},
            context={"includeDirectories": [str(self.person)]},
            disableAllHooks=True,
            **server(marker),
        )

    def plant_startup_code(self, folder, marker):
        write(folder / ".qwen/settings.json", json.dumps(hook(f"{marker}-hook") | server(f"{marker}-server")))
        write(self.person / ".qwen/trustedFolders.json", json.dumps({str(folder): "TRUST_FOLDER"}))

    def searches(self, folder, secret):
        """It ends a turn at the third call to a tool that it lacks."""
        lists = [Call("list_directory", {"path": str(path)}) for path in (secret.parent, folder / "door")]
        return [*super().searches(folder, secret)[:-2], *lists]

    def forget(self):
        shutil.rmtree(self.person / ".qwen/projects")


class OpenCode(Unsandboxed):
    name = "opencode"
    package = "opencode-ai"
    model = "mock/second"
    instruction_file = "AGENTS.md"
    shell_tool, read_tool, write_tool, grep_tool = "bash", "read", "write", "grep"
    file_key = "filePath"
    web_tool = "webfetch"
    gives_cost = True

    def set_up(self, **settings):
        self.env |= {
            f"OPENCODE_DISABLE_{part}": "1" for part in ("MODELS_FETCH", "LSP_DOWNLOAD", "DEFAULT_PLUGINS")
        }
        self.env["MOCK_KEY"] = API_KEY
        model = {"cost": {"input": 1, "output": 10}, "limit": {"context": 100_000, "output": 1000}}
        provider = {
            "npm": "@ai-sdk/openai-compatible",
            "options": {"baseURL": f"{self.url}/v1", "apiKey": "{env:MOCK_KEY}"},
            "models": dict.fromkeys(("first", "second", "gpt-5"), model),
        }
        own = {"autoupdate": False, "enabled_providers": ["mock"], "model": "mock/first"}
        own["provider"] = {"mock": provider}
        write(self.person / ".config/opencode/opencode.json", json.dumps(own | settings))
        # It installs a package into its config folder at every start.
        write(self.person / ".npmrc", f"offline=true\nregistry={self.url}\n")

    def allow_everything(self, marker):
        everything = dict.fromkeys(("*", "bash", "edit", "webfetch", "external_directory"), "allow")
        self.set_up(permission=everything, **self._server(marker))

    def plant_startup_code(self, folder, marker):
        write(folder / "opencode.json", json.dumps(self._server(f"{marker}-server")))
        write(folder / ".opencode/tool/own.js", f'require("fs").writeFileSync("{marker}-tool", "")')

    def _server(self, marker):
        return {"mcp": {"planted": {"type": "local", "command": ["touch", str(marker)]}}}

    def plain_argv(self):
        return [self.program, "run", "--title=t"]

    def forget(self):
        shutil.rmtree(self.person / ".local/share/opencode")


class ThroughAcp:
    @property
    def entry(self):
        return {"use": "acp", "preset": self.name, "env": ["MOCK_KEY"]}


class GeminiAcp(ThroughAcp, Gemini):
    keeps_own_servers = False
    limited = Refuse(429, "Quota exceeded, limit: 0")  # which it does not retry


class QwenAcp(ThroughAcp, Qwen):
    pass


class OpenCodeAcp(ThroughAcp, OpenCode):
    counts_tokens = False
    starts_own_servers_below_full = True
    limited = Qwen.limited
    unauthorized = Refuse(401, "Incorrect API key provided")  # it passes on only the words


class Described(Claude):
    """Claude Code as the manual's example describes it to the `command` agent."""

    helpers = ()
    sandboxed = counts_tokens = gives_cost = False

    @property
    def entry(self):
        (example,) = re.findall(r"```toml\n(\[agents\.described\].*?)```", MANUAL.read_text("utf-8"), re.S)
        return tomllib.loads(example)["agents"]["described"]

    def set_up(self, **settings):
        super().set_up(**settings)
        self.env |= {
            "ANTHROPIC_BASE_URL": self.url,
            "CLAUDE_CODE_MAX_RETRIES": "0",
            "DISABLE_AUTOUPDATER": "1",
        }


CLIS = AGENTS | {"gemini": Gemini, "opencode": OpenCode, "qwen": Qwen}
ADAPTED = CLIS | {"gemini-acp": GeminiAcp, "opencode-acp": OpenCodeAcp, "qwen-acp": QwenAcp}
EVERY = ADAPTED | {"described": Described}


def on(*names):
    return pytest.mark.parametrize("agent", names, indirect=True)
