"""What a loop makes of a report: its notes, its alert, its next wake, its helpers, and what is told."""

import math
from typing import Any

from ..model.card import Card
from ..model.facts import CauseCleared, Decisions, LoopRemembered, LoopTimed
from ..model.loop import SHELVED, Job, Timer
from ..model.report import Report
from . import telling
from .scene import Scene

SELF_PACED = ("paced", "tracker")
LONGEST_WAKE = {"paced": 7 * 86400, "tracker": 366 * 86400}


def helpers_of(job: Job, report: Report) -> tuple[str, ...]:
    wanted = job.loop.kind == "tracker" and job.timer.state not in SHELVED
    return report.helpers if wanted and _went_well(report) and not report.finished else ()


def after_report(scene: Scene, job: Job, report: Report) -> Decisions:
    name, helpers = job.loop.name, helpers_of(job, report)
    remembered: dict[str, Any] = {} if report.notes is None else {"notes": report.notes}
    decisions: Decisions = []
    if helpers:
        # The round is not over, so there is nothing to tell yet.
        remembered["helpers"] = list(helpers)
    else:
        alert = _alert(scene, job, report)
        if alert != job.memory.alert:
            remembered["alert"] = alert
            decisions.append(CauseCleared(f"alert:{name}"))
        decisions += _told(scene, job, report, alert)
    timer = _timer(scene, job, report)
    if timer != job.timer:
        decisions += [LoopTimed(name, timer), CauseCleared(f"stopped:{name}")]
    return [LoopRemembered(name, remembered), *decisions] if remembered else decisions


def _alert(scene: Scene, job: Job, report: Report) -> str | None:
    """Only a round that went well can find that nothing is wrong. Other runs leave the alert as it is."""
    looked = _went_well(report) and (report.monitors or scene.run.spec.answer is None)
    if report.alert and report.alert.casefold() == (job.memory.alert or "").casefold():
        return job.memory.alert
    return report.alert or (None if looked else job.memory.alert)


def _went_well(report: Report) -> bool:
    return report.outcome in ("done", "nothing")


def _finishes(job: Job, report: Report) -> bool:
    return report.finished and job.loop.kind in SELF_PACED and _went_well(report)


def _told(scene: Scene, job: Job, report: Report, alert: str | None) -> list[Card]:
    run, before = scene.run, job.memory.alert
    points = list(job.memory.open_points)
    asked = telling.question(scene, report)
    if report.ask and job.timer.state == "archived":
        return [telling.notice(run, "not_asked", report, title=report.ask.title)]
    if _finishes(job, report):
        return [telling.notice(run, "loop_finished", report, open_points=points)]
    if alert != before and run.spec.rule.tell != "never":
        if alert is None:
            return [telling.notice(run, "recovered", report, alert=before), *asked]
        return [telling.notice(run, "alert", report, f"alert:{job.loop.name}", alert=alert), *asked]
    if points and _went_well(report):
        return [telling.notice(run, "incomplete", report, open_points=points)]
    # A stray null in a digest must not hide it, so that is quiet only where the person asked for quiet.
    watching = alert is not None or job.loop.tell == "signal" or run.spec.rule.check is not None
    quiet = report.monitors and watching and run.spec.rule.tell != "always"
    return asked if quiet else asked + telling.result(run, report)


def _timer(scene: Scene, job: Job, report: Report) -> Timer:
    loop, timer = job.loop, job.timer
    if timer.state in SHELVED or loop.kind not in SELF_PACED:
        return timer
    if _finishes(job, report):
        return Timer("finished")
    if report.wake is None or loop.schedule:
        return timer
    wake = scene.now + min(max(report.wake, scene.config.loops.min_interval), LONGEST_WAKE[loop.kind])
    if past_its_end(job, scene.now):
        return timer._replace(next=None)
    return Timer("active", min(wake, _end(job)), timer.extra)


def _end(job: Job) -> float:
    until = job.loop.schedule.until if job.loop.schedule else job.loop.until
    return math.inf if until is None else until


def past_its_end(job: Job, now: float) -> bool:
    return now >= _end(job) or job.memory.rounds >= (job.loop.times or math.inf)
