"""Codex. One permission profile confines its shell and its file tools alike."""

import json
import shutil
import sys
from contextlib import suppress
from pathlib import Path
from typing import Any

from autoloop_core.api import Access, BadInput, Result, Turn
from autoloop_core.api.agent_kit import real, within

from .codex_login import find_login
from .codex_output import CodexOutput
from .probes import probe_codex
from .programs import installation
from .vendor import Launch, Login, VendorAgent, VendorSettings, is_free
from .view import View, outermost, view_of

PROFILE = "autoloop"
SYSTEM_FOLDERS = [Path("/usr"), Path("/etc")]  # what ":minimal" opens, and a home might lie in
ALWAYS = {
    "approval_policy": "never",
    "check_for_update_on_startup": False,
    "tools.experimental_request_user_input.enabled": False,
    "features.goals": False,
    "features.sleep_tool": False,
    "features.in_app_local_automation": False,
    "features.unbounded_connection_retries": False,
    # The sub-agents work in the background, and their tokens are missing from the turn's count.
    "agents.enabled": False,
    # A snapshot would write the rule's secrets to a file, and a login shell would replace PATH.
    "features.shell_snapshot": False,
    "allow_login_shell": False,
}
# These act outside the sandbox.
UNCONFINED_FEATURES = (
    "apps",
    "browser_use",
    "computer_use",
    "hooks",
    "image_generation",
    "memories",
    "plugins",
    "skill_mcp_dependency_install",
    "tool_suggest",
)
MOUNT_POINTS = (".git", ".codex", ".agents", ".aws")
NO_TOOLS = {"features.shell_tool": False, "features.view_image": False, "web_search": "disabled"}


class CodexSettings(VendorSettings):
    program: str = "codex"


def toml(value: Any) -> str:
    """JSON is TOML but for its tables."""
    if isinstance(value, dict):
        return "{" + ",".join(f"{toml(str(key))}={toml(item)}" for key, item in value.items()) + "}"
    if isinstance(value, list):
        return "[" + ",".join(map(toml, value)) + "]"
    return json.dumps(value, ensure_ascii=False, default=str)


def overrides(settings: dict[str, Any]) -> list[str]:
    return [part for key, value in settings.items() for part in ("-c", f"{key}={toml(value)}")]


def shell_sees(names: list[str]) -> dict[str, Any]:
    """By name, which keeps the values out of argv. No names means all."""
    policy = {"inherit": "all", "ignore_default_excludes": True, "exclude": [], "include_only": names}
    return {"shell_environment_policy": policy}


def filesystem(turn: Turn, view: View) -> dict[str | Path, str]:
    """What is not listed is invisible. Denials are kept few, since nothing inside one can be opened again."""
    denied = outermost(place for place in view.hidden if within(place, [view.folder, *SYSTEM_FOLDERS]))
    if within(real(turn.run_folder), denied):
        raise BadInput(
            "Codex cannot hide autoloop's home inside the workdir or a system folder; "
            'choose a narrower workdir, move AUTOLOOP_HOME, or set permissions = "full"'
        )
    # A part of the folder that was listed as readable could no longer be written.
    readable = [place for place in (*view.programs, *view.data) if not place.is_relative_to(view.folder)]
    return {
        ":minimal": "read",
        **dict.fromkeys(readable, "read"),
        **dict.fromkeys(denied, "deny"),
        view.folder: "write" if turn.tools and turn.access.permissions == "edit" else "read",
    }


def has_project_settings(folder: Path, login: Login) -> bool:
    places = [place / ".codex" for place in (folder, *folder.parents)]
    return any(place.exists() and real(place) != real(login.home) for place in places)


def without_user_config(login: Login) -> list[str]:
    """Their tables would be merged into these, and an allowed command runs outside the sandbox."""
    features = {f"features.{name}": False for name in UNCONFINED_FEATURES}
    return ["--ignore-user-config", "--ignore-rules", *overrides(login.settings | features)]


def unconfined(turn: Turn, login: Login) -> list[str]:
    # The person's config may trust this folder, which starts its MCP servers. Marking it
    # untrusted would drop AGENTS.md too.
    own = without_user_config(login) if has_project_settings(real(turn.folder), login) else []
    return [*own, "--sandbox", "danger-full-access", *overrides(shell_sees([]))]


class CodexAgent(VendorAgent):
    output = CodexOutput

    def fit(self, access: Access) -> None:
        """Codex brings its own sandbox on Linux, and uses the system's on macOS."""
        if sys.platform == "win32" and access.permissions != "full":
            raise BadInput(
                'Codex is not known to hide your home on Windows; use WSL 2, or permissions = "full"'
            )

    async def run(self, turn: Turn) -> Result:
        """Ended during a command, Codex leaves the empty folders that its sandbox mounted over."""
        names = MOUNT_POINTS if turn.access.permissions == "edit" else ()
        absent = [turn.folder / name for name in names if not (turn.folder / name).exists()]
        try:
            return await super().run(turn)
        finally:
            for place in absent:
                with suppress(OSError):
                    place.rmdir()

    async def probe(self, turn: Turn) -> str:
        version, settings = await super().probe(turn), find_login(turn, self.passed).settings
        return f"{version} {await probe_codex(turn, self.program, self.launch_env(turn), settings)}"

    def launch(self, turn: Turn, env: dict[str, str], scratch: Path) -> Launch:
        login = find_login(turn, self.passed)
        env = env | {"TMPDIR": str(scratch)}
        arguments = [
            *("exec", "--json", "--skip-git-repo-check", "--cd", str(turn.folder), *overrides(ALWAYS)),
            *(unconfined(turn, login) if is_free(turn) else self._confined(turn, env, login, scratch)),
            *([f"--model={turn.model}"] if turn.model else []),
            *(["resume", turn.handle] if turn.handle else []),
            "-",
        ]
        return Launch(arguments, login.env | env)

    def _confined(self, turn: Turn, env: dict[str, str], login: Login, scratch: Path) -> list[str]:
        view = view_of(turn, env["PATH"], login.home, self._sandbox_needs(turn, env))
        settings = {
            "default_permissions": PROFILE,
            f"permissions.{PROFILE}": {
                "filesystem": filesystem(turn, view) | {scratch: "write"},
                "network": {"enabled": turn.access.network},
            },
            "web_search": "live" if turn.access.network else "disabled",
            "skills.include_instructions": False,
            **shell_sees(sorted(env)),
            **({} if turn.tools else NO_TOOLS),
        }
        return [*without_user_config(login), *overrides(settings)]

    def _sandbox_needs(self, turn: Turn, env: dict[str, str]) -> list[Path]:
        """Codex starts each command through its own binary. The resolver's file is often a link into /run."""
        needs = [Path("/etc/resolv.conf")] if turn.access.network else []
        if found := shutil.which(self.program, path=env["PATH"]):
            binary = real(found)
            needs += [binary, binary.parent.parent / "codex-path", binary.parent.parent / "codex-resources"]
            if "node_modules" in binary.parts:
                needs += installation(binary.parent, turn.hidden)
        return needs
