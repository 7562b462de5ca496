"""Takes values out of JSON that a program printed, which may have any shape."""

from typing import Any, TypeVar

Value = TypeVar("Value")
LARGEST_AMOUNT = 10**12


def pick(value: Any, kind: type[Value], *path: str) -> Value | None:
    """The value at `path` in parsed JSON, if it is there and of that very type."""
    for key in path:
        value = value.get(key) if isinstance(value, dict) else None
    return value if type(value) is kind else None


def amount(value: Any, *path: str) -> float | None:
    """A count, price or time, if it is believable. NaN fails the comparison too."""
    number = pick(value, float, *path) or pick(value, int, *path) or 0
    return number if 0 < number <= LARGEST_AMOUNT else None


def tokens(value: Any, *path: str) -> int:
    return int(amount(value, *path) or 0)
