"""What follows from the end of a run: its outcome, its cost, its cards and the run that is owed next.

Only a report can make a run done. Every path without one is bounded, and ends with the person told.
"""

from ..model.card import Card
from ..model.event import RUN_SOURCE
from ..model.facts import Decisions, EventRefused, FollowupSet, HoldPlaced, RunEnded, StepQueued
from ..model.hold import Hold
from ..model.ids import run_id
from ..model.outbox import line_to
from ..model.report import Report, Unreadable
from ..model.result import Failure, Result
from ..model.run import Ending, Followup, Purpose, Run
from . import agent_holds, limits, pausing, replying, rounds, telling
from .agent_holds import HOLDS_AGENT
from .report import MAX_SAID, read_report, shortened
from .scene import Scene, Verdict, about

RETRY_SECONDS = (30, 120, 480)
MAX_INTERRUPTIONS = 3
MAX_FAILURES = 5
DOOR_SECONDS = 30


def end_run(scene: Scene) -> Verdict:
    """The verdict, with every decision that follows from it."""
    run, rule = scene.run, scene.run.spec.rule
    if rule.role == "planning":
        verdict = _planned(scene.result)
        return Verdict(verdict.outcome, decisions=(RunEnded(run.id, _ending(scene, verdict), 0),))
    verdict = _verdict(scene)
    archived = scene.job and scene.job.timer.state == "archived" and not run.spec.is_reply
    goes_on = verdict.followup or verdict.outcome == "interrupted"
    if archived and goes_on and verdict.outcome != "unclear":
        verdict = Verdict(verdict.outcome, verdict.summary)
    ending = _ending(scene, verdict)
    # A helper's trouble is its coordinator's to weigh.
    decisions: Decisions = (
        [RunEnded(run.id, ending, scene.failures)]
        if rule.role == "helper"
        else _tally(scene, ending, verdict)
    )
    decisions += verdict.decisions
    if run.spec.is_awaited:
        decisions = [one._replace(awaited=True) if isinstance(one, Card) else one for one in decisions]
    if verdict.followup:
        decisions.append(FollowupSet(run.thread, verdict.followup))
    if ending.usd > rule.limits.usd_per_run or ending.failure == "budget":
        decisions += limits.over_run_limit(run, ending.usd, scene.config.timezone, scene.now)
    return verdict._replace(decisions=(*decisions, *agent_holds.after_run(scene)))


def _tally(scene: Scene, ending: Ending, verdict: Verdict) -> Decisions:
    run = scene.run
    troubled = not verdict.followup and ending.outcome in ("failed", "unclear", "blocked")
    if run.spec.is_awaited:
        # The person started it and hears of it each time, and it says nothing of the rule's own work.
        told = telling.trouble(scene, ending, None) if troubled else []
        return [RunEnded(run.id, ending, scene.failures), *told]
    if not troubled:
        return [RunEnded(run.id, ending, 0 if ending.succeeded else scene.failures)]
    # Being blocked is no failure, but a loop would pay for it again at every slot.
    counts = ending.outcome != "blocked" or scene.job is not None
    failures, cause = scene.failures + counts, telling.trouble_cause(scene, ending)
    decisions: Decisions = [RunEnded(run.id, ending, failures, cause), *telling.trouble(scene, ending, cause)]
    if counts and failures >= MAX_FAILURES:
        decisions += pausing.for_failures(run, failures, ending.summary, scene.now)
    return decisions


def _planned(result: Result | None) -> Verdict:
    """A planning run has no report, and whoever waits for it deals with its failure."""
    if result is None:
        return Verdict("interrupted")
    return (
        Verdict("failed", shortened(result.failure.message, MAX_SAID)) if result.failure else Verdict("done")
    )


def _ending(scene: Scene, verdict: Verdict) -> Ending:
    result = scene.result or Result()
    kind = result.failure.kind if result.failure else None
    # A run that was turned away at the door has cost nothing. One that lasted had got in.
    unserved = (
        kind in (*HOLDS_AGENT, "lost", "source") and result.usage is None and scene.seconds < DOOR_SECONDS
    )
    usd, estimated = (0.0, False) if unserved else limits.cost(result.usage, scene.seconds)
    return Ending(verdict.outcome, verdict.summary, kind, result.usage, usd, estimated, result.memo)


def _verdict(scene: Scene) -> Verdict:
    run, result = scene.run, scene.result
    if run.stop == "stop":
        return Verdict("stopped")
    if result is None:
        return Verdict("stopped", followup=_taken_up(run, "interrupted")) if run.stop else _interrupted(run)
    if result.failure:
        return _failed(scene, result.failure)
    report = read_report(result.text, run.spec.rule)
    if run.spec.rule.role == "talk":
        return _talked(run, result.text, report)
    return _reported(scene, report) if isinstance(report, Report) else _unreported(scene, result.text, report)


