"""Keeping `.own` small: the records of worktrees that are gone, and the objects that nothing borrows."""

from collections.abc import Sequence
from functools import partial
from pathlib import Path
from tempfile import mkdtemp

import trio

from ...system.files import move, remove_tree
from .git import Git
from .tree import Worktree

PACKING_SECONDS = 7 * 86400
UNUSED_SECONDS = 14 * 86400


async def tidy(store: Path, now: float) -> None:
    """A record that cannot be read may be of this store, so its error ends this too."""
    async with Git.of_store(store).lock:
        trees = [tree for tree in _recorded(store.parent, now) if tree.git.store == store]
        set_aside = any(store.parent.parent.glob(f".kept/*.{store.stem}.*"))
        if trees and _is_older(store / "HEAD", now - PACKING_SECONDS):
            (store / "HEAD").touch()
            await _pack(store, trees, set_aside)
        elif not (trees or set_aside) and _is_older(store, now - UNUSED_SECONDS):
            # In one step, so that a run which starts now makes a new one.
            move(store, Path(mkdtemp(prefix=".gone", dir=store.parent)) / "store")
    left_by_crashes = [path for path in store.glob("tmp*") if _is_older(path, now - PACKING_SECONDS)]
    for left in (*store.parent.glob(".gone*"), *left_by_crashes):
        await trio.to_thread.run_sync(partial(remove_tree, left, ignore_errors=True))


def _recorded(own: Path, now: float) -> list[Worktree]:
    """One that the person has removed is forgotten, once it has had time to be moved back."""
    found = []
    for record in list(own.glob("*.json")):
        folder = own.parent / record.stem
        if state := Worktree.state_at(folder):
            tree = Worktree(folder, state)
            if folder.exists() or not _is_older(record, now - UNUSED_SECONDS):
                found.append(tree)
            else:
                tree.forget()
    return found


async def _pack(store: Path, trees: Sequence[Worktree], set_aside: bool) -> None:
    git = Git.of_store(store)
    held = {f"refs/held/{name}": name for tree in trees for name in tree.state.objects}
    fetched = tuple(f"{tree.fetched_refs}/" for tree in trees)
    refs = (await git("for-each-ref", "--format=%(refname)")).split()
    lines = [f"delete {ref}\n" for ref in refs if ref not in held and not ref.startswith(fetched)]
    lines += [f"update {ref} {name}\n" for ref, name in held.items()]
    await git("update-ref", "--stdin", stdin="".join(lines))
    # An agent's own commit or stash may borrow any object. The week covers what runs are writing now.
    borrowed = set_aside or any([await tree.has_own_commits() for tree in trees])
    await git("gc", "--quiet", f"--prune={'never' if borrowed else '1.week.ago'}")


def _is_older(path: Path, moment: float) -> bool:
    return path.stat().st_mtime < moment
