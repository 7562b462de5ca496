"""The daemon's lock, and the wake-up, which carries no data and no authority.

It is a byte in a named pipe, or on Windows a named event.
"""

import os
import sys
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

from ..model.errors import AutoloopError
from .home import Home


@contextmanager
def sole_owner(home: Home) -> Iterator[None]:
    """Hold the home's lock, which the system lets go of even after `kill -9`."""
    import filelock

    lock = filelock.FileLock(home.data / "daemon.lock")
    try:
        lock.acquire(blocking=False)
    except filelock.Timeout:
        raise AutoloopError(f"a daemon is already running for {home.data}; stop it first") from None
    try:
        yield
    finally:
        lock.release()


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
        with suppress(FileExistsError):
            os.mkfifo(address(home), 0o600)
        return os.open(address(home), os.O_RDWR | os.O_NONBLOCK)

    def _reach(home: Home, message: bytes) -> bool:
        try:
            pipe = os.open(address(home), os.O_WRONLY | os.O_NONBLOCK)
        except OSError:
            return False
        # A full pipe holds wake-ups enough.
        with suppress(BlockingIOError, BrokenPipeError):
            os.write(pipe, message)
        os.close(pipe)
        return True
