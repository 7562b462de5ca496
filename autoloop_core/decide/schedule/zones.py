"""From a clock's reading to an instant. The one place that decides what DST does."""

import unicodedata
from bisect import bisect_left
from datetime import date, datetime, time, timedelta
from zoneinfo import ZoneInfo, ZoneInfoNotFoundError

from ...model.duration import UNITS, seconds
from ...model.errors import BadInput
from ...model.schedule import wall_time

YEARS = range(1970, 2200)
END_OF_TIME = 7258118400.0  # 2200-01-01T00:00Z


def check_zone(zone: str) -> None:
    try:
        ZoneInfo(zone)
    except (ZoneInfoNotFoundError, ValueError, OSError):
        raise BadInput(f"{zone[:40]!r} is not a time zone; use a name such as Asia/Tokyo or UTC") from None


def instant(wall: datetime, zone: str) -> float:
    """A repeated reading is its first occurrence, and a skipped one is the end of the gap."""
    by_old_offset = wall.replace(tzinfo=ZoneInfo(zone)).timestamp()
    by_new_offset = wall.replace(tzinfo=ZoneInfo(zone), fold=1).timestamp()
    if by_old_offset <= by_new_offset:
        return by_old_offset
    around_gap = range(int(by_new_offset), int(by_old_offset) + 1)
    return float(around_gap[bisect_left(around_gap, wall, key=lambda second: wall_time(second, zone))])


def instants(day: date, minutes: tuple[int, ...], zone: str) -> list[float]:
    """The distinct instants of some minutes of a day, in order."""
    midnight = datetime.combine(day, time())
    begins = instant(midnight, zone)
    if instant(midnight + timedelta(days=1), zone) == begins + UNITS["d"]:
        return [begins + minute * UNITS["m"] for minute in minutes]
    return sorted({instant(midnight + timedelta(minutes=minute), zone) for minute in minutes})


def moment_after(text: str, now: float, zone: str) -> float:
    """A duration from now, or a time. Either may have its schedule's `@in` or `@at` before it."""
    written = (
        unicodedata.normalize("NFKC", text).strip().lower().removeprefix("@in").removeprefix("@at").strip()
    )
    try:
        found = now + seconds(written) if "a" <= written[-1:] < "z" else moment(written, zone)
    except BadInput:
        raise BadInput(f"{text[:40]!r} is not a time; write it like 2h30m or 2027-03-12T09:00") from None
    if not now < found < END_OF_TIME:
        raise BadInput(f"{text[:40]!r} has passed, or is too far ahead; give a time still to come")
    return found


def moment(text: str, zone: str) -> float:
    """An ISO 8601 time. With no offset it is read in the zone."""
    check_zone(zone)
    try:
        written = datetime.fromisoformat(unicodedata.normalize("NFKC", text).strip().upper())
    except ValueError:
        raise BadInput(f"{text[:40]!r} is not a time that exists; write it like 2027-03-12T16:00") from None
    if written.year not in YEARS:
        raise BadInput(f"the year {written.year} is out of range; use {YEARS[0]} to {YEARS[-1]}")
    return written.timestamp() if written.tzinfo else instant(written, zone)
