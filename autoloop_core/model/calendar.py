"""Days and months in the person's zone."""

from datetime import datetime, timedelta
from unicodedata import normalize
from zoneinfo import ZoneInfo

from .duration import seconds
from .errors import BadInput

LAST_YEAR = 2200


def local(moment: float, zone: str) -> datetime:
    return datetime.fromtimestamp(moment, ZoneInfo(zone))


def stamp(moment: float, zone: str) -> str:
    return local(moment, zone).isoformat(timespec="seconds")


def day_of(moment: float, zone: str) -> str:
    return local(moment, zone).date().isoformat()


def month_of(day: str) -> str:
    return day[:7]


def day_end(moment: float, zone: str) -> float:
    return _midnight(local(moment, zone) + timedelta(days=1))


def month_end(moment: float, zone: str) -> float:
    return _midnight((local(moment, zone).replace(day=28) + timedelta(days=4)).replace(day=1))


def _midnight(moment: datetime) -> float:
    return moment.replace(hour=0, minute=0, second=0, microsecond=0).timestamp()


def moment_after(text: str, now: float, zone: str) -> float:
    """Read a duration from now, or an ISO time. One with no offset is in the zone."""
    written = normalize("NFKC", text).strip().upper()
    try:
        if written[-1:] in "SMHDW":
            moment = local(now + seconds(written), zone)
        else:
            moment = datetime.fromisoformat(written)
        if moment.year <= LAST_YEAR:
            return moment.replace(tzinfo=moment.tzinfo or ZoneInfo(zone)).timestamp()
    except (ValueError, OverflowError, BadInput):
        pass
    raise BadInput(f"{text[:40]!r} is no time that can be kept; write it like 2h30m or 2027-03-12T09:00")
