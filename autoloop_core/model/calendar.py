"""Days and months in the person's zone."""

from datetime import datetime, timedelta
from zoneinfo import ZoneInfo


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
