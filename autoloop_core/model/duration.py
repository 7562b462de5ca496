"""Durations as people write them."""

import re
from unicodedata import normalize

from .errors import BadInput

UNITS = {"w": 604800, "d": 86400, "h": 3600, "m": 60, "s": 1}
_TERM = r"([0-9]{1,9}(?:\.[0-9]{1,9})?) *([wdhms]) *"


def seconds(text: str) -> float:
    """The length of a duration such as "2h30m"."""
    written = normalize("NFKC", text).strip().lower()
    if not re.fullmatch(f"(?:{_TERM}){{1,{len(UNITS)}}}", written):
        raise BadInput(f"{text[:40]!r} is not a duration; write it like 2h30m, with units s, m, h, d or w")
    return sum(float(amount) * UNITS[unit] for amount, unit in re.findall(_TERM, written))
