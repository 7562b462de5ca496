"""CLIs with no sandbox that hides a home. Below `full` they get no shell, and their tools pass a gate."""

import shlex
import sys
from typing import Any, ClassVar, NamedTuple

from autoloop_core.api import Access, BadInput, Turn
from autoloop_core.api.agent_kit.gate import REFUSED, Tools

from .vendor import VendorAgent


class Toolset(NamedTuple):
    read: Tools
    edit: Tools
    web: tuple[str, ...]


def hook_line(command: list[str]) -> str:
    """A hook that fails with any other code would let the tool run."""
    return f"{shlex.join(command)} || exit {REFUSED}"


def hook_setting(line: str) -> list[dict[str, Any]]:
    return [{"hooks": [{"type": "command", "command": line}]}]


class GatedAgent(VendorAgent):
    toolset: ClassVar[Toolset]

    def fit(self, access: Access) -> str | None:
        name = self.output.name
        if access.permissions == "full":
            return None
        if sys.platform == "win32":
            raise BadInput(
                f'{name} is not known to hide your home on Windows; use WSL 2, or permissions = "full"'
            )
        return f"{name} cannot confine a shell, so it runs without one; claude and codex can"

    async def probe(self, turn: Turn) -> str:
        return f"{await super().probe(turn)} starts; only a run can test its login"

    def confined_tools(self, turn: Turn) -> Tools:
        if not turn.tools:
            return {}
        return {
            **self.toolset.read,
            **(self.toolset.edit if turn.access.permissions == "edit" else {}),
            **{tool: {} for tool in self.toolset.web if turn.access.network},
        }
