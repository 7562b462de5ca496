"""Times of day and dates, from what was said of them."""

from datetime import date, datetime, time, timedelta
from itertools import pairwise

from autoloop_core.api import BadInput, Impossible

from .grammar import DAY, LAST, Declined, Facts, Words, only
from .values import Clock

MIDNIGHT = 24 * 60
DATE_FACTS = ("offset", "week", "weekdays", "year", "month", "monthdays")
# The hours of the 24-hour clock that each part of the day can mean. A night runs on past 24.
_HOURS = {
    "am": range(12),
    "pm": range(12, 24),
    "morning": range(12),
    "noon": range(11, 16),
    "night": range(17, 30),
}
_LEAP_YEAR = 2028


def minutes_of_day(facts: Facts, words: Words) -> list[int]:
    """The times said, in order. One in the small hours of a night is `MIDNIGHT` or more."""
    if "clocks" not in facts:
        raise Declined
    clocks: tuple[Clock, ...] = facts["clocks"]
    minutes: list[int] = []
    part = facts.get("part")
    for clock in clocks:
        if clock.hour > words.last_hour:
            raise _no_such_time(clock)
        part = clock.part or part
        if not (part or clock.exact) and clock.hour in words.doubtful_hours and "zone" not in facts:
            raise Declined
        minutes.append(minute_of_day(clock, None if clock.exact and not clock.part and minutes else part))
        if "part" in facts and minutes[-1] % MIDNIGHT // 60 not in [h % 24 for h in _HOURS[facts["part"]]]:
            raise Declined
        if facts.get("part") == "night" and minutes[-1] < 6 * 60:
            minutes[-1] += MIDNIGHT  # "Tonight at 1am" is tomorrow.
    if len(clocks) > 1 and not all(clock.part or clock.exact for clock in clocks):
        _check_shared_part(clocks, minutes)
    return sorted(set(minutes))


def _check_shared_part(clocks: tuple[Clock, ...], minutes: list[int]) -> None:
    """Neither "9am and 3" nor "8 and 10pm" says which half of the day the bare hour is in."""
    if any(later <= earlier for earlier, later in pairwise(minutes)):
        raise Declined
    first, last = clocks[0], clocks[-1]
    if not (first.part or first.exact) and last.part in ("pm", "night") and first.hour < last.hour < 12:
        raise Declined


def _no_such_time(clock: Clock) -> BadInput:
    return BadInput(f"{clock.hour}:{clock.minute:02} is not a time of day; give one from 0:00 to 23:59")


def minute_of_day(clock: Clock, part: str | None) -> int:
    if clock.minute > 59:
        raise _no_such_time(clock)
    readings = [clock.hour] if clock.hour > 12 else [clock.hour % 12 + half for half in (0, 12, 24)]
    if part == "morning" and clock.hour == 12:
        raise Declined
    hours = [hour for hour in readings if hour in _HOURS[part]] if part else [clock.hour]
    if not hours or clock.hour > 24 or hours[0] * 60 + clock.minute < 0:
        raise Declined
    return hours[0] * 60 + clock.minute


def check_date(month: int | None, monthdays: tuple[int, ...], year: int = _LEAP_YEAR) -> None:
    for day in monthdays:
        try:
            date(year, 1 if month is None else month, 1 if day == LAST else day)
        except ValueError:
            where = "any month" if month is None else f"month {month}"
            raise BadInput(f"there is no day {day} in {where}; give a date that exists") from None


def day_said(facts: Facts, today: date) -> date:
    """The one day that the facts name; with no year or week, the first from today."""
    said = facts.keys() & DATE_FACTS
    if said == {"offset"}:
        return today + timedelta(days=facts["offset"])
    if "monthdays" in said and not said & {"offset", "week"}:
        day = _calendar_day(facts, today)
        if facts.get("weekdays", (day.weekday(),)) != (day.weekday(),):
            raise BadInput(f"{day} is a {day:%A}; give the weekday or the date that is meant")
        return day
    if said - {"week"} != {"weekdays"} or len(facts["weekdays"]) > 1:
        raise Declined
    ahead: int = facts["weekdays"][0] - today.weekday()
    week = facts.get("week")
    if week is None:
        return today + timedelta(days=ahead % 7)
    # People differ on which week a Sunday is in, and on "next Friday" while this week's is to come.
    if today.weekday() == 6 or (week == "coming" and ahead > 0):
        raise Declined
    return today + timedelta(days=ahead, weeks=1 if week == "coming" else week)


def _calendar_day(facts: Facts, today: date) -> date:
    month, days = facts.get("month"), facts["monthdays"]
    check_date(month, days, facts.get("year", _LEAP_YEAR))
    if len(days) > 1 or days == (LAST,):
        raise Declined
    if "year" in facts:
        return date(facts["year"], month or 1, days[0])
    # A date just gone is more likely a slip than a wish to wait a year.
    first = today - timedelta(days=30 if month else 0)
    coming = (first + timedelta(days=n) for n in range(8 * 366))
    return next(day for day in coming if day.day == days[0] and month in (None, day.month))


def moment_said(facts: Facts, now: datetime, words: Words) -> datetime:
    """One time on the wall clock. Raises `BadInput` if it has passed."""
    only(facts, *DATE_FACTS, "clocks", "part", "delay")
    if "delay" in facts:
        only(facts, "delay", "clocks", "part")
        if facts["delay"] % DAY:
            raise Declined
        facts = facts | {"offset": facts["delay"] // DAY}
    dated = bool(facts.keys() & DATE_FACTS)
    day = day_said(facts, now.date()) if dated else now.date()
    if day < now.date():
        raise Impossible(f"{day} has passed; give a time in the future", "passed")
    minute, *others = minutes_of_day(facts, words)
    if others or (minute >= MIDNIGHT and (day != now.date() or now.hour < 6)):
        raise Declined
    wall = datetime.combine(day, time()) + timedelta(minutes=minute)
    if wall > now:
        return wall
    clock = facts["clocks"][0]
    if not (clock.part or clock.exact or "part" in facts) and wall + timedelta(hours=12) > now:
        raise Declined  # "At 9", said at ten in the morning, may mean tonight.
    if not dated:
        return wall + timedelta(days=1)
    if facts.keys() & DATE_FACTS == {"weekdays"}:
        raise Declined
    raise Impossible(f"{wall:%Y-%m-%d %H:%M} has passed; give a time after {now:%H:%M}", "passed")
