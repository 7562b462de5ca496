"""A schedule in plain words."""

from collections import defaultdict
from datetime import datetime
from itertools import pairwise
from typing import TYPE_CHECKING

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
from .catalogue import wording

if TYPE_CHECKING:
    from cronsim import CronSim

_UNIT_NAMES = {"w": "week", "d": "day", "h": "hour", "m": "minute", "s": "second"}
_PERIODS = {
    "MINUTELY": "minute",
    "HOURLY": "hour",
    "DAILY": "day",
    "WEEKLY": "week",
    "MONTHLY": "month",
    "YEARLY": "year",
}
_MOST_TIMES_LISTED = 6
_DAY_MINUTES = 1440


def describe(schedule: Schedule, language: str) -> str:
    """Such as "every 2 hours 30 minutes (Asia/Tokyo), 3 times"."""
    speaker = _Speaker(language)
    clauses = [speaker.say("zoned", cadence=_cadence(schedule, speaker), zone=schedule.zone)]
    if schedule.until is not None:
        clauses.append(speaker.say("until", moment=speaker.moment(wall_time(schedule.until, schedule.zone))))
    if schedule.times is not None:
        times = speaker.counted(schedule.times, "time")
        clauses.append(times if schedule.until is None else speaker.say("at_most", times=times))
    return speaker.words.PIECES["comma"].join(clauses)


class _Speaker:
    """The small phrases that a cadence is made of, in one language."""

    def __init__(self, language: str) -> None:
        self.words, self.english = wording(language), language == "en"

    def say(self, key: str, **values: object) -> str:
        return self.words.CADENCE[key].format_map(values)

    def sentence(self, **parts: str) -> str:
        return " ".join(self.words.CADENCE["rule"].format_map(defaultdict(str, parts)).split())

    def listed(self, key: str, items: list[str]) -> str:
        if not items:
            return ""
        all_but_last = self.say("list_comma").join(items[:-1])
        return self.say(key, list=self.say("list_and").join(filter(None, [all_but_last, items[-1]])))

    def moment(self, wall: datetime) -> str:
        weekday = self.words.SHORT_WEEKDAYS[wall.weekday()]
        return self.say("moment", weekday=weekday, date=f"{wall:%Y-%m-%d}", time=f"{wall:%H:%M}")

    def counted(self, amount: float, unit: str) -> str:
        return self.words.COUNTS[unit][amount != 1].format(n=f"{amount:g}")

    def every(self, terms: list[tuple[float, str]]) -> str:
        if len(terms) == 1 and terms[0][0] == 1:
            return self.words.EVERY[terms[0][1]]
        return self.say("every", length=self.say("between_units").join(self.counted(*term) for term in terms))

    def place(self, place: int, of: str = "", day: str = "") -> str:
        """A negative place counts from the end."""
        key = "nth" if place > 0 else "last" if place == -1 else "nth_last"
        return self.say(key + of, n=_ordinal(abs(place)) if self.english else abs(place), day=day)

    def places(self, key: str, places: list[int], of: str = "") -> str:
        from_the_start_first = sorted(places, key=lambda place: place < 0)
        return self.listed(key, [self.place(place, of) for place in from_the_start_first])

    def weekdays(self, days: list[tuple[int, int]]) -> str:
        """Each is a day, from Monday as 0, and its place in the month or 0."""
        named = [(self.words.WEEKDAYS[day], place) for day, place in days]
        return self.listed("weekdays", [self.place(at, "_weekday", day) if at else day for day, at in named])

    def months(self, months: list[int]) -> str:
        return self.listed("months", [self.words.MONTHS[month - 1] for month in months])


def _cadence(schedule: Schedule, speaker: _Speaker) -> str:
    form, _, value = schedule.spec.partition(" ")
    if form == "@every":
        return speaker.every(_terms(seconds(value)))
    if form == "@in":
        wall = wall_time(schedule.start + seconds(value), schedule.zone)
        return speaker.say("once", moment=speaker.moment(wall))
    if form == "@at":
        written = datetime.fromisoformat(value)
        wall = wall_time(written.timestamp(), schedule.zone) if written.tzinfo else written
        return speaker.say("once", moment=speaker.moment(wall))
    if form.startswith("RRULE:"):
        return _rule(schedule, speaker)
    from cronsim import CronSim

    cron = CronSim(schedule.spec, datetime.min)
    if speaker.english:
        sentence = cron.explain()
        return sentence[0].lower() + sentence[1:]
    days, times = _cron_days(cron, speaker), _cron_times(cron, speaker)
    if days is None or times is None:
        return speaker.say("cron", expression=schedule.spec)
    if not days and len(cron.hours) * len(cron.minutes) <= _MOST_TIMES_LISTED:
        days = {"every": speaker.words.EVERY["day"]}
    return speaker.sentence(**days, times=times)


