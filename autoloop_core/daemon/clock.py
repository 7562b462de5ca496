"""What the daemon does by the clock: it ticks, and notices a saved config and a jump in time."""

import logging
from contextlib import suppress

import trio

from ..actions import health
from ..host.config import reload
from ..host.context import Services
from ..model.errors import StorageTrouble
from ..store import configs
from ..system import installation
from .listener import Listener

GLANCE_SECONDS = 2
TICK_SECONDS = 30
JUMP_SECONDS = 30
logger = logging.getLogger("autoloop")


async def keep_time(
    services: Services, listener: Listener, task_status: trio.TaskStatus[None] = trio.TASK_STATUS_IGNORED
) -> None:
    with suppress(StorageTrouble):
        await services.writer.do(health.tick, listener.facts())
    task_status.started()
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
