"""Making loops and managing them."""

from contextlib import suppress
from typing import Any

from ..decide import schedule, slots
from ..decide.loops import checked, with_schedule
from ..decide.report import MAX_SAID, shortened
from ..decide.slots import first_timer
from ..model.config import Config
from ..model.errors import BadInput, Damaged
from ..model.facts import CardClosed, CauseCleared, LoopRemembered, LoopSet, LoopTimed, StopRequested
from ..model.loop import MAX_NOTES, QUESTION_SOURCE, Job, Loop, Timer
from ..store import cards, configs, loops, runs, threads
from ..store.log import Log
from . import steering
from .recording import record
from .rules import require_job


def create(log: Log, loop: Loop, start_now: bool) -> str:
    """Give its id, which is the planned one unless another loop has taken that meanwhile."""
    with log.writing() as now:
        loop = checked(loop._replace(name=loops.next_name(log)), configs.current(log))
        # The times are those that the plan showed, however long the person took to confirm it.
        timer = first_timer(loop, loop.schedule.start if loop.schedule else now)
        log.append(LoopSet(loop))
        log.append(LoopTimed(loop.name, timer._replace(extra=now if start_now and loop.schedule else None)))
        return loop.name


def follow_file(log: Log, config: Config) -> None:
    """Give each rule with a `schedule` its timer. One whose schedule is as it was keeps its place in it."""
    scheduled = {rule.name: rule.schedule for rule in config.rules if rule.schedule}
    for name in set(loops.from_file(log)) - scheduled.keys():
        if loops.state(log, name) != "archived":
            log.append(LoopTimed(name, Timer("archived")))
    for name, spec in scheduled.items():
        with suppress(Damaged):
            record(log, slots.follow_rule(name, spec, loops.get(log, name), config, log.now))


def _own(log: Log, name: str) -> Job:
    job = require_job(log, name)
    if job.loop.mission is None:
        raise BadInput(f"{job.loop.name} is a rule of config.toml; change it there")
    return job


def _live(job: Job) -> Job:
    if job.timer.state == "archived":
        raise BadInput(f"{job.loop.name} is archived; `autoloop job restore {job.loop.name}` brings it back")
    return job


def _call_off(log: Log, name: str, spared: str | None = None) -> None:
    """Drop what has not started, but for the threads of one source."""
    lines = [line for line in threads.of_loop(log, name) if line.source != spared]
    waiting = [line.id for line in lines if line.waiting or line.followup]
    steering.drop_threads(log, waiting, None)
    log.append(LoopRemembered(name, {"helpers": [], "checking": False}))


def archive(log: Log, name: str) -> None:
    """A round that is running finishes, and nothing follows it."""
    with log.writing():
        name = _live(_own(log, name)).loop.name
        _call_off(log, name)
        record(log, [CardClosed(card, "cleared") for card in cards.asked_by_runs_of(log, name)])
        log.append(LoopTimed(name, Timer("archived")))
        steering.lift_pause(log, name)
        record(log, [CauseCleared(f"{cause}:{name}") for cause in ("stopped", "check", "alert")])


def restore(log: Log, name: str) -> None:
    with log.writing() as now:
        job = _own(log, name)
        if job.timer.state not in ("archived", "finished"):
            raise BadInput(f"{job.loop.name} is not archived; `autoloop job resume` restarts a paused one")
        timer = first_timer(job.loop, now)
        if timer.next is None and not has_round(log, job.loop.name):
            timer = Timer("finished")
        log.append(LoopTimed(job.loop.name, timer))


def has_round(log: Log, name: str) -> bool:
    """An answer that waits for its turn is no part of a round."""
    return any(
        line.running or (line.source != QUESTION_SOURCE and (line.waiting or line.followup))
        for line in threads.of_loop(log, name)
    )


def interrupt(log: Log, name: str, reason: str) -> list[int]:
    """End the round under way, and give its runs. The next round is told the reason."""
    with log.writing():
        name = require_job(log, name).loop.name
        if not has_round(log, name):
            raise BadInput(f"no round of {name} is under way; `autoloop job pause {name}` holds the next one")
        running = [row.id for row in runs.running(log) if row.rule == name]
        _call_off(log, name, QUESTION_SOURCE)
        log.append(LoopRemembered(name, {"reason": shortened(reason, MAX_SAID)}))
        record(log, [StopRequested(run, "stop") for run in running])
        return running


def reschedule(log: Log, name: str, when: str) -> None:
    """Add one run, and leave the cadence alone."""
    with log.writing() as now:
        job = _live(require_job(log, name))
        zone = job.loop.schedule.zone if job.loop.schedule else configs.current(log).timezone
        steering.book_round(
            log, job, now if when.strip().lower() == "now" else schedule.moment_after(when, now, zone)
        )


def edit(log: Log, name: str, spec: str | None, zone: str | None, notes: str | None, **chosen: Any) -> None:
    """`chosen` are fields of the loop. An empty text gives a field back to the configuration."""
    with log.writing() as now:
        job, config = _own(log, name), configs.current(log)
        changes: dict[str, Any] = {
            key: None if value == "" else value for key, value in chosen.items() if value is not None
        }
        if not changes and spec is None and zone is None and notes is None:
            raise BadInput("nothing is given to change; see `autoloop job edit --help`")
        # A model belongs to its agent, and a check to a mission that names its address.
        implied: dict[str, Any] = (
            {"model": None} if changes.get("agent", job.loop.agent) != job.loop.agent else {}
        )
        if job.loop.check and "mission" in changes and str(job.loop.check.url) not in str(changes["mission"]):
            implied["check"] = None
        loop = checked(job.loop._replace(**implied | changes), config)
        if spec is None and zone and loop.schedule and slots.counts_elapsed_time(loop.schedule):
            loop = loop._replace(schedule=loop.schedule._replace(zone=zone))
        elif spec is not None or zone is not None:
            loop = _retimed(loop, spec, zone, config, now)
            timer = job.timer if job.timer.state == "archived" else first_timer(loop, now)
            record(log, [CauseCleared(f"stopped:{loop.name}")])
            log.append(LoopTimed(loop.name, timer._replace(extra=job.timer.extra)))
        if notes is not None:
            if len(notes) > MAX_NOTES:
                raise BadInput(f"the notes are over {MAX_NOTES} characters; shorten them")
            log.append(LoopRemembered(loop.name, {"notes": shortened(notes, MAX_NOTES)}))
        log.append(LoopSet(loop))


def _retimed(loop: Loop, spec: str | None, zone: str | None, config: Config, now: float) -> Loop:
    """A new cadence keeps the loop's end."""
    before = loop.schedule
    spec = spec or (before and before.spec)
    if not spec:
        raise BadInput(f"{loop.name} paces itself, and has no zone; give --schedule too")
    timing = schedule.make(spec, zone or (before.zone if before else config.timezone), now)
    until = before.until if before else loop.until
    if until is not None and until > now and timing.until is None:
        timing = timing._replace(until=until)
    if before and before.times and before.times > 1 and timing.times is None:
        timing = timing._replace(times=len(schedule.upcoming(before, now, before.times)) or None)
    return with_schedule(loop, timing, config)
