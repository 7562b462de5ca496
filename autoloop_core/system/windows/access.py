"""Access lists that admit this user and the system, and nobody else: what mode 700 is elsewhere."""

import ctypes
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from functools import cache
from pathlib import Path

assert sys.platform == "win32"

from .calls import NUMBER, POINTER, TEXT, advapi32, checked, close_handle, declared, kernel32

_THIS_PROCESS, _TOKEN_QUERY, _TOKEN_USER = -1, 0x8, 1
_FILE, _REVISION = 1, 1
_LIST, _NOT_INHERITED = 0x4, 0x80000000

_open_token = checked(advapi32.OpenProcessToken, POINTER, NUMBER, POINTER)
_read_token = checked(advapi32.GetTokenInformation, POINTER, NUMBER, POINTER, NUMBER, POINTER)
_sid_to_text = checked(advapi32.ConvertSidToStringSidW, POINTER, POINTER)
_from_text = checked(
    advapi32.ConvertStringSecurityDescriptorToSecurityDescriptorW, TEXT, NUMBER, POINTER, POINTER
)
_to_text = checked(
    advapi32.ConvertSecurityDescriptorToStringSecurityDescriptorW, POINTER, NUMBER, NUMBER, POINTER, POINTER
)
_list_in = checked(advapi32.GetSecurityDescriptorDacl, *[POINTER] * 4)
_get = declared(advapi32.GetNamedSecurityInfoW, TEXT, NUMBER, NUMBER, *[POINTER] * 5)
_set = declared(advapi32.SetNamedSecurityInfoW, TEXT, NUMBER, NUMBER, *[POINTER] * 4)
_free = declared(kernel32.LocalFree, POINTER, gives=POINTER)


class _Attributes(ctypes.Structure):
    _fields_ = (("size", NUMBER), ("descriptor", POINTER), ("inheritable", NUMBER))


def is_private(path: Path) -> bool:
    with _allocated() as found, _descriptor(_for_file(path)) as wanted:
        if error := _get(str(path), _FILE, _LIST, None, None, None, None, ctypes.byref(found)):
            raise _failure(error, path)
        return _entries(found) == _entries(wanted)


def make_private(path: Path) -> None:
    """What a folder already holds takes on its new list too."""
    entries, ignored = POINTER(), NUMBER()
    with _descriptor(_for_file(path)) as wanted:
        _list_in(wanted, ctypes.byref(ignored), ctypes.byref(entries), ctypes.byref(ignored))
        if error := _set(str(path), _FILE, _LIST | _NOT_INHERITED, None, None, entries, None):
            raise _failure(error, path)


@contextmanager
def private_attributes() -> Iterator[object]:
    """For a new kernel object. Its default list would shut out the user's other logins."""
    with _descriptor(f"D:P(A;;GA;;;{user()})") as descriptor:
        yield ctypes.byref(_Attributes(ctypes.sizeof(_Attributes), descriptor, False))


@cache
def user() -> str:
    """This user's security identifier."""
    token, found, size = POINTER(), (POINTER * 64)(), NUMBER()
    _open_token(_THIS_PROCESS, _TOKEN_QUERY, ctypes.byref(token))
    try:
        _read_token(token, _TOKEN_USER, found, ctypes.sizeof(found), ctypes.byref(size))
    finally:
        close_handle(token)
    with _allocated() as text:
        _sid_to_text(found[0], ctypes.byref(text))
        return ctypes.wstring_at(text)


def _for_file(path: Path) -> str:
    handed_down = "OICI" if path.is_dir() else ""
    return f"D:P(A;{handed_down};FA;;;SY)(A;{handed_down};FA;;;{user()})"


def _entries(descriptor: ctypes.c_void_p) -> set[str]:
    with _allocated() as text:
        _to_text(descriptor, _REVISION, _LIST, ctypes.byref(text), None)
        return set(ctypes.wstring_at(text).split("(")[1:])


@contextmanager
def _descriptor(text: str) -> Iterator[ctypes.c_void_p]:
    with _allocated() as descriptor:
        _from_text(text, _REVISION, ctypes.byref(descriptor), None)
        yield descriptor


@contextmanager
def _allocated() -> Iterator[ctypes.c_void_p]:
    """A place for a pointer to memory that Windows allocates and we must free."""
    pointer = POINTER()
    try:
        yield pointer
    finally:
        _free(pointer)


def _failure(code: int, path: Path) -> OSError:
    return OSError(None, f"cannot keep it from other users: {ctypes.FormatError(code)}", str(path), code)
