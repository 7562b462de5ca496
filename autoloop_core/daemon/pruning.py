"""Removes old run folders, and the worktrees that no thread uses."""

import logging
from functools import partial
from pathlib import Path

import trio

from ..actions import keeping, worktrees
from ..host.context import Services
from ..model.errors import AutoloopError
from ..system.files import remove_tree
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
            await _prune_worktree(services, folder)
        await trio.sleep(PRUNE_SECONDS)


async def _prune_worktree(services: Services, folder: Path) -> None:
    try:
        with trio.move_on_after(PRUNE_SECONDS):
            if tree := Worktree.ready_at(folder):
                await tree.remove(lambda: folder in worktrees.idle(services.writer.log, services.home))
    except (AutoloopError, OSError) as error:
        logger.warning("the worktree %s is kept: %s", folder, error)
