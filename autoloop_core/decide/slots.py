"""A loop's timer: a slot that falls due, what a check finds, and a loop that has nothing booked."""

from typing import Any, NamedTuple

from ..model.card import Card
from ..model.config import Check, Config
from ..model.duration import UNITS
from ..model.errors import BadInput
from ..model.facts import CauseCleared, Decisions, LoopRemembered, LoopSet, LoopTimed, SlotsSkipped
from ..model.loop import Job, Loop, Observation, Timer
from ..model.run import Outcome
from ..model.schedule import Schedule
from . import schedule
from .loops import with_schedule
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
    result = "down" if found.seen == "down" else "something new" if news else "nothing new"
    changes = {"checking": False, "seen": found.seen, "checked": result}
    return Firing(
        [LoopRemembered(name, changes), CauseCleared(cause)], {"check": found.data} if news else None
    )


def at_rest(job: Job, last: Outcome | None, notify: tuple[str, ...], now: float) -> Decisions:
    """A loop with nothing booked and nothing under way never stays "active"."""
    loop, name = job.loop, job.loop.name
    details = {"rule": name, "reason": job.memory.reason, "outcome": last}
    unchecked = job.memory.checked == "could not check"
    went_well = last in (None, "done", "nothing", "ask")
    if loop.kind in ("fixed", "once"):
        if loop.kind == "once" and (last in ("failed", "unclear", "blocked") or (last is None and unchecked)):
            return [LoopTimed(name, Timer("stopped"))]
        ended = [Card("loop_ended", details, notify=notify)] if loop.kind == "fixed" else []
        return [LoopTimed(name, Timer("finished")), CauseCleared(f"check:{name}"), *ended]
    if past_its_end(job, now) or (loop.schedule and went_well and not schedule.is_once(loop.schedule)):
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
    if timing is None or counts_elapsed_time(timing):
        return timer._replace(next=timer.next - (timed - now))
    return timer._replace(next=schedule.next_after(timing, now)) if timed - now > UNITS["d"] else timer


def anchor_set_back(job: Job, timed: float, now: float) -> Loop:
    """Later slots count from the schedule's start, so that goes back too."""
    timing = job.loop.schedule
    if timing is None:
        return job.loop
    if counts_elapsed_time(timing):
        return job.loop._replace(schedule=timing._replace(start=timing.start - (timed - now)))
    start = min(timing.start, now) if timed - now > UNITS["d"] else timing.start
    return job.loop._replace(schedule=timing._replace(start=start))


def follow_rule(name: str, spec: str, job: Job | None, config: Config, now: float) -> Decisions:
    """The timer of a rule of the file. One whose schedule is as it was keeps its place in it."""
    written = Schedule(schedule.tidy(spec), config.timezone, now)
    before = job.loop.schedule if job and job.timer.state != "archived" else None
    if job and before and before.spec == written.spec:
        if before.zone == written.zone:
            return []
        if counts_elapsed_time(before) or job.timer.state == "finished":
            return [LoopSet(job.loop._replace(schedule=before._replace(zone=written.zone)))]
    cause = f"stopped:{name}"
    try:
        loop = with_schedule(Loop(name, "fixed"), schedule.make(spec, config.timezone, now), config)
    except BadInput as error:
        card = Card("loop_broken", {"rule": name, "error": str(error)}, cause=cause, notify=config.notify)
        return [LoopSet(Loop(name, "once", written)), LoopTimed(name, Timer("stopped")), card]
    return [LoopSet(loop), LoopTimed(name, first_timer(loop, now)), CauseCleared(cause)]


def counts_elapsed_time(timing: Schedule) -> bool:
    return timing.spec.startswith(("@every", "@in"))
