"""A schedule in plain English."""

from datetime import datetime

from ..model.duration import UNITS, seconds
from ..model.schedule import (
    STEP_MINUTES,
    WEEKDAYS,
    Schedule,
    rule_minutes,
    rule_numbers,
    rule_parts,
    wall_time,
)

_UNIT_NAMES = {"w": "week", "d": "day", "h": "hour", "m": "minute", "s": "second"}
_PERIODS = {
    "MINUTELY": "minute",
    "HOURLY": "hour",
    "DAILY": "day",
    "WEEKLY": "week",
    "MONTHLY": "month",
    "YEARLY": "year",
}
_DAY_NAMES = ("Monday", "Tuesday", "Wednesday", "Thursday", "Friday", "Saturday", "Sunday")
_MOST_TIMES_LISTED = 6


def describe(schedule: Schedule) -> str:
    """Such as "every 2 hours 30 minutes (Asia/Tokyo), 3 times"."""
    clauses = [f"{_cadence(schedule)} ({schedule.zone})"]
    if schedule.until is not None:
        clauses.append(f"until {_stamp(wall_time(schedule.until, schedule.zone))}")
    if schedule.times is not None:
        bound = "" if schedule.until is None else "at most "
        clauses.append(bound + _counted(schedule.times, "time"))
    return ", ".join(clauses)


def _cadence(schedule: Schedule) -> str:
    form, _, value = schedule.spec.partition(" ")
    if form == "@every":
        return _every(_length(seconds(value)))
    if form == "@in":
        return f"once, on {_stamp(wall_time(schedule.start + seconds(value), schedule.zone))}"
    if form == "@at":
        written = datetime.fromisoformat(value)
        local = wall_time(written.timestamp(), schedule.zone) if written.tzinfo else written
        return f"once, on {_stamp(local)}"
    if form.startswith("RRULE:"):
        return _rule(schedule)
    from cronsim import CronSim

    sentence = CronSim(schedule.spec, datetime.min).explain()
    return sentence[0].lower() + sentence[1:]


def _rule(schedule: Schedule) -> str:
    parts = rule_parts(schedule)
    words = [_every(_counted(int(parts["INTERVAL"]), _PERIODS[parts["FREQ"]]))]
    if "BYDAY" in parts:
        words.append("on " + _listed([_weekday(item) for item in parts["BYDAY"].split(",")]))
    for name, phrase in (
        ("BYMONTHDAY", "on the {} day of the month"),
        ("BYYEARDAY", "on the {} day of the year"),
        ("BYWEEKNO", "in the {} week of the year"),
    ):
        if name in parts:
            words.append(phrase.format(_places(parts, name)))
    if months := rule_numbers(parts, "BYMONTH"):
        words.append("in " + _listed([f"{datetime.min.replace(month=month):%B}" for month in months]))
    if "BYSETPOS" in parts and parts["FREQ"] != "DAILY":
        words.append(f"(only the {_places(parts, 'BYSETPOS')} of them)")
    words.append(_times_of_day(parts))
    if "DTSTART" in schedule.spec:
        words.append(f"from {datetime.fromisoformat(parts['DTSTART']):%Y-%m-%d}")
    return " ".join(words)


def _times_of_day(parts: dict[str, str]) -> str:
    times = [f"{minute // 60:02}:{minute % 60:02}" for minute in rule_minutes(parts)]
    if len(times) <= _MOST_TIMES_LISTED:
        return "at " + _listed(times)
    span = f"between {times[0]} and {times[-1]}"
    return span if parts["FREQ"] in STEP_MINUTES else f"at {len(times)} times {span}"


def _weekday(item: str) -> str:
    place, name = item[:-2], _DAY_NAMES[WEEKDAYS.index(item[-2:])]
    return f"the {_ordinal(int(place))} {name}" if place else name


def _places(parts: dict[str, str], name: str) -> str:
    from_the_start_first = sorted(rule_numbers(parts, name), key=lambda place: place < 0)
    return _listed([_ordinal(place) for place in from_the_start_first])


def _ordinal(place: int) -> str:
    if place < 0:
        return "last" if place == -1 else f"{_ordinal(-place)} last"
    suffix = "th" if place % 100 in (11, 12, 13) else {1: "st", 2: "nd", 3: "rd"}.get(place % 10, "th")
    return f"{place}{suffix}"


def _length(total: float) -> str:
    terms = []
    for unit, size in UNITS.items():
        amount = total if unit == "s" else total // size
        # 45 days reads better than 6 weeks 3 days.
        if amount and (unit != "w" or total % size == 0):
            terms.append(_counted(amount, _UNIT_NAMES[unit]))
            total -= amount * size
    return " ".join(terms)


def _every(length: str) -> str:
    return "every " + (length.removeprefix("1 ") if length.count(" ") == 1 else length)


def _counted(amount: float, noun: str) -> str:
    return f"{amount:g} {noun}{'' if amount == 1 else 's'}"


def _listed(items: list[str]) -> str:
    return " and ".join(filter(None, [", ".join(items[:-1]), items[-1]]))


def _stamp(wall: datetime) -> str:
    return f"{wall:%a %Y-%m-%d at %H:%M}"
