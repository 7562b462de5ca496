"""Works out which paths a run below `full` may see. Each vendor spells the result in its own way."""

import os
from collections.abc import Iterable, Iterator, Sequence
from pathlib import Path
from typing import NamedTuple

from autoloop_core.api import BadInput, Turn
from autoloop_core.api.agent_kit import real, within

from .programs import needed_by

# The sandboxes take a path with one of these for a pattern.
WILDCARDS = frozenset("*?[]")


class View(NamedTuple):
    """Real paths. Where they nest, the innermost decides."""

    folder: Path
    data: list[Path]
    """The run's own folder and the rule's `readable`, cut so that they hold nothing hidden."""
    programs: list[Path]
    hidden: list[Path]


def outermost(paths: Iterable[Path]) -> list[Path]:
    kept: list[Path] = []
    for path in sorted(set(paths)):
        if not within(path, kept[-1:]):
            kept.append(path)
    return kept


def search_path(value: str) -> list[Path]:
    """PATH with its links resolved, since a link in a hidden folder leads nowhere.

    A relative entry would let the workdir supply programs that the CLI runs outside its sandbox.
    """
    entries = [real(entry) for entry in value.split(os.pathsep) if Path(entry).is_absolute()]
    # On Windows `access` agrees to anything, and Path.is_dir raises for a folder that is closed to us.
    return [entry for entry in filter(os.path.isdir, dict.fromkeys(entries)) if os.access(entry, os.R_OK)]


def carved(place: Path, hidden: Sequence[Path]) -> Iterator[Path]:
    """The largest parts of `place` that hold nothing hidden."""
    if not any(secret.is_relative_to(place) for secret in hidden):
        yield place
    elif place not in hidden:
        for part in place.iterdir():
            # Windows does not call a junction a link, and a home is full of them.
            if not part.is_symlink() and real(part) == part:
                yield from carved(part, hidden)


def programs_on(path: str, folder: Path, private: Sequence[Path], more: Sequence[Path]) -> list[Path]:
    # The agent may have written the links in its own folder, so they open nothing.
    entries = [entry for entry in search_path(path) if not entry.is_relative_to(folder)]
    return outermost(
        place
        for place in map(real, {*needed_by(entries, private), *more})
        if os.access(place, os.R_OK)
        and WILDCARDS.isdisjoint(str(place))
        and not place.is_relative_to(folder)
        and not any(secret.is_relative_to(place) for secret in private)
    )


def view_of(turn: Turn, path: str, agent_home: Path, agent_files: Sequence[Path] = ()) -> View:
    """`agent_home` holds the agent's login, wherever it is. `agent_files` are what its sandbox needs."""
    folder = real(turn.folder)
    named = [real(turn.run_folder), *(real(Path(name).expanduser()) for name in turn.access.readable)]
    private = sorted({real(place) for place in (*turn.hidden, agent_home)})
    hidden = [place for place in private if place.exists() and place not in (folder, *named)]
    for place in hidden:
        if WILDCARDS.intersection(str(place)):
            raise BadInput(f"the sandbox cannot hide {place}; use a path without *, ?, [ or ]")
    data = [part for place in named if place.exists() for part in carved(place, hidden)]
    return View(folder, data, programs_on(path, folder, private, agent_files), hidden)
