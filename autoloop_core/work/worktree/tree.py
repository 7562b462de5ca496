"""One worktree: what the daemon knows of it, and committing, pushing and removing it."""

import json
import os
import shutil
from collections.abc import Callable
from functools import partial
from pathlib import Path
from tempfile import mkdtemp
from typing import Any, NamedTuple, Self

import trio
from pydantic import TypeAdapter

from ...api import Checkout
from ...model import codec
from ...model.errors import BadInput
from ...system.files import move, remove_tree
from . import contents
from .git import Git, file_system, lay_out
from .own_commits import holds_more_than


class State(NamedTuple):
    store: str
    branch: str
    author: tuple[str, str]  # name and address
    steering: tuple[str, ...]
    ready: bool = False  # until then the folder holds nothing of an agent's
    base: str = ""
    tip: str = ""
    safe: str = ""  # the latest commit that is also kept elsewhere
    view: str = ""  # the tip's tree, with the base's steering files
    clean: str = ""  # the tree of the files while they hold no work: the view, and what `setup` left
    shown: str = ""  # the tip that the agent's `.git` was made for
    own: bool = False  # whether the tip is on the thread's branch
    foreign: bool = False  # the tip has commits from outside the repository
    behind: bool = False  # newer commits could not be brought in without losing work
    lent: tuple[str, ...] = ()  # the commits that the agent's `.git` was made with

    @property
    def objects(self) -> set[str]:
        """All that the store must keep for it."""
        return {self.base, self.tip, self.safe, self.view, self.clean, *self.lent} - {""}


