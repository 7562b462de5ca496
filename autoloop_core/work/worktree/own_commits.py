"""What an agent committed in its own `.git`. It wrote all of that, so git is never run there."""

import re
import zlib
from collections.abc import Collection
from pathlib import Path

_LONGEST_FILE = 1 << 20


def holds_more_than(own: Path, trees: Collection[str]) -> bool:
    """Whether it has a stash, or commits that lead to none of these trees. In doubt it has."""
    logs = own / "logs"
    if own.is_symlink() or not logs.exists():
        return False
    try:
        unread = (*own.glob("objects/pack/*"), *own.glob("modules/*"), *own.glob("worktrees/*"))
        if unread or logs.is_symlink() or (logs / "refs/stash").exists():
            return True
        logged = b"".join(_read(file) for file in logs.rglob("*") if not file.is_dir())
        named = {name.decode() for name in re.findall(rb"\b[0-9a-f]{40}\b", logged)}
        # What is not among its own objects is borrowed from the store.
        files = {name: own / "objects" / name[:2] / name[2:] for name in named}
        commits = {name: _tree_and_parents(file) for name, file in files.items() if file.exists()}
    except (OSError, ValueError, zlib.error):
        return True
    continued = {parent for _, parents in commits.values() for parent in parents}
    return any(tree not in trees for name, (tree, _) in commits.items() if name not in continued)


def _tree_and_parents(file: Path) -> tuple[str, list[str]]:
    header = zlib.decompressobj().decompress(_read(file), _LONGEST_FILE).partition(b"\nauthor ")[0]
    tree, *parents = re.findall("[0-9a-f]{40}", header.decode())
    return tree, parents


def _read(file: Path) -> bytes:
    if not file.is_file() or file.stat().st_size > _LONGEST_FILE:
        raise ValueError(f"{file} is not as git writes it")
    return file.read_bytes()
