"""Removes old run folders, the worktrees that no thread uses, and what those leave behind."""

import logging
from collections.abc import Iterator
from contextlib import contextmanager
from functools import partial
from pathlib import Path

import trio

from ..actions import keeping, worktrees
from ..host.context import Services
from ..model.errors import AutoloopError
from ..system.files import remove_tree
from ..work.worktree import stores
from ..work.worktree.tree import Worktree

PRUNE_SECONDS = 3600
# The work that waited for the daemon goes first.
_DELAY_SECONDS = 2
logger = logging.getLogger("autoloop")


async def prune(services: Services) -> None:
    while True:
        await trio.sleep(_DELAY_SECONDS)
        for folder in keeping.old_run_folders(services.writer.log, services.home):
            await trio.to_thread.run_sync(partial(remove_tree, folder, ignore_errors=True))
        for folder in worktrees.idle(services.writer.log, services.home):
            with _tried(folder):
                await _prune_worktree(services, folder)
        for store in list(services.home.trees.glob(".own/*.git")):
            with _tried(store):
                await stores.tidy(store, services.writer.log.clock())
        await trio.sleep(PRUNE_SECONDS)


async def _prune_worktree(services: Services, folder: Path) -> None:
    if state := Worktree.state_at(folder):
        await Worktree(folder, state).remove(
            lambda: folder in worktrees.idle(services.writer.log, services.home)
        )


@contextmanager
def _tried(folder: Path) -> Iterator[None]:
    try:
        with trio.move_on_after(PRUNE_SECONDS):
            yield
    except (AutoloopError, OSError) as error:
        logger.warning("%s is kept as it is: %s", folder, error)
