"""What follows from the end of a run: its outcome, its cost, its cards and the run that is owed next.

Only a report can make a run done. Every path without one is bounded, and ends with the person told.
"""

from typing import NamedTuple
from zlib import crc32

from ..model.card import Card
from ..model.event import RUN_SOURCE, Event
from ..model.facts import Decisions, EventRefused, FollowupSet, HoldLifted, HoldPlaced, RunEnded
from ..model.hold import Hold
from ..model.report import Report, Unreadable
from ..model.result import Failure, Result
from ..model.run import Ending, Followup, Outcome, Purpose, Run
from . import limits, pausing
from .report import read_report, shortened

RETRY_SECONDS = (30, 120, 480)
AGENT_RETRY_SECONDS = (30, 60, 120, 300, 600, 1800, 3600)
LONGEST_RESET = 8 * 86400
MAX_INTERRUPTIONS = 3
MAX_FAILURES = 5
MAX_SAID = 4000
HOLDS_AGENT = ("usage", "network", "login", "missing")


class Scene(NamedTuple):
    """A run that has just ended. There is no result where it was cut off."""

    run: Run
    result: Result | None
    seconds: float
    now: float
    zone: str = "UTC"
    remembers: bool = True
    failures: int = 0
    agent_holds: tuple[Hold, ...] = ()


class Verdict(NamedTuple):
    outcome: Outcome
    summary: str = ""
    followup: Followup | None = None
    decisions: tuple[tuple[object, ...], ...] = ()
    emit: tuple[Event, ...] = ()


def end_run(scene: Scene) -> tuple[Decisions, tuple[Event, ...]]:
    """The decisions, and the events that the report emits."""
    run, verdict = scene.run, _verdict(scene)
    ending = _ending(scene, verdict)
    troubled = verdict.followup is None and ending.outcome in ("failed", "unclear", "blocked")
    failed = troubled and ending.outcome != "blocked"
    failures = 0 if ending.succeeded else scene.failures + failed
    notice = _trouble_notice(run, ending) if troubled else None
    decisions: Decisions = [RunEnded(run.id, ending, failures, notice and notice.cause), *verdict.decisions]
    if notice:
        decisions.append(notice)
    if verdict.followup:
        decisions.append(FollowupSet(run.thread, verdict.followup))
    if failed and failures >= MAX_FAILURES:
        decisions += pausing.for_failures(run, failures, ending.summary, scene.now)
    if ending.usd > run.spec.rule.limits.usd_per_run or ending.failure == "budget":
        decisions += limits.over_run_limit(run, ending.usd, scene.zone, scene.now)
    return decisions + _agent_holds(scene), verdict.emit


def _ending(scene: Scene, verdict: Verdict) -> Ending:
    result = scene.result or Result()
    kind = result.failure.kind if result.failure else None
    # A run that never reached a model has cost nothing, however long it waited.
    unserved = kind in (*HOLDS_AGENT, "lost") and result.usage is None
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
    return _reported(run, report) if isinstance(report, Report) else _unreported(scene, result.text, report)


def _reported(run: Run, report: Report) -> Verdict:
    rule = run.spec.rule
    cards: tuple[Card, ...] = ()
    if report.ask:
        details = {"title": report.ask.title, "text": report.ask.text, "summary": report.summary}
        cards = (
            Card("ask", details | _about(run), report.ask.options, None, run.id, run.thread, rule.notify),
        )
    elif report.outcome in {"signal": ("done",), "always": ("done", "nothing"), "never": ()}[rule.tell]:
        cards = (
            Card(report.outcome, _about(run) | {"summary": report.summary}, run=run.id, notify=rule.notify),
        )
    return Verdict(report.outcome, report.summary, None, cards, report.emit)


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
    if failure.kind in ("server", "budget") and again.retries < len(RETRY_SECONDS):
        followup = again._replace(retries=again.retries + 1)
        if failure.kind == "budget":
            return Verdict("held", message, followup)
        details = {"rule": run.spec.rule.name, "error": message}
        until = scene.now + RETRY_SECONDS[again.retries]
        hold = Hold("thread", str(run.thread), f"retry:{run.thread}", "retry", details, scene.now, until)
        return Verdict("failed", message, followup, (HoldPlaced(hold),))
    if again.purpose == "repair":
        return Verdict("unclear", _with_problem(again.said, message))
    if failure.kind == "lost" and run.spec.conversation.handle:
        return Verdict("lost", message, again._replace(purpose="fresh"))
    return Verdict("failed", message)


def _interrupted(run: Run) -> Verdict:
    followup = _taken_up(run, "interrupted")
    count = followup.interruptions + 1
    if count < MAX_INTERRUPTIONS:
        return Verdict("interrupted", followup=followup._replace(interruptions=count))
    details = _about(run) | {"count": count}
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


def _agent_holds(scene: Scene) -> Decisions:
    """Hold the agent or free it. A run that was cut off says nothing about its agent."""
    if scene.result is None:
        return []
    rule, failure = scene.run.spec.rule, scene.result.failure
    cause = f"{failure.kind}:{rule.agent.name}" if failure and failure.kind in HOLDS_AGENT else None
    decisions: Decisions = [
        HoldLifted(hold.scope, hold.target, hold.cause) for hold in scene.agent_holds if hold.cause != cause
    ]
    if not (failure and cause):
        return decisions
    tries = sum(hold.details.get("tries", 0) for hold in scene.agent_holds if hold.cause == cause)
    wait: float = AGENT_RETRY_SECONDS[min(tries, len(AGENT_RETRY_SECONDS) - 1)]
    if failure.reset_at and failure.reset_at > scene.now:
        wait = min(failure.reset_at - scene.now, LONGEST_RESET)
    details = {"agent": rule.agent.name, "error": shortened(failure.message, MAX_SAID), "tries": tries + 1}
    topic = f"agent_{failure.kind}"
    decisions.append(
        HoldPlaced(Hold("agent", rule.agent.name, cause, topic, details, scene.now, scene.now + wait))
    )
    if not tries:
        decisions.append(Card(topic, details, cause=cause, run=scene.run.id, notify=rule.notify))
    return decisions


def _trouble_notice(run: Run, ending: Ending) -> Card:
    """Runs of a rule that end in the same words share a notice."""
    rule = run.spec.rule
    cause = f"{ending.outcome}:{rule.name}:{crc32(ending.summary.encode())}"
    details = _about(run) | {"summary": ending.summary}
    return Card(ending.outcome, details, cause=cause, run=run.id, notify=rule.notify)


def _about(run: Run) -> dict[str, object]:
    return {"rule": run.spec.rule.name, "subject": run.spec.subject}
