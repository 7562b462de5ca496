"""A clock that stands still while the machine sleeps, as the monotonic one does on Linux and macOS."""

import ctypes
import sys

assert sys.platform == "win32"

from .calls import POINTER, checked, kernel32

_query = checked(kernel32.QueryUnbiasedInterruptTime, POINTER)


def seconds_awake() -> float:
    ticks = ctypes.c_uint64()
    _query(ctypes.byref(ticks))
    return ticks.value / 1e7
