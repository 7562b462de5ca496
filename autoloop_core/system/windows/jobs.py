"""Job Objects. A job holds a process and all its descendants, and ends them when its last handle closes.

Only this process has that handle, so its death, however it comes, is theirs too.
"""

import ctypes
import sys
from typing import Self

assert sys.platform == "win32"

from .calls import NUMBER, POINTER, TEXT, checked, close_handle, declared, kernel32, ntdll

SUSPENDED = 0x4
"""The creation flag of a process that `adopt` will take."""
_ACCOUNTING, _EXTENDED_LIMITS = 1, 9
# A crash must end the process, rather than wait behind a dialog that nobody sees.
_KILL_ON_CLOSE, _DIE_ON_UNHANDLED_EXCEPTION = 0x2000, 0x400
_TERMINATE_SET_QUOTA_AND_RESUME = 0x1 | 0x100 | 0x800
_THIS_PROCESS = -1

_create = checked(kernel32.CreateJobObjectW, POINTER, TEXT, gives=POINTER)
_configure = checked(kernel32.SetInformationJobObject, POINTER, NUMBER, POINTER, NUMBER)
_query = checked(kernel32.QueryInformationJobObject, POINTER, NUMBER, POINTER, NUMBER, POINTER)
_assign = checked(kernel32.AssignProcessToJobObject, POINTER, POINTER)
_terminate = checked(kernel32.TerminateJobObject, POINTER, NUMBER)
_open_process = checked(kernel32.OpenProcess, NUMBER, NUMBER, NUMBER, gives=POINTER)
# ResumeThread would need the thread's handle, which `subprocess` throws away.
_resume = declared(ntdll.NtResumeProcess, POINTER)


class _BasicLimits(ctypes.Structure):
    _fields_ = (
        ("times", ctypes.c_int64 * 2),
        ("flags", NUMBER),
        ("working_set", ctypes.c_size_t * 2),
        ("processes", NUMBER),
        ("affinity", ctypes.c_size_t),
        ("classes", NUMBER * 2),
    )


class _Limits(ctypes.Structure):
    _fields_ = (("basic", _BasicLimits), ("io", ctypes.c_uint64 * 6), ("memory", ctypes.c_size_t * 4))


class _Accounting(ctypes.Structure):
    _fields_ = (
        ("times", ctypes.c_int64 * 4),
        *((name, NUMBER) for name in ("faults", "total", "active", "terminated")),
    )


class Job:
    def __init__(self) -> None:
        self._handle = _create(None, None)
        limits = _Limits(_BasicLimits(flags=_KILL_ON_CLOSE | _DIE_ON_UNHANDLED_EXCEPTION))
        _configure(self._handle, _EXTENDED_LIMITS, ctypes.byref(limits), ctypes.sizeof(limits))

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        close_handle(self._handle)

    def adopt(self, pid: int) -> None:
        """Take in a suspended child and let it run, so that nothing which it starts is outside the job."""
        process = _open_process(_TERMINATE_SET_QUOTA_AND_RESUME, False, pid)
        try:
            _assign(self._handle, process)
            if status := _resume(process):
                raise OSError(f"the process could not be resumed (status {status:#x})")
        finally:
            close_handle(process)

    def adopt_this_process(self) -> None:
        """For good. It covers the moment between a child's creation and its adoption by a job of its own."""
        _assign(self._handle, _THIS_PROCESS)

    def end(self) -> None:
        _terminate(self._handle, 1)

    def is_empty(self) -> bool:
        counts = _Accounting()
        _query(self._handle, _ACCOUNTING, ctypes.byref(counts), ctypes.sizeof(counts), None)
        return not counts.active
