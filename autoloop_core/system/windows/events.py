"""Named events, which stand in for the wake-up's pipe and for SIGTERM. They last as long as the daemon.

Only this user may set them. Their names are random and kept in the home, so nobody can take them first.
"""

import os
import sys
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from pathlib import Path

assert sys.platform == "win32"

from .calls import NUMBER, POINTER, TEXT, checked, close_handle, declared, kernel32

WAKE, STOP = "wake", "stop"
_MAY_SET = 0x2

_create = checked(kernel32.CreateEventW, POINTER, NUMBER, NUMBER, TEXT, gives=POINTER)
_open = declared(kernel32.OpenEventW, NUMBER, NUMBER, TEXT, gives=POINTER)
_set = checked(kernel32.SetEvent, POINTER)


@contextmanager
def offered(address: Path) -> Iterator[tuple[int, int]]:
    """The handles of the wake-up and of the request to stop. Each resets when a wait for it ends."""
    from .access import private_attributes

    key = os.urandom(16).hex()
    with ExitStack() as stack, private_attributes() as attributes:
        wake, stop = (_create(attributes, False, False, _name(key, kind)) for kind in (WAKE, STOP))
        stack.callback(close_handle, wake)
        stack.callback(close_handle, stop)
        address.write_text(key, "ascii")
        yield wake, stop


def reach(address: Path, kind: str, ring: bool) -> bool:
    """Whether the event is there."""
    try:
        key = address.read_text("ascii")
    except (OSError, ValueError):
        return False
    if not (event := _open(_MAY_SET, False, _name(key, kind))):
        return False
    if ring:
        _set(event)
    close_handle(event)
    return True


def _name(key: str, kind: str) -> str:
    # A command that comes by SSH is in another session than the daemon.
    return f"Global\\autoloop-{key}-{kind}"
