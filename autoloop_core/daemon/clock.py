"""What the daemon does by the clock: it ticks, and notices a jump in time."""

from collections.abc import Callable
from contextlib import suppress

import trio

from ..actions import health
from ..host.context import Services
from ..model.errors import StorageTrouble
from .listener import Listener
from .reloading import Reloader

GLANCE_SECONDS = 3
TICK_SECONDS = 30
JUMP_SECONDS = 30


async def keep_time(
    services: Services,
    listener: Listener,
    at_each_glance: Callable[[], None],
    task_status: trio.TaskStatus[None] = trio.TASK_STATUS_IGNORED,
) -> None:
    with suppress(StorageTrouble):
        await services.writer.do(health.tick, listener.facts())
    task_status.started()
    writer, clock, reloader = services.writer, services.writer.log.clock, Reloader(services)
    ticked, told = trio.current_time(), listener.facts()
    # trio's clock stands still during sleep and ignores the setting of the time, so the two drift apart.
    offset = clock() - trio.current_time()
    while True:
        await trio.sleep(GLANCE_SECONDS)
        at_each_glance()
        jump = clock() - trio.current_time() - offset
        offset += jump
        if abs(jump) > JUMP_SECONDS:
            await writer.insist(health.clock_jumped, jump)
        if abs(jump) > 1 or trio.current_time() - ticked >= TICK_SECONDS or told != listener.facts():
            ticked, told = trio.current_time(), listener.facts()
            await writer.insist(health.tick, told)
        # It shares this timer, so that an idle daemon wakes once and not twice.
        await reloader.glance()
