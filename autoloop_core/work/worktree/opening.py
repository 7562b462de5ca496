"""Making a thread's worktree, and bringing it up to date before a run."""

import re
from collections.abc import Callable, Sequence
from hashlib import sha256
from pathlib import Path
from typing import NamedTuple

import trio

from ...api import Checkout
from ...host import environment
from ...model.config import Rule
from ...model.errors import BadInput
from ...system.files import remove_tree
from ...text.terminal import one_line
from . import contents
from .git import captured, lay_out, run_git
from .tree import State, Worktree

_BRANCHES = "autoloop/"
_NOBODY = ("autoloop", "autoloop@localhost")


class _Fetched(NamedTuple):
    base: str
    tip: str
    own: bool
    foreign: bool


async def open_worktree(
    rule: Rule,
    checkout: Checkout | None,
    steering: Sequence[str],
    env: dict[str, str],
    mask: Callable[[str], str],
) -> Worktree:
    """Without a checkout from the source, the base is the HEAD of the rule's workdir."""
    assert rule.worktree
    folder, origin = Path(rule.folder), rule.worktree.origin
    if not (checkout or origin):
        raise BadInput("this event brings no repository; give the rule a `workdir` that is one")
    checkout = checkout or Checkout(origin, name=folder.name.rpartition("-")[2])
    if tree := Worktree.ready_at(folder):
        await _catch_up(tree, await _fetch(tree, checkout))
    else:
        tree = await _empty(folder, rule, checkout, steering)
        fetched = await _fetch(tree, checkout)
        await tree.git("read-tree", "--reset", "-u", fetched.base)
        view = await tree.git("write-tree")
        tree.save(base=fetched.base, tip=fetched.base, safe=fetched.base, view=view, clean=view)
        if rule.worktree.setup:
            await tree.show()
            await _set_up(tree, rule.worktree.setup, env, mask)
        await _catch_up(tree, fetched)
    await tree.show()
    return tree


async def _empty(folder: Path, rule: Rule, checkout: Checkout, steering: Sequence[str]) -> Worktree:
    if before := Worktree.state_at(folder):
        await Worktree(folder, before).retire_git()
    elif folder.exists():
        raise BadInput(f"{folder} is in the way of a worktree; move it")
    branch = _BRANCHES + re.sub(r"\W+", "-", f"{rule.name}-{checkout.name}")
    store = f"{sha256(checkout.url.encode()).hexdigest()[:16]}.git"
    workdir = Path(rule.worktree.origin) if rule.worktree and rule.worktree.origin else Path("/")
    tree = Worktree(folder, State(store, branch, await _author(workdir), tuple(steering)))
    if not (tree.git.store / "HEAD").exists():
        lay_out(tree.git.store, {"HEAD": "ref: refs/heads/none"})
    tree.save()
    await trio.to_thread.run_sync(lambda: remove_tree(folder, ignore_errors=True))
    tree.git.index_file.unlink(missing_ok=True)
    folder.mkdir()
    return tree


async def _author(workdir: Path) -> tuple[str, str]:
    """The person's own name, which is all that is taken from their git settings."""
    found = [(await run_git(("config", key), workdir, {}))[1].strip() for key in ("user.name", "user.email")]
    return (found[0], found[1]) if all(found) else _NOBODY


async def _fetch(tree: Worktree, checkout: Checkout) -> _Fetched:
    """The thread's branch comes before the head that it was made from, and that before the base."""
    git, own = tree.git, f"refs/heads/{tree.state.branch}"
    pushed = bool(checkout.base) and own in (await git.remote(checkout, "ls-remote", own)).split()
    # `setup` runs on the base, unconfined, so a branch that an agent wrote cannot be one.
    trusted = checkout.default if (checkout.base or "").startswith(_BRANCHES) else checkout.base
    base = f"refs/heads/{trusted}" if trusted else "HEAD"
    wanted = {"base": base, "tip": own if pushed else checkout.head or base}
    names = tree.fetched_refs
    refs = [f"+{ref}:{names}/{name}" for name, ref in wanted.items()]
    options = ("--quiet", "--no-tags", "--update-shallow", "--no-write-fetch-head")
    async with git.lock:
        await git.remote(checkout, "fetch", *options, *refs)
    base, tip = (await git("rev-parse", *(f"{names}/{name}" for name in wanted))).split()
    foreign = checkout.foreign and not pushed and bool(await git("rev-list", "-1", tip, f"^{base}"))
    return _Fetched(base, tip, pushed, foreign)


async def _set_up(
    tree: Worktree, argv: tuple[str, ...], env: dict[str, str], mask: Callable[[str], str]
) -> None:
    """What it leaves is no work of the agent's, and so is never committed."""
    given = environment.inherited(environment.SESSION) | env | {"PWD": str(tree.folder)}
    code, out, err = await captured(argv, tree.folder, given, most=1 << 16)
    if code:
        said = one_line(mask((err or out).decode(errors="replace"))[-300:], 300)
        raise BadInput(f"`setup` exited with {code}: {said}; mend the rule's `setup`")
    tree.save(clean=(await contents.snapshot(tree.git))[0])


async def _catch_up(tree: Worktree, fetched: _Fetched) -> None:
    """Changed files come along. Where they cannot, or a commit is not yet pushed, nothing moves."""
    state, git = tree.state, tree.git
    if (fetched.base, fetched.tip) == (state.base, state.tip):
        return tree.save(ready=True, safe=fetched.tip, behind=False, **fetched._asdict())
    if state.tip not in (state.safe, fetched.tip):
        return tree.save(behind=fetched.tip != state.safe)
    view = await contents.veiled(git, fetched.tip, fetched.base, state.steering)
    if state.ready and await tree.is_changed():
        await git("update-index", "-q", "--ignore-submodules", "--refresh")
        try:
            await git("read-tree", "-m", "-u", state.view, view)
        except BadInput:
            return tree.save(behind=True)
        clean = await contents.carried(git, state.view, view, state.clean)
    else:
        tree.save(ready=False)
        await git("read-tree", "--reset", "-u", view)
        clean = (await contents.snapshot(git))[0]
    moved = {"safe": fetched.tip, "view": view, "clean": clean, "shown": ""}
    return tree.save(ready=True, behind=False, **fetched._asdict(), **moved)
