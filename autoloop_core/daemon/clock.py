"""What the daemon does by the clock: it notices a saved config and a jump in time, ticks, and prunes."""

import logging
from contextlib import suppress
from functools import partial
from pathlib import Path

import trio

from ..actions import health, keeping, worktrees
from ..host.config import reload
from ..host.context import Services
from ..model.errors import AutoloopError, StorageTrouble
from ..store import configs
from ..system import installation
from ..system.files import remove_tree
from ..work.worktree.tree import Worktree
from .listener import Listener

GLANCE_SECONDS = 2
TICK_SECONDS = 30
PRUNE_SECONDS = 3600
JUMP_SECONDS = 30
logger = logging.getLogger("autoloop")


async def keep_time(
    services: Services, listener: Listener, task_status: trio.TaskStatus[None] = trio.TASK_STATUS_IGNORED
) -> None:
    with suppress(StorageTrouble):
        await services.writer.do(health.tick, listener.facts())
    task_status.started()
    async with trio.open_nursery() as nursery:
        nursery.start_soon(_prune, services)
        await _glance(services, listener)


async def _glance(services: Services, listener: Listener) -> None:
    writer, clock = services.writer, services.writer.log.clock
    content, ticked, told = None, trio.current_time(), listener.facts()
    compiled_with = installed = services.plugins.stamp
    touched: list[int] = []
    # trio's clock stands still during sleep and ignores the setting of the time, so the two drift apart.
    offset = clock() - trio.current_time()
    in_place = None
    while True:
        await trio.sleep(GLANCE_SECONDS)
        if in_place != (in_place := reload.edited_in_place(configs.current(writer.log))):
            content = None
        jump = clock() - trio.current_time() - offset
        offset += jump
        if abs(jump) > JUMP_SECONDS:
            await writer.insist(health.clock_jumped, jump)
        if abs(jump) > 1 or trio.current_time() - ticked >= TICK_SECONDS or told != listener.facts():
            ticked, told = trio.current_time(), listener.facts()
            await writer.insist(health.tick, told)
        settled = True
        if touched != (touched := installation.folder_times()) or installed != compiled_with:
            # pip takes a while, and removes before it installs, so its work counts once it has stood still.
            settled = installed == (installed := installation.stamp())
        if (latest := reload.read(services.home)) != content or (settled and installed != compiled_with):
            content, compiled_with = await _reload(services, latest), services.plugins.stamp


async def _reload(services: Services, content: bytes) -> bytes | None:
    """Give the content that was dealt with. A file still being written is left for the next glance."""
    home, writer = services.home, services.writer
    await trio.sleep(0.1)
    if reload.read(home) != content:
        return None
    before = configs.file_state(writer.log)
    if change := reload.pending_change(home, writer.log, content, services.plugins):
        await writer.insist(change)
    if (after := configs.file_state(writer.log)) != before:
        logger.info("%s", after.error or "the configuration is reloaded")
    # A plugin may have been replaced under an unchanged configuration.
    writer.bell.ring()
    return content


async def _prune(services: Services) -> None:
    while True:
        await trio.sleep(GLANCE_SECONDS)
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
