"""The cards that a run's end raises."""

from zlib import crc32

from ..model.card import Card
from ..model.report import Report
from ..model.run import Ending, Run
from .admission import writes
from .scene import Scene, about

_TOLD = {"signal": ("done",), "always": ("done", "nothing"), "never": ()}
PROFILE = "profile:"


def question(scene: Scene, report: Report) -> list[Card]:
    run, ask = scene.run, report.ask
    if ask is None or scene.question_thread is None:
        return []
    details = about(run, title=ask.title, text=ask.text, summary=report.summary)
    return [Card("ask", details, ask.options, None, run.id, scene.question_thread, run.spec.rule.notify)]


def result(run: Run, report: Report) -> list[Card]:
    """Changes in a worktree that are not proposed are found nowhere else, so its folder is named."""
    rule = run.spec.rule
    where = {"folder": rule.folder} if rule.worktree and writes(rule) and not report.reply.draft else {}
    return [notice(run, report.outcome, report, None, **where)] if report.outcome in _TOLD[rule.tell] else []


def notice(run: Run, topic: str, report: Report, cause: str | None = None, **more: object) -> Card:
    details = about(run, summary=report.summary, **more)
    return Card(topic, details, cause=cause, run=run.id, notify=run.spec.rule.notify)


def trouble_cause(scene: Scene, ending: Ending) -> str:
    """Runs that end in the same words share a notice. A loop's rounds share one however they put it."""
    detail = scene.job.loop.profile if scene.job else crc32(ending.summary.encode())
    return f"{ending.outcome}:{scene.run.spec.rule.name}:{detail}"


def trouble(scene: Scene, ending: Ending, cause: str | None) -> list[Card]:
    """A blocked loop is offered the local profiles."""
    run, job = scene.run, scene.job
    # A cadence would tell it again at every slot.
    if job and job.timer.next is not None and cause in scene.troubles:
        return []
    options: tuple[str, ...] = ()
    offered = ending.outcome == "blocked" and not run.spec.is_reply
    if offered and job and job.loop.mission and job.timer.state != "archived":
        others = (profile.name for profile in scene.config.loops.profiles)
        options = tuple(PROFILE + name for name in others if name not in ("", job.loop.profile))
    topic, details = "blocked_loop" if options else ending.outcome, about(run, summary=ending.summary)
    return [Card(topic, details, options, cause, run.id, notify=run.spec.rule.notify)]
