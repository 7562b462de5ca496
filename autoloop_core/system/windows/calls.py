"""The Windows API, with types declared: left to guess, ctypes would cut a 64-bit handle in half."""

import ctypes
import sys
from collections.abc import Callable
from typing import Any

assert sys.platform == "win32"

kernel32 = ctypes.WinDLL("kernel32", use_last_error=True)
advapi32 = ctypes.WinDLL("advapi32", use_last_error=True)
ntdll = ctypes.WinDLL("ntdll")
POINTER, NUMBER, TEXT = ctypes.c_void_p, ctypes.c_uint32, ctypes.c_wchar_p


def declared(function: Any, *parameters: Any, gives: Any = NUMBER) -> Callable[..., int]:
    function.argtypes, function.restype = parameters, gives
    return function  # type: ignore[no-any-return]


def checked(function: Any, *parameters: Any, gives: Any = NUMBER) -> Callable[..., int]:
    """For the many functions that give zero on failure. It is raised as an OSError."""
    function.errcheck = _raise_on_zero
    return declared(function, *parameters, gives=gives)


def _raise_on_zero(result: int | None, *_: Any) -> int:
    if not result:
        raise ctypes.WinError(ctypes.get_last_error())
    return result


close_handle = checked(kernel32.CloseHandle, POINTER)
