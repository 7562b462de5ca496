"""When a schedule fires.

Cron and RRULE both come down to a set of days and the minutes of each, so they share all that is here.
Slots lie strictly after `start`, and no search goes past `END_OF_TIME`.
"""

import math
from bisect import bisect_right
from collections.abc import Iterator
from datetime import date
from functools import lru_cache
from itertools import chain, count, islice, pairwise, takewhile

from ...model.duration import UNITS, seconds
from ...model.schedule import Schedule, wall_time
from .cron import Cron, read_cron
from .rrule import Recurrence, read_rule
from .zones import END_OF_TIME, YEARS, instant, instants, moment

# Whole weeks for any number of weekdays, and whole years for a monthly rule.
_SAMPLED_GAPS = 420


def next_after(schedule: Schedule, t: float) -> float | None:
    return next(iter(upcoming(schedule, t, 1)), None)


def upcoming(schedule: Schedule, t: float, n: int) -> list[float]:
    """Up to `n` slots, strictly after `t`."""
    end = _end(schedule)
    return list(takewhile(lambda slot: slot <= end, islice(_endless(schedule, t), n)))


def slots_between(schedule: Schedule, first: float, now: float) -> int:
    """How many slots lie from `first` to `now`, both included."""
    after, end = math.nextafter(first, -math.inf), min(now, _end(schedule))
    if step := _step(schedule):
        return max(0, _steps_taken(schedule, step, end) - _steps_taken(schedule, step, after))
    total = 0
    for batch in _batches(schedule, after):
        total += bisect_right(batch, end)
        if batch[-1] >= end:
            break
    return total


def is_once(schedule: Schedule) -> bool:
    return schedule.times == 1 or _single_slot(schedule) is not None


def shortest_gap(schedule: Schedule) -> float | None:
    """The least time from one slot to the next, DST aside; None where there is no second slot."""
    if len(upcoming(schedule, schedule.start, 2)) < 2:
        return None
    if step := _step(schedule):
        return step
    minutes, day_gaps = _sample(schedule)
    overnight = [days * 24 * 60 + minutes[0] - minutes[-1] for days in day_gaps]
    return 60.0 * min(overnight + [later - earlier for earlier, later in pairwise(minutes)])


def runs_per_day(schedule: Schedule) -> float:
    """The long-run average, whatever the end."""
    if is_once(schedule):
        return 0.0
    if step := _step(schedule):
        return UNITS["d"] / step
    minutes, day_gaps = _sample(schedule)
    return len(minutes) * len(day_gaps) / sum(day_gaps) if day_gaps else 0.0


def _step(schedule: Schedule) -> float | None:
    form, _, length = schedule.spec.partition(" ")
    return seconds(length) if form == "@every" else None


def _single_slot(schedule: Schedule) -> float | None:
    form, _, value = schedule.spec.partition(" ")
    if form == "@in":
        return schedule.start + seconds(value)
    return moment(value, schedule.zone) if form == "@at" else None


def _steps_taken(schedule: Schedule, step: float, t: float) -> int:
    # Compared with the slot as it is handed out, since division alone can round to the wrong side.
    nearest = round((t - schedule.start) / step)
    return max(0, nearest if schedule.start + nearest * step <= t else nearest - 1)


@lru_cache(maxsize=256)
def _end(schedule: Schedule) -> float:
    end = END_OF_TIME if schedule.until is None else schedule.until
    if schedule.times is None:
        return end
    return min(end, next(islice(_endless(schedule, schedule.start), schedule.times - 1, None), end))


def _endless(schedule: Schedule, after: float) -> Iterator[float]:
    """The slots with no regard to `until` and `times`."""
    if step := _step(schedule):
        return (schedule.start + n * step for n in count(_steps_taken(schedule, step, after) + 1))
    return chain.from_iterable(_batches(schedule, after))


def _batches(schedule: Schedule, after: float) -> Iterator[list[float]]:
    """The slots of all but an interval, a day at a time."""
    after = min(max(after, schedule.start), END_OF_TIME)
    if (only := _single_slot(schedule)) is not None:
        if only > after:
            yield [only]
        return
    calendar = _calendar(schedule)
    if isinstance(calendar, Recurrence):
        after = max(after, instant(calendar.first, schedule.zone) - 1)
    for day in _days(calendar, wall_time(after, schedule.zone).date()):
        slots = instants(day, calendar.minutes, schedule.zone)
        if fresh := slots[bisect_right(slots, after) :]:
            yield fresh
            after = fresh[-1]  # A gap that ends at midnight gives two days the same slot.


def _calendar(schedule: Schedule) -> Cron | Recurrence:
    return read_rule(schedule) if schedule.spec.startswith("RRULE:") else read_cron(schedule.spec)


def _days(calendar: Cron | Recurrence, since: date) -> Iterator[date]:
    return takewhile(lambda day: day.year <= YEARS[-1], calendar.days(since))


def _sample(schedule: Schedule) -> tuple[tuple[int, ...], tuple[int, ...]]:
    calendar = _calendar(schedule)
    return calendar.minutes, _day_gaps(calendar, wall_time(schedule.start, schedule.zone).date())


@lru_cache(maxsize=64)
def _day_gaps(calendar: Cron | Recurrence, since: date) -> tuple[int, ...]:
    pairs = islice(pairwise(_days(calendar, since)), _SAMPLED_GAPS)
    return tuple((later - earlier).days for earlier, later in pairs)
