"""What a correction leaves standing of the previous timing."""

import re
from datetime import datetime

from autoloop_core.api import Proposal

from .dates import DATE_FACTS
from .grammar import DAY, HOUR, LAST, MINUTE, TIMING, Declined, Facts
from .specs import recurs
from .values import Clock

_NUMBERS = r"\d{1,2}(?:,\d{1,2})*"
_CRON = re.compile(
    rf"({_NUMBERS}) ({_NUMBERS}) (\*|L|{_NUMBERS}) (\*|\d\d?) (\*|[0-7](?:[,-][0-7])*)(L|#[1-5])?", re.ASCII
)


def merged(said: Facts, previous: Proposal) -> Facts:
    """New times keep the old days and new days keep the old times; a whole cadence replaces both."""
    names = said.keys() & TIMING
    if "delay" in names or (recurs(said) and "clocks" in names):
        return said
    before = recall(previous.schedule)
    if names <= {"clocks", "part"} and "clocks" in names:
        check_half_of_day(said, before)
        if "unread" in before or not before.keys() & {*DATE_FACTS, "every"}:
            raise Declined
        return before | said
    if previous.kind == "fixed" and not recurs(said):
        if names - {"clocks", "part"} != {"weekdays"}:
            raise Declined  # One date may be meant as a start or as the only run.
        said = said | {"repeats": True}
    if said.get("every", DAY) % DAY:
        if before.keys() & {"weekdays", "unread"} and "weekdays" not in names:
            raise Declined  # The old days or hours may or may not still hold.
        return said
    if "clocks" in said:
        return said
    if "unread" in before:
        raise Declined
    if "clocks" in before:
        return said | {"clocks": before["clocks"]}
    return said if names & {"every", "months"} else before | said


def check_half_of_day(said: Facts, before: Facts) -> None:
    """After 9pm, "at 10 instead" could be either ten."""
    bare = "part" not in said and any(not (c.part or c.exact or c.hour == 12) for c in said["clocks"])
    if bare and any(clock.hour > 12 for clock in before.get("clocks", ())):
        raise Declined


def recall(spec: str | None) -> Facts:
    """The facts of a plain spec. Any other is `unread`."""
    if spec is None or spec.startswith("@in "):
        return {}
    if match := re.fullmatch(r"@every (?:(\d+)d)?(?:(\d+)h)?(?:(\d+)m)?", spec):
        return {
            "every": sum(
                int(n or 0) * size for n, size in zip(match.groups(), (DAY, HOUR, MINUTE), strict=True)
            )
        }
    if re.fullmatch(r"@at \d{4}-\d\d-\d\dT\d\d:\d\d", spec):
        at = datetime.fromisoformat(spec.removeprefix("@at "))
        clocks = (Clock(at.hour, at.minute, None, exact=True),)
        return {"year": at.year, "month": at.month, "monthdays": (at.day,), "clocks": clocks}
    match = _CRON.fullmatch(spec)
    return _recall_cron(*match.groups()) if match else {"unread": True}


def _recall_cron(minutes: str, hours: str, days: str, month: str, weekdays: str, place: str | None) -> Facts:
    clocks = tuple(
        Clock(hour, minute, None, True) for hour in _numbers(hours) for minute in _numbers(minutes)
    )
    facts: Facts = {"clocks": clocks}
    if days != "*":
        facts |= {"monthdays": (LAST,) if days == "L" else _numbers(days), "months": 1}
    if month != "*":
        facts |= {"month": int(month), "months": 12}
    if weekdays != "*":
        facts |= {"weekdays": tuple(sorted({(day - 1) % 7 for day in _numbers(weekdays)})), "repeats": True}
    if place:
        facts["nth"] = (LAST if place == "L" else int(place[1]),)
    return facts if len(facts) > 1 else facts | {"every": DAY}


def _numbers(field: str) -> tuple[int, ...]:
    spans = [item.split("-") for item in field.split(",")]
    return tuple(n for span in spans for n in range(int(span[0]), int(span[-1]) + 1))
