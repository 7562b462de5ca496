"""A loop's timer: a slot that falls due, what a check finds, and a loop that has nothing booked."""

from typing import Any, NamedTuple

from ..model.card import Card
from ..model.config import Check
from ..model.duration import UNITS
from ..model.facts import CauseCleared, Decisions, LoopRemembered, LoopTimed, SlotsSkipped
from ..model.loop import Job, Loop, Observation, Timer
from ..model.run import Outcome
from . import schedule
from .rounds import past_its_end


class Firing(NamedTuple):
    """`round` is the data of the round's event, where one is to be queued."""

    decisions: Decisions
    round: dict[str, Any] | None = None


def first_timer(loop: Loop, now: float) -> Timer:
    """A loop with no schedule starts at once."""
    return Timer(next=schedule.next_after(loop.schedule, now) if loop.schedule else now)


def fire(job: Job, check: Check | None, busy: bool, paused: bool, now: float) -> Firing:
    """Slots missed in sleep fold into one round, and one that meets the last round is skipped."""
    loop, timer = job.loop, job.timer
    slot = timer.next if timer.next is not None and timer.next <= now else None
    extra = timer.extra if timer.extra is not None and timer.extra <= now else None
    following = schedule.next_after(loop.schedule, now) if loop.schedule else None
    after = Timer(
        next=timer.next if slot is None else following, extra=timer.extra if extra is None else None
    )
    timed = LoopTimed(loop.name, after)
    slots = (
        1 if slot is None or not loop.schedule else max(1, schedule.slots_between(loop.schedule, slot, now))
    )
    # A round that the person asked for is not checked first, and a last one is never skipped.
    checked = check is not None and extra is None
    skippable = extra is None and following is not None
    if skippable and (busy or job.memory.checking or (checked and paused)):
        return Firing([timed, SlotsSkipped(loop.name, slots)])
    due = {"slot": timer.due, "missed": slots - 1, "checking": checked}
    return Firing([timed, LoopRemembered(loop.name, due)], None if checked else {})


def after_check(job: Job, check: Check, found: Observation, notify: tuple[str, ...]) -> Firing:
    name, cause = job.loop.name, f"check:{job.loop.name}"
    if found.error is not None:
        remembered = LoopRemembered(name, {"checking": False, "checked": "could not check"})
        card = Card("could_not_check", {"rule": name, "error": found.error}, cause=cause, notify=notify)
        return Firing([remembered] if job.memory.checked == "could not check" else [remembered, card])
    if check.when is None:
        news = bool(found.seen)
    else:
        # A page is first seen as it is, while an address is taken to have been up.
        before = job.memory.seen or (found.seen if check.when == "changed" else "up")
        news = found.seen != before
    changes = {"checking": False, "seen": found.seen, "checked": "something new" if news else "nothing new"}
    return Firing(
        [LoopRemembered(name, changes), CauseCleared(cause)], {"check": found.data} if news else None
    )


def at_rest(job: Job, last: Outcome | None, notify: tuple[str, ...], now: float) -> Decisions:
    """A loop with nothing booked and nothing under way never stays "active"."""
    loop, name = job.loop, job.loop.name
    details = {"rule": name, "reason": job.memory.reason, "outcome": last}
    went_well = last in (None, "done", "nothing", "ask")
    if loop.kind in ("fixed", "once"):
        if loop.kind == "once" and last in ("failed", "unclear", "blocked"):
            return [LoopTimed(name, Timer("stopped"))]
        ended = [Card("loop_ended", details, notify=notify)] if loop.kind == "fixed" else []
        return [LoopTimed(name, Timer("finished")), *ended]
    if past_its_end(job, now):
        return [LoopTimed(name, Timer("finished")), Card("loop_ended", details, notify=notify)]
    if job.memory.reason is not None and loop.kind == "paced":
        return [LoopTimed(name, Timer("finished")), Card("loop_interrupted", details, notify=notify)]
    if loop.kind == "tracker" and (went_well or job.memory.reason is not None):
        return [LoopTimed(name, Timer("sleeping"))]
    topic = "loop_adrift" if went_well else "loop_stopped"
    return [LoopTimed(name, Timer("stopped")), Card(topic, details, cause=f"stopped:{name}", notify=notify)]


def set_back(job: Job, timed: float, now: float) -> Timer:
    """The clock has gone back since `timed`. A wait keeps its length, and a calendar's slot is not repeated.

    Only after a jump of over a day is the calendar started anew, since that clock was plainly wrong.
    """
    timer, timing = job.timer, job.loop.schedule
    if timer.next is None:
        return timer
    if timing is None or timing.spec.startswith(("@every", "@in")):
        return timer._replace(next=timer.next - (timed - now))
    return timer._replace(next=schedule.next_after(timing, now)) if timed - now > UNITS["d"] else timer
