"""From a report's reply to steps of the outbox, and what is told when one can never be delivered."""

from collections.abc import Sequence
from typing import Any

from ..model.card import Card
from ..model.facts import Decisions, StepAbandoned, StepQueued
from ..model.outbox import Step, StepKind, thread_lane
from ..model.report import Reply
from ..model.run import Run
from .scene import about


def steps(run: Run, reply: Reply) -> Decisions:
    """The comment goes last, since it may speak of the draft. That belongs to the thread's own subject."""
    spec, place = run.spec, run.spec.place
    if place is None:
        return []
    wanted: dict[StepKind, dict[str, Any]] = {}
    if reply.draft:
        draft = {"subject": spec.subject, **reply.draft._asdict()}
        wanted = {"commit": draft, "push": {"subject": spec.subject}, "draft": draft}
    if reply.comment:
        wanted["comment"] = {"subject": place.subject, "text": reply.comment}
    key, lane = f"{spec.conversation.id}-{run.id}", thread_lane(run.thread)
    return [
        StepQueued(Step("source", place.source, f"{key}-{kind}", lane, kind, details, run.id))
        for kind, details in wanted.items()
    ]


def given_up(run: Run, left: Sequence[Step], error: str) -> Decisions:
    """The first step has failed for good, and the rest of its reply would mislead without it."""
    comment = "".join(step.details["text"] for step in left if step.kind == "comment")
    details = about(run, step=left[0].kind, to=left[0].to, error=error, comment=comment)
    return [
        *(StepAbandoned(step.via, step.to, step.key, error) for step in left),
        Card("undeliverable", details, run=run.id, notify=run.spec.rule.notify),
    ]
