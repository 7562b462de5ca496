"""From what a person wrote to a schedule that is sure to fire."""

import re
import unicodedata

from ...model.duration import seconds
from ...model.errors import BadInput, Impossible
from ...model.schedule import Schedule, rule_parts, wall_time
from .rrule import CALENDAR_CYCLE_YEARS, read_rule, tidy_rule
from .slots import next_after, upcoming
from .zones import END_OF_TIME, YEARS, check_zone, moment

MAX_SPEC = 500
MAX_TIMES = 10_000
_NICKNAMES = {
    "@HOURLY": "0 * * * *",
    **dict.fromkeys(("@DAILY", "@MIDNIGHT"), "0 0 * * *"),
    "@WEEKLY": "0 0 * * 0",
    "@MONTHLY": "0 0 1 * *",
    **dict.fromkeys(("@YEARLY", "@ANNUALLY"), "0 0 1 1 *"),
}
_NEVER = f"never fires, or not within {CALENDAR_CYCLE_YEARS} years; check that its days exist and agree"


def make(spec: str, zone: str, now: float, until: str | None = None, times: int | None = None) -> Schedule:
    """Raises `BadInput` unless the schedule has a slot after `now`."""
    check_zone(zone)
    if not 0 <= now < END_OF_TIME:
        raise BadInput(f"the present time is out of range; use the years {YEARS[0]} to {YEARS[-1]}")
    if times is not None and not 1 <= times <= MAX_TIMES:
        raise BadInput(f"a schedule cannot run {times} times; give 1 to {MAX_TIMES}, or an end date")
    schedule = Schedule(tidy(spec), zone, now)
    ends = [] if until is None else [_end(until, zone)]
    counts = [] if times is None else [times]
    parts = _checked_rule(schedule) if schedule.spec.startswith("RRULE:") else {}
    first = _first_slot(schedule)
    if "UNTIL" in parts:
        ends.append(_end(parts["UNTIL"], zone))
    if "COUNT" in parts:
        counts.append(_count_left(schedule, parts))
    if ends and min(ends) < first:
        raise BadInput(
            f"the schedule ends before its first time, {wall_time(first, zone):%Y-%m-%d %H:%M}; "
            "give a later end"
        )
    return schedule._replace(until=min(ends, default=None), times=min(counts, default=None))


def tidy(spec: str) -> str:
    if len(spec) > MAX_SPEC:
        raise BadInput(f"the schedule is {len(spec)} characters long; keep it within {MAX_SPEC}")
    text = " ".join(unicodedata.normalize("NFKC", spec).upper().split())
    if not text.isprintable():
        raise BadInput(f"{text[:40]!r} has a character that cannot be shown; take it out")
    form, _, value = text.partition(" ")
    if form in ("@EVERY", "@IN"):
        if seconds(value.lower()) < 1:
            raise BadInput(f"{value.lower()!r} is too short to wait for; give at least 1s")
        return f"{form} {value.replace(' ', '')}".lower()
    if form == "@AT":
        return f"@at {value.replace(' ', 'T', 1)}"
    return tidy_rule(text) if "RRULE:" in text else _NICKNAMES.get(text, text)


def _checked_rule(schedule: Schedule) -> dict[str, str]:
    if not read_rule(schedule).matches_soon(wall_time(schedule.start, schedule.zone).date()):
        raise BadInput(f"{schedule.spec[:60]!r} {_NEVER}")
    return rule_parts(schedule)


def _first_slot(schedule: Schedule) -> float:
    first = next_after(schedule, schedule.start)
    if first is not None:
        return first
    if schedule.spec.startswith("@at"):
        now = wall_time(schedule.start, schedule.zone)
        raise Impossible(f"{schedule.spec[4:]} has passed; give a time after {now:%Y-%m-%d %H:%M}", "passed")
    if schedule.spec.startswith("@"):
        raise BadInput(f"{schedule.spec!r} would first fire after {YEARS[-1]}; give a shorter time")
    raise BadInput(f"{schedule.spec[:60]!r} {_NEVER}")


def _end(text: str, zone: str) -> float:
    """A date alone includes that day."""
    text = text.strip()
    return moment(f"{text}T23:59:59" if re.fullmatch(r"\d{4}-?\d\d-?\d\d", text) else text, zone)


def _count_left(schedule: Schedule, parts: dict[str, str]) -> int:
    """COUNT runs from DTSTART, so the slots before now are used up."""
    wanted = int(parts["COUNT"])
    if "DTSTART" not in schedule.spec:
        return wanted
    whole = schedule._replace(start=moment(parts["DTSTART"], schedule.zone) - 60)
    left = sum(slot > schedule.start for slot in upcoming(whole, whole.start, wanted))
    if not left:
        raise BadInput(f"all {wanted} times since DTSTART have passed; raise COUNT or move DTSTART")
    return left