def _rule(schedule: Schedule, speaker: _Speaker) -> str:
    parts = rule_parts(schedule)
    days = parts["BYDAY"].split(",") if "BYDAY" in parts else []
    start = speaker.say("start", date=f"{datetime.fromisoformat(parts['DTSTART']):%Y-%m-%d}")
    return speaker.sentence(
        every=speaker.every([(int(parts["INTERVAL"]), _PERIODS[parts["FREQ"]])]),
        weekdays=speaker.weekdays([(WEEKDAYS.index(day[-2:]), int(day[:-2] or 0)) for day in days]),
        monthdays=speaker.places("monthdays", rule_numbers(parts, "BYMONTHDAY"), "_day"),
        yeardays=speaker.places("yeardays", rule_numbers(parts, "BYYEARDAY")),
        weeks=speaker.places("weeks", rule_numbers(parts, "BYWEEKNO")),
        months=speaker.months(rule_numbers(parts, "BYMONTH")),
        only="" if parts["FREQ"] == "DAILY" else speaker.places("only", rule_numbers(parts, "BYSETPOS")),
        times=_rule_times(parts, speaker),
        start=start if "DTSTART" in schedule.spec else "",
    )


def _rule_times(parts: dict[str, str], speaker: _Speaker) -> str:
    times = list(map(_clock, rule_minutes(parts)))
    if len(times) <= _MOST_TIMES_LISTED:
        return speaker.listed("at", times)
    key = "between" if parts["FREQ"] in STEP_MINUTES else "many_between"
    return speaker.say(key, first=times[0], last=times[-1], count=len(times))


def _cron_days(cron: "CronSim", speaker: _Speaker) -> dict[str, str] | None:
    """Nothing for every day. None where both day fields count, which words would only blur."""
    # Cron counts from Sunday, as both 0 and 7.
    placed = [day if isinstance(day, tuple) else (day, 0) for day in cron.weekdays]
    weekdays = sorted({((day - 1) % 7, max(place, -1)) for day, place in placed})
    any_weekday, any_date = weekdays == [(day, 0) for day in range(7)], cron.days == set(range(1, 32))
    if not (any_weekday and any_date) and not (cron.day_and and (any_weekday or any_date)):
        return None
    parts, period = {}, None
    if not any_date:
        dates = [speaker.place(day, "_day") for day in sorted(cron.days) if day > 0]
        ends = {cron.LAST: "last_day", cron.LAST_WEEKDAY: "last_workday"}
        dates += [speaker.say(key) for day, key in ends.items() if day in cron.days]
        parts["monthdays"], period = speaker.listed("monthdays", dates), "month"
    elif weekdays == [(day, 0) for day in range(5)]:
        parts["weekdays"] = speaker.say("workdays")
    elif not any_weekday:
        parts["weekdays"] = speaker.weekdays(weekdays)
        period = "month" if any(place for _, place in weekdays) else "week"
    if len(cron.months) < 12:
        parts = (parts or {"weekdays": speaker.words.EVERY["day"]}) | {
            "months": speaker.months(sorted(cron.months))
        }
        period = "year"
    return parts | ({"every": speaker.words.EVERY[period]} if period else {})


def _cron_times(cron: "CronSim", speaker: _Speaker) -> str | None:
    """None for many times at uneven steps."""
    minutes = sorted(hour * 60 + minute for hour in cron.hours for minute in cron.minutes)
    if len(minutes) <= _MOST_TIMES_LISTED:
        return speaker.listed("at", list(map(_clock, minutes)))
    step, *others = {later - earlier for earlier, later in pairwise(minutes)}
    if others:
        return None
    every, all_day = speaker.every(_terms(step * 60)), step * len(minutes) == _DAY_MINUTES
    if all_day and step == 60:
        return speaker.say("hourly", minute=minutes[0])
    if all_day and minutes[0] == 0:
        return every
    return speaker.say("stepping", every=every, first=_clock(minutes[0]), last=_clock(minutes[-1]))


def _terms(total: float) -> list[tuple[float, str]]:
    terms = []
    for unit, size in UNITS.items():
        amount = total if unit == "s" else total // size
        # 45 days reads better than 6 weeks 3 days.
        if amount and (unit != "w" or total % size == 0):
            terms.append((amount, _UNIT_NAMES[unit]))
            total -= amount * size
    return terms


def _ordinal(place: int) -> str:
    suffix = "th" if place % 100 in (11, 12, 13) else {1: "st", 2: "nd", 3: "rd"}.get(place % 10, "th")
    return f"{place}{suffix}"


def _clock(minute: int) -> str:
    return f"{minute // 60:02}:{minute % 60:02}"
