"""Moving loops on: slots that are due, checks that have looked, helpers that are done."""

from collections.abc import Callable
from contextlib import suppress
from typing import Any

from ..decide import slots
from ..decide.loops import rule_of
from ..model.calendar import stamp
from ..model.card import Card
from ..model.config import Config, Rule
from ..model.errors import BadInput, Damaged
from ..model.event import Event, Origin
from ..model.facts import EventsDropped, LoopRemembered, LoopSet, LoopTimed
from ..model.ids import run_id
from ..model.loop import (
    HELPER_SOURCE,
    HELPERS_DONE,
    QUESTION_SOURCE,
    ROUND_DUE,
    SCHEDULE_SOURCE,
    Job,
    Observation,
    Timer,
)
from ..model.run import Run, Thread
from ..store import configs, events, holds, loops, runs, threads
from ..store.log import Log
from . import rules
from .intake import enqueue
from .recording import record

# A look is one transaction on the daemon's only thread, so it leaves the rest of a big job to the next.
MOST_PER_LOOK = 200
_CLOCK_SLACK_SECONDS = 30


def advance(log: Log, config: Config) -> None:
    for name in loops.due(log, log.now, MOST_PER_LOOK):
        _alone(log, config, name, _fire)
    for name in loops.idle_and_unsettled(log, MOST_PER_LOOK):
        _alone(log, config, name, _settle)


def follow_clock(log: Log) -> None:
    """A clock that was set back must not leave loops asleep until it has caught up."""
    with log.writing() as now:
        for name, timed in loops.timed_after(log, now + _CLOCK_SLACK_SECONDS):
            with suppress(Damaged):
                job = rules.require_job(log, name)
                if (loop := slots.anchor_set_back(job, timed, now)) != job.loop:
                    log.append(LoopSet(loop))
                log.append(LoopTimed(name, slots.set_back(job._replace(loop=loop), timed, now)))


def _alone(log: Log, config: Config, name: str, step: Callable[[Log, Config, Job], None]) -> None:
    """A loop that cannot go on is stopped and named, and the others go on."""
    try:
        with log.writing():
            step(log, config, rules.require_job(log, name))
    except (Damaged, BadInput) as error:
        card = Card(
            "loop_broken", {"rule": name, "error": str(error)}, cause=f"stopped:{name}", notify=config.notify
        )
        record(log, [LoopTimed(name, Timer("stopped")), card])


def _rule(config: Config, job: Job) -> Rule:
    return config.rule(job.loop.name) or rule_of(job.loop, config)


def _fire(log: Log, config: Config, job: Job) -> None:
    name, rule = job.loop.name, _rule(config, job)
    # A fixed loop's question waits on a thread of its own, and its rounds go on meanwhile.
    lines = (thread for thread in threads.of_loop(log, name) if thread.source != QUESTION_SOURCE)
    busy = any(thread.busy for thread in lines)
    paused = bool(holds.on(log, "all") or holds.on(log, "rule", name))
    _carry_out(log, config, name, slots.fire(job, rule.check, busy, paused, log.now))


def _carry_out(log: Log, config: Config, name: str, firing: slots.Firing) -> None:
    record(log, firing.decisions)
    if firing.round is not None:
        memory = rules.require_job(log, name).memory
        due = {"slot": stamp(memory.slot or log.now, config.timezone), "missed": memory.missed}
        enqueue(log, name, Origin(SCHEDULE_SOURCE), Event(ROUND_DUE, data=due | firing.round))


def waiting_checks(log: Log, config: Config) -> list[Rule]:
    waiting = []
    for name in loops.checking(log):
        if (rule := rules.find(log, config, name)) and rule.check:
            waiting.append(rule)
        else:
            log.append(LoopRemembered(name, {"checking": False}))
    return waiting


def checked(log: Log, rule: Rule, found: Observation) -> None:
    """What a check saw is stored together with the round that it starts."""
    with log.writing():
        job = loops.get(log, rule.name)
        if job and job.memory.checking and rule.check:
            _carry_out(
                log, configs.current(log), rule.name, slots.after_check(job, rule.check, found, rule.notify)
            )


def send_helpers(log: Log, run: Run, tasks: tuple[str, ...]) -> None:
    origin = Origin(HELPER_SOURCE, run.spec.depth, run.spec.chain, run.id)
    for place, task in enumerate(tasks, 1):
        enqueue(
            log, run.spec.rule.name, origin, Event("helper.task", subject=str(place), data={"task": task})
        )


def yield_next_round(log: Log, run: Run) -> None:
    """A round that fell due during this run waits for its helpers, and lapses if it has finished the loop."""
    job = rules.require_job(log, run.spec.rule.name)
    waiting = tuple(event.id for event in events.queued(log, run.thread, -1) if event.type == ROUND_DUE)
    if waiting and (job.memory.helpers or job.timer.state == "finished"):
        log.append(EventsDropped(run.thread, waiting))
        if job.memory.helpers:
            log.append(LoopTimed(job.loop.name, job.timer._replace(extra=job.timer.extra or log.now)))


def _settle(log: Log, config: Config, job: Job) -> None:
    name, lines = job.loop.name, threads.of_loop(log, job.loop.name)
    latest = max((line.last_run or 0 for line in lines if line.source != HELPER_SOURCE), default=0)
    if job.memory.helpers and latest:
        _bring_results(log, job, runs.get(log, latest), lines)
        return
    outcome = runs.get(log, latest).ending if latest else None
    notify = (rules.find(log, config, name) or config).notify
    record(log, slots.at_rest(job, outcome and outcome.outcome, notify, log.now))


def _bring_results(log: Log, job: Job, coordinator: Run, lines: list[Thread]) -> None:
    latest = {line.subject: line.last_run or 0 for line in lines if line.source == HELPER_SOURCE}
    results: list[dict[str, Any]] = []
    for place, task in enumerate(job.memory.helpers, 1):
        run = latest.get(str(place), 0)
        ending = runs.get(log, run).ending if run > coordinator.id else None
        found = {"run": run_id(run), "outcome": ending.outcome, "summary": ending.summary} if ending else {}
        results.append({"task": task, "outcome": "dropped"} | found)
    # A task that failed earlier in the round and has been given out again counts by its latest try.
    earlier = [task for task in job.memory.open_points if task not in job.memory.helpers]
    open_points = earlier + [
        result["task"] for result in results if result["outcome"] not in ("done", "nothing")
    ]
    name, spec = job.loop.name, coordinator.spec
    log.append(LoopRemembered(name, {"helpers": [], "open_points": open_points}))
    origin = Origin(SCHEDULE_SOURCE, spec.depth, spec.chain, coordinator.id)
    enqueue(log, name, origin, Event(HELPERS_DONE, data={"results": results}))
