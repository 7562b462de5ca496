"""What is known as a run ends, and what is made of it."""

from typing import Any, NamedTuple

from ..model.config import Config
from ..model.event import Event
from ..model.facts import Fact
from ..model.hold import Hold
from ..model.loop import Job
from ..model.result import Result
from ..model.run import Followup, Outcome, Run


class Scene(NamedTuple):
    """There is no result where the run was cut off."""

    run: Run
    result: Result | None
    seconds: float
    now: float
    config: Config
    remembers: bool
    failures: int
    agent_holds: tuple[Hold, ...]
    troubles: tuple[str, ...]
    job: Job | None
    question_thread: int | None
    """The thread that would wait for an answer, or None where the loop has a question open already."""


class Verdict(NamedTuple):
    outcome: Outcome
    summary: str = ""
    followup: Followup | None = None
    decisions: tuple[Fact, ...] = ()
    emit: tuple[Event, ...] = ()
    helpers: tuple[str, ...] = ()


def about(run: Run, **more: Any) -> dict[str, Any]:
    """The details that every card about a run has. A loop is known better by its mission than by its id."""
    rule = run.spec.rule
    mission = " ".join(rule.prompt.split())
    label = mission if len(mission) <= 40 else mission[:39] + "…"
    return {
        "rule": rule.name,
        "subject": label if rule.kind or rule.role == "talk" else run.spec.subject,
        **more,
    }
