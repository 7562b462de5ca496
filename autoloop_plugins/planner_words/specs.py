"""From facts about timing to a schedule's spec. Each branch declines any fact that it would not use."""

from collections.abc import Iterable
from datetime import date, datetime, time, timedelta

from autoloop_core.api import BadInput

from .dates import DATE_FACTS, MIDNIGHT, check_date, day_said, minute_of_day, minutes_of_day, moment_said
from .grammar import DAY, HOUR, LAST, MINUTE, TIMING, WEEK, Declined, Facts, Words, only
from .values import Clock

_RULE_DAYS = ("MO", "TU", "WE", "TH", "FR", "SA", "SU")
_AT_TIMES = ("clocks", "part", "repeats")


def recurs(facts: Facts) -> bool:
    return bool(facts.keys() & {"every", "months", "repeats", "nth"})


def once(facts: Facts, now: datetime, words: Words) -> str:
    if facts.keys() & TIMING == {"delay"}:
        return f"@in {duration(facts['delay'])}"
    return f"@at {moment_said(facts, now, words):%Y-%m-%dT%H:%M}"


def recurring(facts: Facts, now: datetime, words: Words) -> str:
    if facts.keys() & {*TIMING, "since"} == {"every"}:
        return f"@every {duration(facts['every'])}"
    if facts.get("every", DAY) % DAY:
        return _within_days(facts)
    check_date(facts.get("month"), facts.get("monthdays", ()))
    frequency, interval = _period(facts)
    minutes = minutes_of_day(facts, words)
    if minutes[-1] >= MIDNIGHT:
        # "Friday at midnight" is the start of Friday by custom, but "Friday night at 1" may be Saturday.
        if facts.keys() & {*DATE_FACTS, "since"} and ("part" in facts or not facts.get("midnight")):
            raise Declined
        minutes = sorted({minute % MIDNIGHT for minute in minutes})
    hours, past = sorted({minute // 60 for minute in minutes}), sorted({minute % 60 for minute in minutes})
    grid = [hour * 60 + minute for hour in hours for minute in past]
    if interval == 1 and grid == minutes and "since" not in facts:
        return f"{_listed(past)} {_listed(hours)} {_cron_days(facts)}"
    rule = f"{_rule_days(facts)};BYHOUR={_listed(hours)};BYMINUTE={_listed(past)}"
    if grid != minutes:
        if interval > 1 or "nth" in facts:
            raise Declined
        frequency = "DAILY"
        rule += f";BYSETPOS={_listed([grid.index(minute) + 1 for minute in minutes])}"
    if interval > 1 or "since" in facts:
        rule += f";DTSTART={_first_day(facts, minutes[-1], now):%Y%m%d}"
    return f"RRULE:FREQ={frequency};INTERVAL={interval}{rule}"


def end(facts: Facts, now: datetime, words: Words) -> str | None:
    """`now` has its zone here, since a span is elapsed time."""
    if "span" in facts:
        # A span too short for one round is the task's: "every hour for 5 minutes".
        if facts.keys() & {"until", "since"} or not facts.get("every", 0) <= facts["span"] <= 520 * WEEK:
            raise Declined
        return datetime.fromtimestamp(now.timestamp() + facts["span"], now.tzinfo).isoformat("T", "seconds")
    if "until" not in facts:
        return None
    said = facts["until"]
    if "clocks" not in said:
        only(said, *DATE_FACTS)
        return f"{day_said(said, now.date())}T23:59:59"
    if facts.get("every", DAY) >= DAY and not said.keys() & DATE_FACTS:
        raise Declined  # "Daily until 6pm" is a deadline or a window.
    if facts.keys() & {"weekdays", "window"} and not said.keys() & DATE_FACTS:
        raise Declined
    return moment_said(said, now.replace(tzinfo=None), words).isoformat()


def _period(facts: Facts) -> tuple[str, int]:
    every, months = facts.get("every"), facts.get("months")
    if "nth" in facts and months in (None, 1) and len(facts.get("weekdays", ())) == 1:
        only(facts, *_AT_TIMES, "months", "nth", "weekdays")
        if not set(facts["nth"]) <= {LAST, 1, 2, 3, 4, 5}:
            raise BadInput("a month has at most five of each weekday; give the first to fifth, or the last")
        return "MONTHLY", 1
    if months == 1 and "monthdays" in facts:
        only(facts, *_AT_TIMES, "months", "monthdays")
        return "MONTHLY", 1
    if (
        (months == 12 or "repeats" in facts)
        and months in (None, 12)
        and {"month", "monthdays"} <= facts.keys()
    ):
        only(facts, *_AT_TIMES, "months", "month", "monthdays")
        return "YEARLY", 1
    only(facts, *_AT_TIMES, "every", "weekdays")
    if "weekdays" not in facts and every and every % WEEK:
        return "DAILY", every // DAY
    if "weekdays" in facts and every and every % WEEK == 0:
        return "WEEKLY", every // WEEK
    if "weekdays" in facts and every in (None, DAY) and "repeats" in facts:
        return "WEEKLY", 1
    raise Declined


def _first_day(facts: Facts, last_minute: int, now: datetime) -> date:
    """The day of the first run, from which an interval of days or weeks is counted."""
    if "since" in facts:
        only(facts["since"], *DATE_FACTS)
        day = day_said(facts["since"], now.date())
    else:
        day = now.date() + timedelta(days=now.time() >= time(*divmod(last_minute, 60)))
    if "nth" in facts or "weekdays" not in facts:
        return day
    return day + timedelta(days=min((weekday - day.weekday()) % 7 for weekday in facts["weekdays"]))


def _within_days(facts: Facts) -> str:
    """An interval shorter than a day, held to some minutes, hours or weekdays."""
    only(facts, "every", "past", "window", "weekdays", "repeats")
    every = facts["every"]
    if "since" in facts or ("weekdays" in facts and "repeats" not in facts):
        raise Declined
    first, last = _window(facts["window"]) if "window" in facts else (0, 24)
    if every % HOUR == 0 and ("window" in facts or DAY % every == 0):
        if max(facts.get("past", [0])) > 59:
            raise BadInput("an hour has no such minute; give one from 0 to 59")
        minutes = _listed(facts.get("past", [0]))
        last = min(23, last if minutes == "0" else last - 1)
        step = f"/{every // HOUR}" if every > HOUR else ""
    elif every % MINUTE == 0 and HOUR % every == 0 and "past" not in facts:
        minutes, last, step = f"*/{every // MINUTE}", last - 1, ""
    else:
        raise Declined
    hours = "*" if (first, last) == (0, 23) else f"{first}-{last}"
    return f"{minutes} {hours}{step} {_cron_days(facts)}"


def _window(clocks: tuple[Clock, ...]) -> tuple[int, int]:
    if len(clocks) != 2 or any(clock.minute for clock in clocks):
        raise Declined
    first, last = (minute_of_day(clock, clock.part) // 60 for clock in clocks)
    opening, closing = clocks
    if last <= first and not (closing.part or closing.exact):
        last += 12  # "9 to 5"
    unsure = not (opening.part or opening.exact) and (first < 7 or last - first > 12) and not closing.exact
    if unsure or not first < last <= 24:
        raise Declined
    return first, last


def _cron_days(facts: Facts) -> str:
    weekdays = sorted((weekday + 1) % 7 for weekday in facts.get("weekdays", ()))
    places = ["L" if place == LAST else f"#{place}" for place in facts.get("nth", ())] or [""]
    monthdays = ["L" if day == LAST else day for day in facts.get("monthdays", ())]
    numbered = [f"{weekday}{place}" for weekday in weekdays for place in places]
    return f"{_listed(monthdays) or '*'} {facts.get('month', '*')} {_listed(numbered) or '*'}"


def _rule_days(facts: Facts) -> str:
    places = facts.get("nth", [""])
    parts = {
        "BYMONTH": [facts["month"]] if "month" in facts else [],
        "BYMONTHDAY": facts.get("monthdays"),
        "BYDAY": [f"{place}{_RULE_DAYS[day]}" for day in facts.get("weekdays", ()) for place in places],
    }
    return "".join(f";{name}={_listed(items)}" for name, items in parts.items() if items)


def duration(seconds: int) -> str:
    text = ""
    for unit, size in (("d", DAY), ("h", HOUR), ("m", MINUTE), ("s", 1)):
        amount, seconds = divmod(seconds, size)
        text += f"{amount}{unit}" if amount else ""
    return text


def _listed(items: Iterable[object]) -> str:
    return ",".join(map(str, items))
