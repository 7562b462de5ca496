"""Recording the steps of the outbox, before and after their effects."""

from ..decide import replying
from ..model.config import Config
from ..model.facts import RouteAdded, StepBegun, StepDone, StepFailed
from ..model.ids import run_id
from ..model.outbox import Sent, Step, Waiting
from ..store import outbox, runs
from ..store.log import Log
from .recording import record
from .run_views import View


def begin(log: Log, step: Step) -> bool:
    """Whether the step is still wanted. Only its first try is logged."""
    with log.writing():
        before = outbox.find(log, step)
        if before and not before.begun:
            log.append(StepBegun(step.via, step.to, step.key))
        return before is not None


def done(log: Log, step: Step, sent: Sent) -> None:
    with log.writing():
        log.append(StepDone(step.via, step.to, step.key, sent))
        if sent.subject and step.run:
            log.append(RouteAdded(step.to, sent.subject, runs.row(log, step.run).thread))


def failed(log: Log, step: Step, error: str) -> None:
    """It will be tried again. Only a new error is logged."""
    with log.writing():
        if (before := outbox.find(log, step)) and before.error != error:
            log.append(StepFailed(step.via, step.to, step.key, error))


def give_up(log: Log, run: int, error: str) -> None:
    with log.writing():
        if left := [waiting.step for waiting in outbox.of_run(log, run)]:
            record(log, replying.given_up(runs.get(log, run), left, error))


def follow_file(log: Log, config: Config) -> None:
    names = {source.name for source in config.sources}
    for step, _, _ in outbox.replies(log):
        if step.run and step.to not in names:
            give_up(log, step.run, f"the source {step.to} is no longer in the configuration")


def waiting_view(waiting: Waiting) -> View:
    step = waiting.step
    return {"run": run_id(step.run or 0), "step": step.kind, "to": step.to, "error": waiting.error}


def reply_view(log: Log, run: int) -> list[View]:
    ended = [
        {
            "step": kind,
            "state": "not delivered" if error else "done",
            "detail": error or sent.link or sent.commit,
        }
        for kind, sent, error in outbox.ended(log, run)
    ]
    return ended + [
        {"step": step.kind, "state": "waiting", "detail": error} for step, _, error in outbox.of_run(log, run)
    ]
