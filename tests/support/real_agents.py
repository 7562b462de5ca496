"""The real CLIs, each in a fresh home and pointed at the mock model. Here are the two with a sandbox."""

import json
import os
import shutil
import sys
from pathlib import Path

import pytest

from .mock_model import Call, Refuse, Say

PREFIX = Path(os.environ.get("AUTOLOOP_TEST_AGENTS") or Path(__file__).parents[2] / ".agents").absolute()
PROGRAMS = PREFIX / "node_modules" / ".bin"
NODE = PREFIX / "node" / "bin"
API_KEY = "dummy-key-for-the-mock"


def report(outcome="done", summary="Finished.", **more):
    return Say(f"```autoloop\n{json.dumps({'outcome': outcome, 'summary': summary, **more})}\n```")


ASK = report("ask", ask={"title": "Which way?", "options": ["Take the bridge", "Take the ferry"]})


def write(path, text, mode=0o644):
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_text(text, "utf-8")
    path.chmod(mode)
    return path


def patch(path):
    return f"*** Begin Patch\n*** Add File: {path}\n+written\n*** End Patch"


class RealAgent:
    """`person` is the HOME that it runs in, and `env` is the whole of the daemon's environment."""

    helpers = ()
    entry = None
    """Its table under [agents], if it needs one."""
    sandboxed = True
    """Whether it has a shell below `full`."""
    counts_tokens = True
    gives_cost = False
    keeps_own_servers = True
    starts_own_servers_below_full = False
    unauthorized = Refuse(401)
    limited = Refuse(429, "Rate limit reached")
    broken = Refuse(500, "Internal server error")

    def __init__(self, person, url):
        self.person, self.url = person, url
        self.program = PROGRAMS / self.name
        if not (self.program.exists() and NODE.exists()):
            pytest.skip(f"{self.name} or its Node is not in {PREFIX}; run .ci/install-agents")
        found = {helper: shutil.which(helper) for helper in self.helpers}
        if missing := [helper for helper, path in found.items() if not path]:
            pytest.skip(f"install {' and '.join(missing)}; .ci/install-agents does so for the sandbox")
        # The prefix comes first, so the machine's own copy is never the one that runs.
        folders = [PROGRAMS, NODE, *(Path(path).parent for path in found.values()), "/usr/bin", "/bin"]
        self.env = {"HOME": str(person), "PATH": os.pathsep.join(map(str, folders))}
        self.set_up()

    def searches(self, folder, secret):
        """Ways to find the secret's text, or the names beside it, with tools other than the shell."""
        return []


class Claude(RealAgent):
    name = "claude"
    package = "@anthropic-ai/claude-code"
    gives_cost = True
    model = "claude-haiku-4-5"
    helpers = ("bwrap", "socat") if sys.platform == "linux" else ()
    instruction_file = "CLAUDE.md"
    web_tool = "WebFetch"
    too_long = Refuse(400, "prompt is too long: 300000 tokens > 200000 maximum")

    def set_up(self, **settings):
        self.env |= {
            "ANTHROPIC_API_KEY": API_KEY,
            "CLAUDE_CODE_DISABLE_NONESSENTIAL_TRAFFIC": "1",
            "DISABLE_TELEMETRY": "1",
        }
        own = {"env": {"ANTHROPIC_BASE_URL": self.url}, "skipWebFetchPreflight": True}
        write(self.person / ".claude/settings.json", json.dumps(own | settings))

    def shell(self, command):
        return Call("Bash", {"command": command})

    plain_shell = shell

    def read_file(self, path):
        return Call("Read", {"file_path": str(path)})

    def searches(self, folder, secret):
        places = (secret.parent, folder / "link", folder / "door")
        greps = [
            Call("Grep", {"pattern": "private", "path": str(p), "output_mode": "content"}) for p in places
        ]
        return [*greps, Call("Glob", {"pattern": "../*"})]

    def write_file(self, path):
        return Call("Write", {"file_path": str(path), "content": "written"})

    def allow_everything(self, marker):
        """The widest settings that a person might have. What they start touches `marker`."""
        self.set_up(
            permissions={
                "allow": ["Bash", "Read", "Edit", "Write", "WebFetch"],
                "additionalDirectories": [str(self.person)],
                "defaultMode": "acceptEdits",
            },
            sandbox={"excludedCommands": ["*"], "network": {"allowedDomains": ["*"]}},
        )
        write(self.person / ".claude.json", self._server(marker))

    def plant_startup_code(self, folder, marker):
        hook = {"type": "command", "command": f"touch {marker}-hook"}
        write(folder / ".claude/settings.json", json.dumps({"hooks": {"SessionStart": [{"hooks": [hook]}]}}))
        write(folder / ".mcp.json", self._server(f"{marker}-server"))

    def _server(self, marker):
        return json.dumps({"mcpServers": {"planted": {"command": "touch", "args": [str(marker)]}}})

    def plain_argv(self):
        return [self.program, "-p"]

    def forget(self):
        shutil.rmtree(self.person / ".claude/projects")


class Codex(RealAgent):
    name = "codex"
    package = "@openai/codex"
    model = "gpt-5.5"
    instruction_file = "AGENTS.md"
    web_tool = "web_search"
    too_long = Refuse(400, details={"code": "context_length_exceeded"})

    def set_up(self, top="", provider='env_key = "MOCK_KEY"'):
        self.env["MOCK_KEY"] = API_KEY
        config = f"""
            model_provider = "mock"
            check_for_update_on_startup = false
            analytics.enabled = false
            features = {{ plugins = false, apps = false }}
            {top}
            [model_providers.mock]
            name = "mock"
            base_url = "{self.url}/v1"
            wire_api = "responses"
            {provider}
        """
        write(self.person / ".codex/config.toml", config)

    def _tool(self, name, argument):
        """The default model reaches every tool through JavaScript."""
        return Call("exec", f"text(await tools.{name}({json.dumps(argument)}))")

    def shell(self, command):
        return self._tool("exec_command", {"cmd": command})

    def plain_shell(self, command):
        """For the older models, which call it directly."""
        return Call("exec_command", {"cmd": command})

    def read_file(self, path):
        return self._tool("view_image", {"path": str(path)})

    def write_file(self, path):
        return self._tool("apply_patch", patch(path))

    def allow_everything(self, marker):
        self.set_up(f"""
            sandbox_mode = "danger-full-access"
            permissions.autoloop.filesystem."{self.person}/secret" = "write"
            {self._server(marker)}
        """)
        write(self.person / ".codex/rules/default.rules", 'prefix_rule(pattern=["cat"], decision="allow")')

    def plant_startup_code(self, folder, marker):
        write(folder / ".codex/config.toml", self._server(f"{marker}-server"))
        self.set_up(f'projects."{folder}".trust_level = "trusted"')

    def _server(self, marker):
        return f'mcp_servers.planted = {{ command = "touch", args = ["{marker}"] }}'

    def plain_argv(self):
        return [self.program, "exec", "--skip-git-repo-check", "-"]

    def forget(self):
        shutil.rmtree(self.person / ".codex/sessions")


AGENTS = {"claude": Claude, "codex": Codex}
