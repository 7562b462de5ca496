"""Judges the paths of file tools, for an agent that has no sandbox and therefore gets no shell.

    python -I -S gate.py RULES < CALL

As a program it is a hook that a CLI runs before each tool: CALL is JSON with `tool_name` and `tool_input`,
and exit 2 refuses it. It therefore imports the standard library alone.
"""

import json
import os
import re
import sys
import unicodedata
from collections.abc import Mapping, Sequence
from contextlib import suppress
from functools import lru_cache
from pathlib import Path
from typing import TYPE_CHECKING, Any, Literal, NamedTuple
from urllib.parse import unquote

if TYPE_CHECKING:
    from ..agents import Turn

Use = Literal["read", "search", "write", "change"]
"""`change` is a write by a tool that looks for a like-named file when the given one is missing."""
Tools = Mapping[str, Mapping[str, Use | Literal["pattern"]]]
"""The tools that may run, each with what it does to the paths in its arguments."""
REFUSED = 2
LONGEST_PATH = 4096
# Spellings that a tool may mend or expand, and so take to another file than the one judged here.
AMBIGUOUS = r"^[\s~@]|^file:|\s$|[\0\\]|(^|/)\.\.(/|$)"
LEAVING_PATTERN = r"\.\.|\\|(^|[{,(|])[/~]"


def real(path: str | Path) -> Path:
    """With links followed, and each name as the disk spells it. A loop of links is no error."""
    found, *names = Path(os.path.realpath(path)).parts
    for name in names:
        found = os.path.join(found, _spelled(found, name))  # noqa: PTH118
    return Path(found)


def _spelled(folder: str, name: str) -> str:
    """Only a folder that takes another spelling is listed. This runs for each link on PATH, so on strings."""
    if not name.isascii() or os.path.lexists(f"{folder}/{name.swapcase()}"):
        with suppress(OSError):
            names = _names_in(folder, Path(folder).stat().st_mtime_ns)
            if name not in names and os.path.lexists(f"{folder}/{name}"):
                return next((other for other in names if folded(other) == folded(name)), name)
    return name


@lru_cache(maxsize=32)
def _names_in(folder: str, changed: int) -> frozenset[str]:
    return frozenset(os.listdir(folder))  # noqa: PTH208


def folded(path: str | Path) -> Path:
    """For comparing with what is hidden, since macOS finds a file under any case and any form of accent."""
    return Path(unicodedata.normalize("NFD", str(path)).casefold())


def within(path: Path, folders: Sequence[str | Path]) -> bool:
    return any(path.is_relative_to(folder) for folder in folders)


class Gate(NamedTuple):
    """Real paths. Where open and hidden ones nest, the innermost decides."""

    folder: str
    readable: Sequence[str]
    hidden: Sequence[str]
    writes: bool
    protected: Sequence[str]
    """Names never written, at any depth, since the agent would run what is put there."""
    companions: Sequence[str]
    """Names that the agent reads unasked, from a path that it uses and the folders above."""

    @classmethod
    def around(
        cls, turn: "Turn", own: Sequence[Path], protected: Sequence[str], companions: Sequence[str] = ()
    ) -> "Gate":
        """`own` are the folders with the agent's login, which are hidden too."""
        named = [turn.run_folder, *(Path(name).expanduser() for name in turn.access.readable)]
        readable, hidden = ([str(real(path)) for path in paths] for paths in (named, [*turn.hidden, *own]))
        writes = turn.access.permissions == "edit"
        return cls(str(real(turn.folder)), readable, hidden, writes, [".git", *protected], companions)

    def refusal(self, use: Use, name: str) -> str | None:
        """Why the path may not be used so, in words for the model."""
        if len(name) > LONGEST_PATH:
            return "the path is too long"
        try:
            return self._refusal(use, name)
        except (OSError, ValueError):
            return f"{name!r} cannot be a path on this system"

    def _refusal(self, use: Use, name: str) -> str | None:
        for spelling in {name, unquote(name)}:
            path = Path(self.folder, spelling)
            guessed = use == "change" and not (Path(spelling).is_absolute() or path.exists())
            if guessed or re.search(AMBIGUOUS, spelling):
                return f"give {name!r} as a plain absolute path"
            if not (self._may_read(path, use) if use in ("read", "search") else self._may_write(path)):
                return f"this run may not {use} {name}"
            if leak := self.leaking_companion(path):
                return f"{leak} is a link to a file that this run may not read"
        return None

    def leaking_companion(self, path: Path, from_roots: bool = False) -> Path | None:
        """Those at the top of an open folder are read only at the start, and count only `from_roots`."""
        roots = [self.folder, *self.readable]
        places = {place for start in (path, real(path)) for place in (start, *start.parents)}
        inside = [place for place in places if within(place if from_roots else place.parent, roots)]
        files = (place / name for place in inside for name in self.companions)
        return next(
            (file for file in files if file.is_symlink() and not self._shown(real(file), roots)), None
        )

    def _shown(self, path: Path, roots: Sequence[str]) -> bool:
        covers = [folded(place) for place in self.hidden if folded(path).is_relative_to(folded(place))]
        return any(
            path.is_relative_to(root) and not any(folded(root) in place.parents for place in covers)
            for root in roots
        )

    def _may_read(self, path: Path, use: Use) -> bool:
        if use == "search":
            # Given a file, a tool may search the whole folder around it.
            path = real(path).parent if path.is_file() else real(path)
            holds_hidden = any(folded(path) in folded(place).parents for place in self.hidden)
            return not holds_hidden and self._shown(path, [self.folder, *self.readable])
        return self._shown(real(path), [self.folder, *self.readable])

    def _may_write(self, path: Path) -> bool:
        target = real(path)
        if not (self.writes and self._shown(target, [self.folder])):
            return False
        parts = [part.casefold() for part in target.relative_to(self.folder).parts]
        # With a HEAD, git takes the folder for a repository and obeys the `config` in it.
        return parts != ["head"] and set(parts).isdisjoint(self.protected)

    def refusal_of_call(self, tools: Tools, tool: str, arguments: Mapping[str, Any]) -> str | None:
        if tool not in tools:
            return f"this run has no tool {tool}"
        for key, use in tools[tool].items():
            given = arguments.get(key) or ("" if use in ("search", "pattern") else None)
            for name in given if isinstance(given, list) else [given]:
                if not isinstance(name, str):
                    return f"give `{key}` as text"
                if use == "pattern":
                    if re.search(LEAVING_PATTERN, name):
                        return "give a pattern that is relative, and stays in the searched folder"
                elif refusal := self.refusal(use, name):
                    return refusal
        return None

    def hook(self, tools: Tools, scratch: Path) -> list[str]:
        """The command that judges one call."""
        rules = scratch / "gate.json"
        rules.write_text(json.dumps({"gate": self, "tools": tools}), encoding="utf-8")
        return [sys.executable, "-I", "-S", __file__, str(rules)]


def main(rules_file: str) -> int:
    rules, call = json.loads(Path(rules_file).read_bytes()), json.load(sys.stdin.buffer)
    refusal = Gate(*rules["gate"]).refusal_of_call(rules["tools"], call["tool_name"], call["tool_input"])
    if refusal:
        print(f"Refused: {refusal}.", file=sys.stderr)
    return REFUSED if refusal else 0


if __name__ == "__main__":
    sys.exit(main(sys.argv[1]))
