"""How the daemon is woken and stopped on Linux and macOS."""

import os
import signal
import sys
from collections.abc import Callable
from contextlib import suppress

import trio

from ..system import wake
from ..system.home import Home

assert sys.platform != "win32"

STOP_SIGNALS = (signal.SIGTERM, signal.SIGINT, signal.SIGHUP)


def prepare() -> trio.abc.Clock | None:
    """Give the daemon's clock. trio's own serves here."""
    return None


async def hear_wake_ups(home: Home, ring: Callable[[], None]) -> None:
    pipe = wake.listen(home)
    try:
        while True:
            # The first ring covers a command that came while nothing was listening yet.
            ring()
            await trio.lowlevel.wait_readable(pipe)
            with suppress(BlockingIOError):
                os.read(pipe, 65536)
    finally:
        os.close(pipe)
