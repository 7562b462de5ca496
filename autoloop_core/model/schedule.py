"""A schedule as it is stored, and the reading of its text that deciding and describing share."""

from datetime import datetime
from typing import NamedTuple

from .calendar import local

WEEKDAYS = ("MO", "TU", "WE", "TH", "FR", "SA", "SU")
STEP_MINUTES = {"MINUTELY": 1, "HOURLY": 60}


class Schedule(NamedTuple):
    """`start` is when it was made and anchors intervals. `until` is inclusive; `times` counts slots."""

    spec: str
    zone: str
    start: float
    until: float | None = None
    times: int | None = None


def wall_time(instant: float, zone: str) -> datetime:
    """What a clock in the zone shows at the instant."""
    return local(instant, zone).replace(tzinfo=None, fold=0)


def rule_parts(schedule: Schedule) -> dict[str, str]:
    """The parts of an RRULE, with those that it leaves to its start filled in."""
    parts = dict(part.split("=") for part in schedule.spec.removeprefix("RRULE:").split(";"))
    frequency = parts["FREQ"]
    if "DTSTART" in parts:
        first = datetime.fromisoformat(parts["DTSTART"])
    else:
        first = wall_time(schedule.start, schedule.zone)
    implied = {"DTSTART": f"{first:%Y%m%dT%H%M00}", "INTERVAL": "1"}
    if frequency != "MINUTELY":
        on_the_hour = "BYHOUR" in parts and "DTSTART" not in parts
        implied["BYMINUTE"] = "0" if on_the_hour else str(first.minute)
    if frequency not in STEP_MINUTES:
        implied["BYHOUR"] = str(first.hour)
    if parts.keys().isdisjoint({"BYDAY", "BYMONTHDAY", "BYYEARDAY", "BYWEEKNO"}):
        implied |= {
            "WEEKLY": {"BYDAY": WEEKDAYS[first.weekday()]},
            "MONTHLY": {"BYMONTHDAY": str(first.day)},
            "YEARLY": {"BYMONTHDAY": str(first.day), "BYMONTH": str(first.month)},
        }.get(frequency, {})
    return implied | parts


def rule_numbers(parts: dict[str, str], name: str) -> list[int]:
    return sorted({int(item) for item in parts[name].split(",")}) if name in parts else []


def rule_minutes(parts: dict[str, str]) -> list[int]:
    """The minutes of the day at which an RRULE fires, in order."""
    hours = rule_numbers(parts, "BYHOUR") or range(24)
    past_the_hour = rule_numbers(parts, "BYMINUTE") or range(60)
    minutes = [hour * 60 + minute for hour in hours for minute in past_the_hour]
    if unit := STEP_MINUTES.get(parts["FREQ"]):
        first = datetime.fromisoformat(parts["DTSTART"])
        phase = (first.hour * 60 + first.minute) // unit
        return [minute for minute in minutes if (minute // unit - phase) % int(parts["INTERVAL"]) == 0]
    if parts["FREQ"] == "DAILY" and (places := rule_numbers(parts, "BYSETPOS")):
        return [minute for i, minute in enumerate(minutes) if i + 1 in places or i - len(minutes) in places]
    return minutes
