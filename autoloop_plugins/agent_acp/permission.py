"""Decides a tool call from the rule's level."""

from typing import Any

from autoloop_core.api import Turn
from autoloop_core.api.agent_kit import Gate, pick
from autoloop_core.api.agent_kit.gate import Use

USES: dict[str | None, Use] = {
    "read": "read",
    "search": "search",
    "edit": "write",
    "delete": "write",
    "move": "write",
}
# Agents leave some paths out of `locations`, so the arguments are searched too.
PATH_KEYS = ("path", "file_path", "filePath", "filepath", "dir_path", "notebook_path", "movePath")


def paths_of(call: dict[str, Any]) -> list[str]:
    given = pick(call, dict, "rawInput") or {}
    lists = (pick(call, list, "locations"), pick(call, list, "content"), pick(given, list, "files"), [given])
    entries = [entry for entries in lists for entry in entries or ()]
    return [path for entry in entries for key in PATH_KEYS if (path := pick(entry, str, key))]


def lacks_path(call: dict[str, Any], turn: Turn) -> bool:
    judged_by_path = turn.tools and turn.access.permissions != "full"
    return judged_by_path and pick(call, str, "kind") in USES.keys() - {"search"} and not paths_of(call)


def allowed(call: dict[str, Any], turn: Turn, gate: Gate) -> bool:
    """Below `full`, what cannot be judged is refused: a command, an unknown kind, a file with no path."""
    if not turn.tools or turn.access.permissions == "full":
        return turn.tools
    kind = pick(call, str, "kind")
    if kind not in USES:
        return kind == "fetch" and turn.access.network
    paths = paths_of(call) or ([gate.folder] if kind == "search" else [])
    return bool(paths) and not any(gate.refusal(USES[kind], path) for path in paths)


def outcome(options: Any, allow: bool) -> dict[str, str]:
    """Never `allow_always`: the agent would save it, and stop asking in runs that allow less."""
    for wanted in ("allow_once",) * allow + ("reject_once",):
        for option in options if isinstance(options, list) else ():
            if pick(option, str, "kind") == wanted and (chosen := pick(option, str, "optionId")):
                return {"outcome": "selected", "optionId": chosen}
    return {"outcome": "cancelled"}