class Worktree:
    """The daemon's files lie in `.own`, beside the worktrees and hidden from agents like the rest of home."""

    def __init__(self, folder: Path, state: State) -> None:
        self.folder, self.state = folder, state
        self.git = Git(folder.parent / ".own" / state.store, folder, _own(folder, "index"))

    @classmethod
    def ready_at(cls, folder: Path) -> Self | None:
        state = cls.state_at(folder)
        return cls(folder, state) if state and state.ready and folder.is_dir() else None

    @classmethod
    def at(cls, folder: Path) -> Self:
        if tree := cls.ready_at(folder):
            return tree
        raise BadInput(f"the worktree {folder} is gone; run it again with `autoloop retry`")

    @staticmethod
    def state_at(folder: Path) -> State | None:
        path = _own(folder, "json")
        try:
            return TypeAdapter(State).validate_python(json.loads(path.read_bytes()))
        except FileNotFoundError:
            return None
        except (ValueError, RecursionError):
            raise BadInput(f"{path} is damaged; save what you need from {folder}, and remove both") from None

    def save(self, **changes: Any) -> None:
        self.state, path = self.state._replace(**changes), _own(self.folder, "partial")
        with path.open("w", encoding="utf-8") as file:
            file.write(codec.dump(self.state))
            file.flush()
            os.fsync(file.fileno())
        move(path, _own(self.folder, "json"))

    @property
    def objects(self) -> Path:
        return self.git.store / "objects"

    @property
    def fetched_refs(self) -> str:
        return f"refs/fetched/{self.folder.name.rpartition('-')[2]}"

    async def holds_work(self) -> bool:
        return self.state.tip != self.state.safe or await self.is_changed()

    async def is_changed(self) -> bool:
        return await contents.snapshot(self.git) != (self.state.clean, True)

    async def show(self) -> None:
        """Give the agent a `.git` for the tip. The last one is replaced whole: it may be full of links."""
        state, own = self.state, self.folder / ".git"
        if state.shown == state.tip and (own / "HEAD").is_file():
            return
        head = state.tip
        if state.view != await self.git("rev-parse", f"{head}^{{tree}}"):
            head = await self._commit(state.view, "Use the base's agent settings and instructions")
        await self.retire_git()
        core = {"logAllRefUpdates": "true"} | file_system(self.git.store)
        files = {
            "HEAD": f"ref: refs/heads/{state.branch}",
            f"refs/heads/{state.branch}": head,
            "refs/heads/base": state.base,
            "objects/info/alternates": Path(os.path.relpath(self.objects, own / "objects")).as_posix(),
            "config": "\n\t".join(["[core]", *(f"{key} = {value}" for key, value in core.items())]),
        }
        lay_out(own, files)
        shutil.copy2(self.git.index_file, own / "index")
        if (self.git.store / "shallow").exists():
            shutil.copy(self.git.store / "shallow", own)
        self.save(shown=state.tip, lent=(head, state.base))

    async def has_own_commits(self) -> bool:
        """Whether the agent's `.git` has work, other than commits whose files were pushed as they stood."""
        state, own = self.state, self.folder / ".git"
        if not (own / "logs").exists():
            return False
        pushed = await self.git("log", "--format=%T", f"{state.base}..{state.safe}") if state.safe else ""
        return await trio.to_thread.run_sync(holds_more_than, own, set(pushed.split()))

    async def retire_git(self) -> None:
        self._take_git_out(await self.has_own_commits())

    def _take_git_out(self, keep: bool) -> None:
        own, kept = self.folder / ".git", self.folder.parent / ".kept"
        if own.is_symlink() or own.is_file():
            own.unlink()
        elif keep:
            kept.mkdir(exist_ok=True)
            aside = Path(mkdtemp(prefix=f"{self.folder.name}.{self.git.store.stem}.", dir=kept))
            # At the same depth, so that it still finds the store's objects.
            aside.rmdir()
            move(own, aside)
        elif own.exists():
            remove_tree(own)

    async def commit(self, title: str, body: str) -> str:
        """Put the changed files on the tip, as one commit, and give the tip."""
        if self.state.foreign:
            # On a branch of the repository, a stranger's CI scripts would run with its secrets.
            raise BadInput(
                f"commits from outside the repository are never pushed; the work is in {self.folder}"
            )
        state, git = self.state, self.git
        files, _ = await contents.snapshot(git)
        if files != state.clean:
            tree = await contents.carried(git, state.clean, files, state.tip)
            tip = await self._commit(tree, f"{title}\n\n{body}".replace("\0", "").strip())
            view = await contents.veiled(git, tip, state.base, state.steering)
            await git("read-tree", "--reset", view)
            self.save(tip=tip, view=view, clean=files, own=True)
        if not self.state.own:
            raise BadInput("no file was changed, so there is nothing to propose")
        return self.state.tip

    async def _commit(self, tree: str, message: str) -> str:
        name, address = self.state.author
        who = {f"GIT_{role}_NAME": name for role in ("AUTHOR", "COMMITTER")}
        who |= {f"GIT_{role}_EMAIL": address for role in ("AUTHOR", "COMMITTER")}
        return await self.git("commit-tree", "-p", self.state.tip, tree, stdin=message + "\n", env=who)

    async def push(self, checkout: Checkout) -> str:
        """To the thread's own branch alone, and never by force."""
        tip, branch = self.state.tip, self.state.branch
        if branch in (checkout.default, checkout.base):
            raise BadInput(f"{branch} is the default or the base branch, and is never pushed to")
        if tip != self.state.safe:
            try:
                await self.git.remote(checkout, "push", f"{tip}:refs/heads/{branch}")
            except BadInput as error:
                way_out = f"The work is kept in {self.folder}; remove that folder to start from the branch"
                raise BadInput(f"{error}. {way_out}") from None
            self.save(safe=tip)
        return tip

    async def remove(self, still_idle: Callable[[], bool]) -> None:
        """Unless it holds work. The folder goes in one step, so a run that starts never meets half of it."""
        if self.state.ready and await self.holds_work():
            return
        keep = await self.has_own_commits()
        if not still_idle():
            return
        self._take_git_out(keep)
        doomed = Path(mkdtemp(dir=self.git.store))
        move(self.folder, doomed / "tree")
        self.forget()
        await trio.to_thread.run_sync(partial(remove_tree, doomed, ignore_errors=True))

    def forget(self) -> None:
        for suffix in ("partial", "index", "json"):
            _own(self.folder, suffix).unlink(missing_ok=True)


def _own(folder: Path, suffix: str) -> Path:
    return folder.parent / ".own" / f"{folder.name}.{suffix}"
