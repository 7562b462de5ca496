"""Takes amounts out of JSON that a program printed, which may have any shape."""

from functools import reduce
from typing import Any

from ..document import Doc

LARGEST_AMOUNT = 10**12


def amount(value: Any, *path: str) -> float | None:
    """A count, price or time, if it is believable. NaN fails the comparison too."""
    number = reduce(Doc.__getitem__, path, Doc(value)).value
    return number if type(number) in (int, float) and 0 < number <= LARGEST_AMOUNT else None


def tokens(value: Any, *path: str) -> int:
    return int(amount(value, *path) or 0)
