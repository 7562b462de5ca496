"""For `doctor`: whether a CLI is logged in and its sandbox starts. None of these calls a model."""

import json
import sys
from contextlib import suppress
from typing import Any

from autoloop_core.api import BadInput, Turn, one_line
from autoloop_core.api.agent_kit import LONGEST_MESSAGE
from autoloop_core.api.document import Doc

_NAMESPACES = "allow unprivileged user namespaces, which Ubuntu's AppArmor and most containers forbid"


def _no_login(command: str, variable: str) -> BadInput:
    return BadInput(f"it is not logged in; run `{command}`, or give the daemon {variable}")


async def _sandbox(turn: Turn, argv: list[str], env: dict[str, str]) -> str:
    if turn.access.permissions == "full" or sys.platform != "linux":
        return ""
    ended = await turn.execute(argv, env)
    if ended.code:
        said = one_line(ended.stderr.strip().rpartition("\n")[2], LONGEST_MESSAGE).replace("; ", ", ")
        raise BadInput(f"its sandbox does not start ({said}); {_NAMESPACES}")
    return ", and its sandbox starts"


async def probe_claude(turn: Turn, program: str, env: dict[str, str], has_sandbox: bool) -> str:
    """Its reply also holds the person's email address and organisation, which are left out."""
    status: Any = None
    with suppress(ValueError):
        status = json.loads((await turn.execute([program, "auth", "status"], env)).stdout)
    if not isinstance(status, dict):
        raise BadInput("it does not say whether it is logged in; upgrade it with `claude update`")
    if not status.get("loggedIn"):
        raise _no_login("claude auth login", "ANTHROPIC_API_KEY")
    confine = ["bwrap", "--ro-bind", "/", "/", "--unshare-user", "--unshare-net", "--unshare-pid", "true"]
    sandbox = await _sandbox(turn, confine, env) if has_sandbox else ""
    return f"has a login ({Doc(status)['authMethod'].text}){sandbox}"


async def probe_codex(turn: Turn, program: str, env: dict[str, str], settings: dict[str, Any]) -> str:
    """`login status` knows only of the login that is stored, and not of keys in variables."""
    provider = Doc(settings)["model_providers"][settings.get("model_provider", "openai")].table
    own_provider = settings.get("model_provider", "openai") != "openai"
    if variable := provider.get("env_key"):
        if not env.get(variable):
            raise BadInput(f"its provider's key is not set; give the daemon {variable}")
        login = f"has a login ({variable})"
    elif own_provider and not provider.get("requires_openai_auth"):
        login = "has a provider that takes no login of Codex's"
    elif env.get("CODEX_API_KEY") or (await turn.execute([program, "login", "status"], env)).code == 0:
        login = "has a login"
    else:
        raise _no_login("codex login", "CODEX_API_KEY")
    return login + await _sandbox(turn, [program, "sandbox", "--", "true"], env)
