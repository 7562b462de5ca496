"""Named tuples to JSON and back, guided by their annotations."""

import json
from collections.abc import Callable
from functools import cache
from types import NoneType, UnionType
from typing import Any, TypeVar, Union, get_args, get_origin

from .errors import Damaged

T = TypeVar("T")
_Reader = Callable[[Any], Any]
_encode = json.JSONEncoder(separators=(",", ":"), check_circular=False).encode


def plain(value: Any) -> Any:
    """Turn named tuples into dicts. Dicts and lists are taken to be plain already."""
    if not isinstance(value, tuple):
        return value
    if not hasattr(value, "_fields"):
        return list(map(plain, value))
    fields = {}
    for name, item in zip(value._fields, value):  # noqa: B905
        fields[name] = plain(item) if isinstance(item, tuple) else item
    return fields


def dump(value: Any) -> str:
    return _encode(plain(value))


def restore(kind: type[T], data: Any) -> T:
    """The reverse of `plain`."""
    reader = _reader(kind)  # type: ignore[arg-type]
    value: T = reader(data) if reader else data
    return value


def load(kind: type[T], text: str, what: str) -> T:
    try:
        return restore(kind, json.loads(text))
    except (ValueError, TypeError, AttributeError) as error:
        raise Damaged(f"{what} is damaged ({error}); run `autoloop verify`") from error


@cache
def _reader(kind: Any) -> _Reader | None:
    """How to restore a value of this type, or None where JSON gives it as it is."""
    origin, arguments = get_origin(kind), get_args(kind)
    if origin in (Union, UnionType):
        present = _reader(next(argument for argument in arguments if argument is not NoneType))
        return present and (lambda data: None if data is None else present(data))
    if origin is tuple:
        item = _reader(arguments[0])
        return (lambda data: tuple(map(item, data))) if item else tuple
    if not hasattr(kind, "_fields"):
        return None
    nested = {name: reader for name, hint in kind.__annotations__.items() if (reader := _reader(hint))}

    def read_fields(data: Any) -> Any:
        fields = {**data}
        for name, read in nested.items():
            if name in fields:
                fields[name] = read(fields[name])
        return kind(**fields)

    return read_fields
