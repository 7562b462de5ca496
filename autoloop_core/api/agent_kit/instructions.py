"""Reads a workdir's instruction files, for a CLI that drops them along with the workdir's hooks."""

import os
import re
from collections.abc import Iterable, Sequence
from pathlib import Path

from ...text.quoting import quoted
from ..agents import Turn
from .gate import real, within

MOST_FILES = 50
LONGEST_FILE = 64 * 1024
IMPORT = r"(?<!\S)@([\w./~-]{1,200})"


def read_instructions(files: Iterable[Path], folder: Path, hidden: Sequence[Path]) -> str:
    """The files and those that they @import.

    This runs outside any sandbox, so a link or an import that leaves the folder is not followed.
    """
    folder = real(folder)
    closed = [place for place in map(real, hidden) if folder in place.parents]
    waiting = list(files)
    texts: dict[Path, str] = {}
    while waiting and len(texts) < MOST_FILES:
        path = real(waiting.pop(0))
        allowed = path.is_relative_to(folder) and not within(path, closed)
        if allowed and path not in texts and os.access(path, os.R_OK) and path.is_file():
            with path.open(encoding="utf-8", errors="replace") as file:
                texts[path] = file.read(LONGEST_FILE)
            waiting += [
                path.parent / name.rstrip(".") for name in re.findall(IMPORT, texts[path])[:MOST_FILES]
            ]
    return "\n\n".join(f"Project instructions, from {path}:\n\n{text}" for path, text in texts.items())


def instructed(turn: Turn, names: Sequence[str]) -> str:
    """The prompt, for a CLI that has no other safe way in: it opens a conversation with the named files."""
    text = (
        "" if turn.handle else read_instructions(map(turn.folder.joinpath, names), turn.folder, turn.hidden)
    )
    return (
        f"Follow these instructions, given as JSON: {quoted(text)}\n\n{turn.prompt}" if text else turn.prompt
    )