def _talked(run: Run, text: str, report: Report | Unreadable) -> Verdict:
    """Talk is asked for no report, since nothing acts on it. One that comes anyway is read for its words."""
    if isinstance(report, Report):
        text = "\n".join((report.summary, *(report.ask[:2] if report.ask else ()))).strip() or text
    if not (said := shortened(text)):
        return Verdict("failed", "the agent said nothing")
    line = line_to(run.spec.subject, f"{run.started:.0f}-{run_id(run.id)}", said)
    return Verdict("done", said, decisions=(StepQueued(line),))


def _reported(scene: Scene, report: Report) -> Verdict:
    run, job = scene.run, scene.job
    if run.spec.rule.role == "helper":
        return Verdict("blocked", report.ask.title) if report.ask else Verdict(report.outcome, report.summary)
    if job and not run.spec.is_reply:
        decisions, helpers = rounds.after_report(scene, job, report), rounds.helpers_of(job, report)
        return Verdict(report.outcome, report.summary, None, tuple(decisions), report.emit, helpers)
    cards = telling.question(scene, report) + telling.result(run, report)
    return Verdict(
        report.outcome, report.summary, None, (*cards, *replying.steps(run, report.reply)), report.emit
    )


def _unreported(scene: Scene, text: str, why: Unreadable) -> Verdict:
    run, said = scene.run, shortened(text, MAX_SAID)
    refusals = (EventRefused(RUN_SOURCE, why.problem),) if why.refused else ()
    if run.spec.followup and run.spec.purpose == "repair":
        return Verdict("unclear", _with_problem(run.spec.followup.said or said, why.problem), None, refusals)
    can_repair = scene.remembers and run.conversation.handle
    repair = Followup("repair", run.id, run.spec.answer, problem=why.problem, said=said)
    return Verdict("unclear", _with_problem(said, why.problem), repair if can_repair else None, refusals)


def _with_problem(said: str, problem: str) -> str:
    return f"{said}\n({problem})".lstrip()


def _failed(scene: Scene, failure: Failure) -> Verdict:
    run, message = scene.run, shortened(failure.message, MAX_SAID)
    again = _taken_up(run, "retry")._replace(interruptions=0)
    if failure.kind in HOLDS_AGENT:
        return Verdict("held", message, again)
    if failure.kind == "source":
        wait = agent_holds.RETRY_SECONDS[min(again.waits, len(agent_holds.RETRY_SECONDS) - 1)]
        hold = _retry_hold(scene, message, wait)
        return Verdict("held", message, again._replace(waits=again.waits + 1), (hold,))
    if failure.kind in ("server", "budget") and again.retries < len(RETRY_SECONDS):
        followup = again._replace(retries=again.retries + 1)
        if failure.kind == "budget":
            return Verdict("held", message, followup)
        return Verdict(
            "failed", message, followup, (_retry_hold(scene, message, RETRY_SECONDS[again.retries]),)
        )
    if again.purpose == "repair":
        return Verdict("unclear", _with_problem(again.said, message))
    if failure.kind == "lost" and run.spec.conversation.handle:
        return Verdict("lost", message, again._replace(purpose="fresh"))
    return Verdict("failed", message)


def _retry_hold(scene: Scene, error: str, seconds: float) -> HoldPlaced:
    thread, details = scene.run.thread, {"rule": scene.run.spec.rule.name, "error": error}
    return HoldPlaced(
        Hold("thread", str(thread), f"retry:{thread}", "retry", details, scene.now, scene.now + seconds)
    )


def _interrupted(run: Run) -> Verdict:
    followup = _taken_up(run, "interrupted")
    count = followup.interruptions + 1
    if count < MAX_INTERRUPTIONS:
        return Verdict("interrupted", followup=followup._replace(interruptions=count))
    details = about(run, count=count)
    card = Card(
        "interrupted", details, ("take_up", "give_up"), None, run.id, run.thread, run.spec.rule.notify
    )
    return Verdict("interrupted", decisions=(card,))


def taken_up_anew(run: Run) -> Followup:
    """For the person's word to go on, which starts the counts over."""
    return _taken_up(run, "interrupted")._replace(retries=0, interruptions=0)


def _taken_up(run: Run, purpose: Purpose) -> Followup:
    """A repair stays a repair, so the work is never redone for a report."""
    before = run.spec.followup or Followup(purpose, run.id)
    return before._replace(purpose="repair" if before.purpose == "repair" else purpose, after=run.id)
