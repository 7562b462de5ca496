"""RRULEs. dateutil only picks days, and always from a period near the day asked about."""

import re
from collections.abc import Iterator
from datetime import MAXYEAR, date, datetime, time, timedelta
from itertools import dropwhile
from typing import NamedTuple

from ...model.errors import BadInput
from ...model.schedule import STEP_MINUTES, WEEKDAYS, Schedule, rule_minutes, rule_parts

CALENDAR_CYCLE_YEARS = 28
_DAY_PARTS = ("BYDAY", "BYMONTH", "BYMONTHDAY", "BYYEARDAY", "BYWEEKNO", "WKST")
_WEEKDAY = f"(?:{'|'.join(WEEKDAYS)})"
_STAMP = "(?:19[7-9]|2[01][0-9])[0-9]{5}(?:T[0-9]{6}%s)?"
_FORMS = {
    "FREQ": ("MINUTELY|HOURLY|DAILY|WEEKLY|MONTHLY|YEARLY", "one of MINUTELY to YEARLY"),
    "INTERVAL": ("[1-9][0-9]{0,2}", "1 to 999"),
    "COUNT": ("[1-9][0-9]{0,3}", "1 to 9999"),
    "DTSTART": (_STAMP % "", "a local time such as 20270312T090000"),
    "UNTIL": (_STAMP % "Z?", "a time such as 20270312T090000"),
    "WKST": (_WEEKDAY, "a weekday such as MO"),
    "BYSECOND": ("00?", "0, or use @every"),
    # dateutil takes a mix of the two kinds to mean both at once.
    "BYDAY": (
        f"{_WEEKDAY}(?:,{_WEEKDAY})*|[+-]?[1-5]{_WEEKDAY}(?:,[+-]?[1-5]{_WEEKDAY})*",
        "either weekdays (MO,FR) or numbered ones (2TU,-1FR)",
    ),
}
_RANGES = {
    "BYMINUTE": (0, 59),
    "BYHOUR": (0, 23),
    "BYMONTH": (1, 12),
    "BYMONTHDAY": (-31, 31),
    "BYYEARDAY": (-366, 366),
    "BYWEEKNO": (-53, 53),
    "BYSETPOS": (-366, 366),
}


class Recurrence(NamedTuple):
    frequency: str
    interval: int
    filters: str
    first: datetime
    week_start: int
    minutes: tuple[int, ...]

    def days(self, since: date) -> Iterator[date]:
        since = max(since, self.first.date())
        return dropwhile(lambda day: day < since, self._days_from(self._period_start(since)))

    def matches_soon(self, since: date) -> bool:
        """dateutil gives up only in the year 9999, so ask about a like year shortly before that."""
        begins = self._period_start(max(since, self.first.date()))
        late_years = range(MAXYEAR - 2 * CALENDAR_CYCLE_YEARS, MAXYEAR - CALENDAR_CYCLE_YEARS)
        twin = next(year for year in late_years if _shape(year) == _shape(begins.year))
        return bool(self.minutes) and any(self._days_from(begins.replace(year=twin)))

    def _days_from(self, begins: date) -> Iterator[date]:
        from dateutil.rrule import rrulestr

        text = f"FREQ={self.frequency};INTERVAL={self.interval}{self.filters}"
        return map(datetime.date, rrulestr(text, dtstart=datetime.combine(begins, time())))

    def _period_start(self, day: date) -> date:
        """The first day of the latest period that the interval lands on, up to `day`."""
        origin = self.first.date()
        if self.frequency == "YEARLY":
            return date(day.year - (day.year - origin.year) % self.interval, 1, 1)
        if self.frequency == "MONTHLY":
            months = day.year * 12 + day.month - 1
            months -= (months - (origin.year * 12 + origin.month - 1)) % self.interval
            return date(months // 12, months % 12 + 1, 1)
        length = self.interval
        if self.frequency == "WEEKLY":
            origin -= timedelta(days=(origin.weekday() - self.week_start) % 7)
            length *= 7
        return day - timedelta(days=(day - origin).days % length)


def _shape(year: int) -> tuple[int, int]:
    return year % 4, date(year, 1, 1).weekday()


def tidy_rule(spec: str) -> str:
    """One line, with a leading `DTSTART:` moved in as a part. Refuses parts that are malformed."""
    start, _, rule = spec.replace(" ", "").partition("RRULE:")
    parts = [part for part in [*rule.split(";"), start.rstrip(";").replace(":", "=")] if part]
    names = [_check_part(part) for part in parts]
    if "FREQ" not in names or len(set(names)) < len(names):
        raise BadInput("an RRULE needs FREQ and each part once; write it like RRULE:FREQ=WEEKLY;BYDAY=FR")
    return "RRULE:" + ";".join(parts)


def _check_part(part: str) -> str:
    name, _, value = part.partition("=")
    if name in _FORMS:
        pattern, wanted = _FORMS[name]
        valid = bool(re.fullmatch(pattern, value))
    elif name in _RANGES:
        low, high = _RANGES[name]
        wanted = f"numbers from {low} to {high}" + (", but not 0" if low < 0 else "")
        valid = all(
            re.fullmatch("[+-]?[0-9]+", item) and low <= int(item) <= high and (int(item) or not low)
            for item in value.split(",")
        )
    else:
        raise BadInput(f"an RRULE has no part {name[:40]!r}; use {', '.join([*_FORMS, *_RANGES])}")
    if not valid:
        raise BadInput(f"{part[:40]!r} is not valid in an RRULE; give {wanted}")
    return name


def read_rule(schedule: Schedule) -> Recurrence:
    try:
        parts = rule_parts(schedule)
    except ValueError:
        raise BadInput("DTSTART is not a time that exists; write it like 20270312T090000") from None
    frequency, interval, minutes = parts["FREQ"], int(parts["INTERVAL"]), rule_minutes(parts)
    if re.search("[0-9]", parts.get("BYDAY", "")) and frequency not in ("MONTHLY", "YEARLY"):
        raise BadInput("a numbered BYDAY counts within a month or year; use FREQ=MONTHLY or YEARLY")
    filters = "".join(f";{name}={parts[name]}" for name in _DAY_PARTS if name in parts)
    if "BYSETPOS" in parts and frequency != "DAILY":
        if len(minutes) > 1 or frequency in STEP_MINUTES:
            raise BadInput("BYSETPOS picks either days or times; give one time of day, or use FREQ=DAILY")
        filters += f";BYSETPOS={parts['BYSETPOS']}"
    if frequency in STEP_MINUTES:
        if 24 * 60 % (interval * STEP_MINUTES[frequency]):
            raise BadInput(f"{frequency} with INTERVAL={interval} does not divide a day; use @every")
        frequency, interval = "DAILY", 1
    first = datetime.fromisoformat(parts["DTSTART"]).replace(second=0)
    week_start = WEEKDAYS.index(parts.get("WKST", "MO"))
    return Recurrence(frequency, interval, filters, first, week_start, tuple(minutes))
