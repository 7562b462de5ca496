"""Keeping, moving and removing files, where Windows has other rules.

There a read-only file cannot be removed, and a file that anything has open, a virus scanner included,
cannot be moved or replaced.
"""

import os
import re
import stat
import sys
import time
from collections.abc import Iterable, Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

# About a second in all, which outlasts a scanner's look at a new file.
_PAUSES = (0.01, 0.04, 0.15, 0.3, 0.5) if sys.platform == "win32" else ()
_NO_ACCESS_LISTS = (1, 50)  # what a FAT volume answers


def is_private(path: Path) -> bool:
    """Whether other users are shut out."""
    if sys.platform == "win32":
        from .windows import access

        return access.is_private(path)
    return not path.stat().st_mode & 0o077


def make_private(folder: Path) -> None:
    if sys.platform == "win32":
        from .windows import access

        access.make_private(folder)
    else:
        folder.chmod(0o700)


def create_private(path: Path) -> None:
    """A new empty file that is its owner's alone, on any volume that knows of owners."""
    path.touch(mode=0o600, exist_ok=False)
    if sys.platform == "win32":
        try:
            make_private(path)
        except OSError as error:
            if error.winerror not in _NO_ACCESS_LISTS:
                path.unlink()
                raise


def is_portable_name(name: str) -> bool:
    """For letters, digits and `._-`. Windows drops a last dot, and takes some names for devices."""
    return not re.fullmatch(r"(?i)(con|prn|aux|nul|(com|lpt)[0-9¹²³])(\..*)?|.*\.", name)


def is_repository(folder: str) -> bool:
    """An empty `.git`, such as a sandbox leaves, is no repository."""
    mark = Path(folder, ".git")
    return bool(folder) and ((mark / "HEAD").is_file() or (mark.is_file() and mark.stat().st_size > 0))


def move(source: Path, target: Path) -> None:
    """In one step, over any file that is there. A folder's target must not exist."""
    for pause in _PAUSES:
        with suppress(PermissionError):
            source.replace(target)
            return
        time.sleep(pause)
    source.replace(target)


@contextmanager
def replacing(target: Path) -> Iterator[Path]:
    """Gives a path to write to. The target then appears whole, or stays as it was."""
    partial = target.with_name(f".{target.name}.{os.getpid()}.partial")
    try:
        yield partial
        move(partial, target)
    finally:
        partial.unlink(missing_ok=True)


def move_all(moves: Iterable[tuple[Path, Path]]) -> None:
    """If one cannot be moved, the others are put back."""
    done: list[tuple[Path, Path]] = []
    try:
        for source, target in moves:
            move(source, target)
            done.append((source, target))
    except OSError:
        for source, target in reversed(done):
            move(target, source)
        raise


def remove_tree(folder: Path, ignore_errors: bool = False) -> None:
    import shutil

    if sys.platform == "win32":
        # This prefix reaches paths over 260 characters, and a file named `nul`, as Git Bash can leave.
        whole = str(folder.absolute())
        folder = Path(f"\\\\?\\{whole}" if whole[1] == ":" else whole)
        for pause in _PAUSES:
            shutil.rmtree(folder, ignore_errors=True)
            if not os.path.lexists(folder):
                return
            _make_writable(folder)
            time.sleep(pause)
    shutil.rmtree(folder, ignore_errors=ignore_errors)


def _make_writable(path: Path) -> None:
    """Git's objects are read-only. Links and junctions lead out of the tree, and are not followed."""
    with suppress(OSError):
        found = path.lstat()
        if not getattr(found, "st_reparse_tag", 0):
            path.chmod(stat.S_IRWXU)
            for part in path.iterdir() if stat.S_ISDIR(found.st_mode) else ():
                _make_writable(part)
