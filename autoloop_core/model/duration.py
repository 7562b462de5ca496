"""Durations as people write them."""

import re
from unicodedata import normalize

from .errors import BadInput

UNITS = {"w": 604800, "d": 86400, "h": 3600, "m": 60, "s": 1}
_UNIT = "weeks?|days?|hours?|hrs?|min(?:ute)?s?|sec(?:ond)?s?|[wdhms]"
_TERM = rf"([0-9]{{1,9}}(?:\.[0-9]{{1,9}})?) *({_UNIT}) *"


def seconds(text: str) -> float:
    """The length of a duration such as "2h30m" or "1 hour"."""
    written = normalize("NFKC", text).strip().lower()
    if not re.fullmatch(f"(?:{_TERM}){{1,{len(UNITS)}}}", written):
        raise BadInput(f"{text[:40]!r} is not a duration; write it like 2h30m, with units s, m, h, d or w")
    return sum(float(amount) * UNITS[unit[0]] for amount, unit in re.findall(_TERM, written))
