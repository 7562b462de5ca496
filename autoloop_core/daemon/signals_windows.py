"""How the daemon is woken and stopped on Windows."""

import signal
import sys
from collections.abc import Callable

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


async def hear_wake_ups(home: Home, ring: Callable[[], None]) -> None:
    with events.offered(wake.address(home)) as event:
        while True:
            # The first ring covers a command that came while nothing was listening yet.
            ring()
            await trio.lowlevel.WaitForSingleObject(event)
            await trio.lowlevel.checkpoint()
