"""Git trees made from a worktree's files and from one another."""

import posixpath
import re
import shutil
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path
from tempfile import TemporaryDirectory

from .git import Git

_LINK = "120000"
_MOST_FOLLOWED = 50
_NAMED = re.compile(r"(?<!\S)@([\w./-]{1,200})")
_MEANT_EMPTY = (".gitkeep", ".keep", ".nojekyll")


@contextmanager
def _scratch(git: Git) -> Iterator[Git]:
    with TemporaryDirectory(dir=git.store) as folder:
        yield git._replace(index_file=Path(folder, "index"))


async def snapshot(git: Git) -> tuple[str, bool]:
    """The files as a tree, and whether that is all: a repository inside the worktree is left out.

    `git add` would run `git status` inside a submodule, under settings that the agent wrote.
    """
    with _scratch(git) as scratch:
        # Its time says which entries may be out of date.
        shutil.copy2(git.index_file, scratch.index_file)
        listed = await scratch.paths("diff-files", "--ignore-submodules", "--name-status")
        changes = dict(zip(listed[1::2], listed[::2], strict=True))
        if gone := [path for path, change in changes.items() if change == "D"]:
            await scratch("update-index", "--force-remove", "-z", "--stdin", stdin=_ended(gone))
        new = await scratch.paths("ls-files", "--others", "--exclude-standard")
        files = [path for path in new if not path.endswith("/") and not _is_placeholder(git.folder, path)]
        files += [path for path, change in changes.items() if change != "D"]
        if files:
            await scratch("update-index", "--add", "--replace", "-z", "--stdin", stdin=_ended(files))
        return await scratch("write-tree"), not any(path.endswith("/") for path in new)


def _is_placeholder(folder: Path, path: str) -> bool:
    """A sandbox leaves an empty file wherever it guarded a dotfile that was not there."""
    return path.startswith(".") and not path.endswith(_MEANT_EMPTY) and not (folder / path).lstat().st_size


def _ended(lines: Iterable[str]) -> str:
    return "".join(f"{line}\0" for line in lines)


async def _differences(git: Git, old: str, new: str) -> dict[str, str]:
    """The mode and object that each differing path has in `new`."""
    listed = await git.paths("diff-tree", "-r", "--no-renames", old, new)
    fields = (line.split() for line in listed[::2])
    return {path: f"{mode} {blob}" for path, (_, mode, _, blob, _) in zip(listed[1::2], fields, strict=True)}


async def _changed(git: Git, tree: str, entries: dict[str, str]) -> str:
    with _scratch(git) as scratch:
        await scratch("read-tree", tree)
        lines = _ended(f"{entry}\t{path}" for path, entry in entries.items())
        await scratch("update-index", "-z", "--index-info", stdin=lines)
        return await scratch("write-tree")


async def carried(git: Git, old: str, new: str, onto: str) -> str:
    """`onto`, with each file that differs between `old` and `new` as it is in `new`."""
    return await _changed(git, onto, await _differences(git, old, new))


async def veiled(git: Git, commit: str, base: str, names: Sequence[str]) -> str:
    """The commit's tree, in which whatever steers an agent is as the base has it."""
    differing = await _differences(git, commit, base)
    steering = await _reached(git, base, names) if differing else set()
    back = {path: entry for path, entry in differing.items() if _steers(path, names, steering)}
    return await _changed(git, commit, back)


def _steers(path: str, names: Sequence[str], reached: set[str]) -> bool:
    """Letter case is ignored, as some file systems ignore it."""
    within = f"/{path.casefold()}/"
    return any(f"/{name.casefold()}/" in within for name in names) or any(
        within.startswith(f"/{place.casefold()}/") for place in reached
    )


async def _reached(git: Git, base: str, names: Sequence[str]) -> set[str]:
    """What the base's steering files link to or bring in with `@path`, and so on from there."""
    entries = (line.partition("\t") for line in await git.paths("ls-tree", "-r", base))
    files = {path: entry.split() for entry, _, path in entries if " blob " in entry}
    waiting = sorted((path for path in files if _steers(path, names, set())), key=len)
    reached, read = set[str](), set[str]()
    while waiting and len(read) < _MOST_FOLLOWED:
        path = waiting.pop(0)
        mode, _, blob = files[path]
        if path in read or not (mode == _LINK or path in reached or path.lower().endswith(".md")):
            continue
        read.add(path)
        text = await git("cat-file", "blob", blob)
        for name in [text] if mode == _LINK else [name.rstrip(".") for name in _NAMED.findall(text)]:
            target = posixpath.normpath(posixpath.join(posixpath.dirname(path), name))
            if mode == _LINK or target in files or "." in posixpath.basename(target):
                reached.add(target)
                waiting += [target] if target in files else []
    return reached
