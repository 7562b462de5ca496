"""How the daemon is woken and stopped on Windows."""

import signal
import sys
from collections.abc import AsyncIterator, Callable

import trio

from ..system import wake
from ..system.home import Home
from ..system.windows import clock, events, jobs

assert sys.platform == "win32"

STOP_SIGNALS = (signal.SIGTERM, signal.SIGINT, signal.SIGBREAK)


class _AwakeClock(trio.abc.Clock):
    """trio's own counts time asleep here, so a run would meet its timeout as the lid opens."""

    def start_clock(self) -> None:
        pass

    def current_time(self) -> float:
        return clock.seconds_awake()

    def deadline_to_sleep_time(self, deadline: float) -> float:
        return deadline - self.current_time()


def prepare() -> trio.abc.Clock | None:
    """Tie every child to the daemon's life, and give the daemon's clock."""
    jobs.Job().adopt_this_process()
    return _AwakeClock()


async def hear_until_stopped(home: Home, signals: AsyncIterator[int], ring: Callable[[], None]) -> None:
    with events.offered(wake.address(home)) as (woken, stopped):
        async with trio.open_nursery() as nursery:
            nursery.start_soon(_hear_wake_ups, woken, ring)
            nursery.start_soon(_hear_stop, stopped, nursery.cancel_scope)
            await anext(signals)
            nursery.cancel_scope.cancel()


async def _hear_wake_ups(event: int, ring: Callable[[], None]) -> None:
    while True:
        # The first ring covers a command that came while nothing was listening yet.
        ring()
        await trio.lowlevel.WaitForSingleObject(event)
        await trio.lowlevel.checkpoint()


async def _hear_stop(event: int, scope: trio.CancelScope) -> None:
    await trio.lowlevel.WaitForSingleObject(event)
    scope.cancel()
