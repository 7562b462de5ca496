"""The wake-up, which carries no data and no authority: a byte in a named pipe, or on Windows an event."""

import os
import sys
from contextlib import suppress
from pathlib import Path

from .home import Home


def address(home: Home) -> Path:
    return home.data / "wake"


def wake(home: Home) -> bool:
    """Wake the daemon, and say whether there is one."""
    return _reach(home, b".")


def daemon_is_running(home: Home) -> bool:
    return _reach(home, b"")


if sys.platform == "win32":
    from .windows import events

    def _reach(home: Home, message: bytes) -> bool:
        return events.reach(address(home), ring=bool(message))

else:

    def listen(home: Home) -> int:
        """The end that the daemon reads. It is open for writing too, so that it never sees an end of file."""
        if not address(home).is_fifo():
            address(home).unlink(missing_ok=True)
            os.mkfifo(address(home), 0o600)
        return os.open(address(home), os.O_RDWR | os.O_NONBLOCK)

    def _reach(home: Home, message: bytes) -> bool:
        try:
            # A copy of the home may have made a plain file of it, which always opens.
            if not address(home).is_fifo():
                return False
            pipe = os.open(address(home), os.O_WRONLY | os.O_NONBLOCK)
        except OSError:
            return False
        # A full pipe holds wake-ups enough.
        with suppress(BlockingIOError, BrokenPipeError):
            os.write(pipe, message)
        os.close(pipe)
        return True
