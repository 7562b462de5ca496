"""Decides a tool call from the rule's level."""

from typing import Any

from autoloop_core.api import Turn
from autoloop_core.api.agent_kit import Gate
from autoloop_core.api.agent_kit.gate import Use
from autoloop_core.api.document import Doc

USES: dict[str, Use] = {
    "read": "read",
    "search": "search",
    "edit": "write",
    "delete": "write",
    "move": "write",
}
# Agents leave some paths out of `locations`, so the arguments are searched too.
PATH_KEYS = ("path", "file_path", "filePath", "filepath", "dir_path", "notebook_path", "movePath")


def paths_of(call: dict[str, Any]) -> list[str]:
    told = Doc(call)
    entries = (*told["locations"], *told["content"], *told["rawInput"]["files"], told["rawInput"])
    # Each exactly as it was given, which `text` may not be.
    return [entry[key].value for entry in entries for key in PATH_KEYS if entry[key].text]


def lacks_path(call: dict[str, Any], turn: Turn) -> bool:
    judged_by_path = turn.tools and turn.access.permissions != "full"
    return judged_by_path and Doc(call)["kind"].text in USES.keys() - {"search"} and not paths_of(call)


def allowed(call: dict[str, Any], turn: Turn, gate: Gate) -> bool:
    """Below `full`, what cannot be judged is refused: a command, an unknown kind, a file with no path."""
    if not turn.tools or turn.access.permissions == "full":
        return turn.tools
    kind = Doc(call)["kind"].text
    if kind not in USES:
        return kind == "fetch" and turn.access.network
    paths = paths_of(call) or ([gate.folder] if kind == "search" else [])
    return bool(paths) and not any(gate.refusal(USES[kind], path) for path in paths)


def outcome(options: Doc, allow: bool) -> dict[str, str]:
    """Never `allow_always`: the agent would save it, and stop asking in runs that allow less."""
    for wanted in ("allow_once",) * allow + ("reject_once",):
        for option in options:
            if option["kind"].text == wanted and (chosen := option["optionId"].text):
                return {"outcome": "selected", "optionId": chosen}
    return {"outcome": "cancelled"}
