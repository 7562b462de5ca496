"""A named event, which stands in for the wake-up's pipe. It lasts as long as the daemon.

Only this user may set it. Its name is random and kept in the home, so nobody can take it first.
"""

import os
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

assert sys.platform == "win32"

from .calls import NUMBER, POINTER, TEXT, checked, close_handle, declared, kernel32

_MAY_SET = 0x2

_create = checked(kernel32.CreateEventW, POINTER, NUMBER, NUMBER, TEXT, gives=POINTER)
_open = declared(kernel32.OpenEventW, NUMBER, NUMBER, TEXT, gives=POINTER)
_set = checked(kernel32.SetEvent, POINTER)


@contextmanager
def offered(address: Path) -> Iterator[int]:
    """The event's handle. It resets when a wait for it ends."""
    from .access import private_attributes

    key = os.urandom(16).hex()
    with private_attributes() as attributes:
        event = _create(attributes, False, False, _name(key))
    try:
        address.write_text(key, "ascii")
        yield event
    finally:
        close_handle(event)


def reach(address: Path, ring: bool) -> bool:
    """Whether the event is there."""
    try:
        key = address.read_text("ascii")
    except (OSError, ValueError):
        return False
    if not (event := _open(_MAY_SET, False, _name(key))):
        return False
    if ring:
        _set(event)
    close_handle(event)
    return True


def _name(key: str) -> str:
    # A command that comes by SSH is in another session than the daemon.
    return f"Global\\autoloop-{key}"
