"""The person's hand on the work: stop, retry, drop, pause and resume."""

from ..decide import pausing
from ..decide.slots import first_timer
from ..model.errors import BadInput
from ..model.facts import CauseCleared, EventsDropped, FailuresForgiven, FollowupSet, LoopTimed, StopRequested
from ..model.ids import card_id, run_id
from ..model.loop import SHELVED, Job, Timer
from ..model.run import Followup, Thread
from ..store import cards, configs, events, holds, loops, runs, threads
from ..store.log import Log
from .finishing import finish_abandoned
from .recording import record
from .rules import require_rule


def stop(log: Log, number: int, daemon_is_running: bool) -> None:
    """End a run, or call off the run that would take it up."""
    with log.writing():
        row = runs.row(log, number)
        if row.ended is None:
            log.append(StopRequested(number, "stop"))
            if not daemon_is_running:
                finish_abandoned(log, row)
            return
        thread = threads.get(log, row.thread)
        if not (thread.followup and thread.followup.after == number):
            raise BadInput(f"{run_id(number)} has already ended ({row.outcome}); {_what_goes_on(thread)}")
        log.append(FollowupSet(thread.id, None))
        _lift_holds(log, thread.id)


def retry(log: Log, number: int) -> None:
    """Run it again with its events, under the rule as it is now."""
    with log.writing():
        run = runs.get(log, number)
        thread = threads.get(log, run.thread)
        if thread.followup and thread.followup.after == number:
            _lift_holds(log, thread.id)
            return
        if thread.running or thread.question or thread.followup:
            raise BadInput(f"the thread of {run_id(number)} is busy; {_what_goes_on(thread)}")
        require_rule(log, thread.rule)
        job = loops.get(log, thread.rule) if run.spec.rule.kind else None
        if job and (run.spec.rule.role == "helper" or job.memory.helpers or job.timer.state == "archived"):
            raise BadInput(f"{run_id(number)} cannot run by itself; see `autoloop job read {thread.rule}`")
        if job and job.timer.state != "active":
            book_round(log, job, None)
        log.append(FollowupSet(thread.id, Followup("again", number, run.spec.answer)))


def _what_goes_on(thread: Thread) -> str:
    if thread.question:
        return f"answer its question, or close it with `autoloop dismiss {card_id(thread.question)}`"
    if run := thread.followup.after if thread.followup else thread.running and thread.last_run:
        return f"`autoloop stop {run_id(run)}` ends what its thread is doing"
    return "`autoloop status` shows what is running"


def drop(log: Log, rule: str, subject: str | None) -> int:
    """Discard a rule's queued work, and give the number of threads that had some."""
    with log.writing():
        found = threads.with_work(log, rule)
        if not found:
            require_rule(log, rule)
        chosen = [thread for thread, about in found if subject in (None, about)]
        drop_threads(log, chosen, None)
        return len(chosen)


def drop_threads(log: Log, chosen: list[int], chain: str | None) -> None:
    """Discard what the threads have queued: all of it, or only what belongs to one chain."""
    for thread in chosen:
        if dropped := [event.id for event in events.queued(log, thread, -1) if chain in (None, event.chain)]:
            log.append(EventsDropped(thread, tuple(dropped)))
        if threads.owes_run(log, thread):
            log.append(FollowupSet(thread, None))
        _lift_holds(log, thread)


def _lift_holds(log: Log, thread: int) -> None:
    record(log, map(pausing.lifted, holds.on(log, "thread", str(thread))))


def pause(log: Log, rule: str | None, until: float | None, at_once: bool = False) -> list[int]:
    """Hold one rule or everything. Gives the runs that are ended for it, which go on after `resume`."""
    with log.writing() as now:
        if rule:
            require_rule(log, rule)
            if loops.state(log, rule) in SHELVED and not configs.current(log).rule(rule):
                raise BadInput(f"{rule} has no rounds to hold; `autoloop job restore {rule}` brings it back")
        log.append(pausing.pause(rule, now, until))
        ended = [row.id for row in runs.running(log) if at_once and rule in (None, row.rule) and not row.stop]
        record(log, [StopRequested(run, "pause") for run in ended])
        return ended


def resume(log: Log, rule: str | None) -> None:
    with log.writing() as now:
        if rule and not holds.on(log, "rule", rule):
            require_rule(log, rule)
        if rule and runs.failures(log, rule):
            log.append(FailuresForgiven(rule))
        free_unused_agents(log)
        for hold in holds.every(log):
            has_card = cards.open_with_cause(log, hold.cause) is not None
            record(log, pausing.on_resume(hold, rule, has_card, now))
        job = loops.get(log, rule) if rule else None
        if job and job.loop.mission and job.timer.state == "archived":
            raise BadInput(f"{rule} is archived; `autoloop job restore {rule}` brings it back")
        if job and job.timer.state in ("stopped", "sleeping"):
            book_round(log, job, now)


def free_unused_agents(log: Log) -> None:
    """No run may ever come to show that the cause of such a hold is gone."""
    if held := [hold for hold in holds.every(log) if hold.scope == "agent"]:
        config = configs.current(log)
        used = {rule.agent.name for rule in config.rules}
        defaults = {profile.name: profile.agent.name for profile in config.loops.profiles}
        used.update(agent or defaults.get(profile or "", "") for agent, profile in loops.agents_chosen(log))
        record(log, [pausing.lifted(hold) for hold in held if hold.target not in used])


def lift_pause(log: Log, rule: str) -> None:
    log.append(FailuresForgiven(rule))
    record(log, [pausing.lifted(hold) for hold in holds.on(log, "rule", rule) if "limit" not in hold.details])


def book_round(log: Log, job: Job, moment: float | None) -> None:
    """Wake a loop that had come to rest, and with `moment` book one more round."""
    name, following = job.loop.name, job.timer.next
    if following is None and job.loop.schedule:
        following = first_timer(job.loop, log.now).next
    record(log, [LoopTimed(name, Timer("active", following, moment)), CauseCleared(f"stopped:{name}")])
