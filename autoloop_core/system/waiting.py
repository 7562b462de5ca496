"""Waiting for another process, where no event loop runs."""

import time
from collections.abc import Callable


def within(seconds: float, condition: Callable[[], object], pause: float = 0.1) -> bool:
    """Whether the condition came to hold in time."""
    deadline = time.monotonic() + seconds
    while not (met := condition()) and time.monotonic() < deadline:
        time.sleep(pause)
    return bool(met)
