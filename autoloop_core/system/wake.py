"""The daemon's lock, and the wake-up: a byte in a named pipe, which carries no data and no authority."""

import os
from collections.abc import Iterator
from contextlib import contextmanager, suppress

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


def listen(home: Home) -> int:
    """The end that the daemon reads. It is open for writing too, so that it never sees an end of file."""
    with suppress(FileExistsError):
        os.mkfifo(home.data / "wake", 0o600)
    return os.open(home.data / "wake", os.O_RDWR | os.O_NONBLOCK)


def wake(home: Home) -> bool:
    """Wake the daemon, and say whether there is one."""
    return _reach(home, b".")


def daemon_is_running(home: Home) -> bool:
    return _reach(home, b"")


def _reach(home: Home, message: bytes) -> bool:
    try:
        pipe = os.open(home.data / "wake", os.O_WRONLY | os.O_NONBLOCK)
    except OSError:
        return False
    # A full pipe holds wake-ups enough.
    with suppress(BlockingIOError, BrokenPipeError):
        os.write(pipe, message)
    os.close(pipe)
    return True
