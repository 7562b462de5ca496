"""What a thread's next run is: its rule, conversation, events, depth and chain.

A run that continues another keeps that run's agent, model and folder, and never gets wider access.
"""

from collections.abc import Iterable, Sequence
from pathlib import PurePath

from ..model.config import LEVELS, Access, Rule
from ..model.event import Event, Place, Queued
from ..model.ids import card_id
from ..model.run import Conversation, Followup, Run, RunSpec, Thread

ROLLOVER_TURNS = 20
MAX_TYPES = 5


def for_events(
    thread: Thread, rule: Rule, last: Run | None, queued: Sequence[Queued], fresh: Conversation
) -> RunSpec:
    """Events on one subject continue its conversation, up to a limit. Those with none are unrelated."""
    continues = (
        rule.resume and (thread.subject or rule.kind) and last and last.conversation.turns < ROLLOVER_TURNS
    )
    deepest = max(queued, key=lambda event: event.depth)
    return RunSpec(
        rule,
        thread.subject,
        _resumable(last, rule, fresh) if continues and last else fresh,
        tuple(event.id for event in queued),
        _types((), queued),
        deepest.depth,
        deepest.chain,
        outside=not rule.kind and any(event.depth == 0 for event in queued),
    )


def for_followup(
    followup: Followup, current: Rule | None, last: Run, queued: Sequence[Queued], fresh: Conversation
) -> RunSpec:
    rule = _rule_for(followup, current, last)
    starts_over = followup.purpose == "fresh" or (
        followup.purpose == "again" and last.ending is not None and last.ending.succeeded
    )
    spec = last.spec._replace(
        rule=rule,
        conversation=fresh if starts_over else _resumable(last, rule, fresh),
        followup=followup,
        outside=False,
    )
    if followup.answer and followup.answer.chat:
        # Whoever replies in a chat waits there for the outcome, which other events have no part in.
        told = rule._replace(tell="always", notify=(followup.answer.chat,), urgent=True)
        spec, queued = spec._replace(rule=told), ()
    if followup.purpose != "answer" or followup.answer is None:
        return spec
    joining = queued[: max(0, rule.limits.events_per_run - len(spec.events))]
    return spec._replace(
        events=spec.events + tuple(event.id for event in joining),
        types=_types(spec.types, joining),
        depth=max([spec.depth, *(event.depth for event in joining)]),
        chain=card_id(followup.answer.card),
    )


def talking(spec: RunSpec, said: Iterable[Event]) -> RunSpec:
    """The person's own words are the task, and no limit on outside events holds them."""
    words = "\n\n".join(event.data["text"] for event in said)
    return spec._replace(rule=spec.rule._replace(prompt=words), outside=False)


def in_worktree(rule: Rule, thread: int, root: str) -> Rule:
    """A folder for each thread is what lets the runs of one rule write side by side."""
    return (
        rule._replace(folder=str(PurePath(root, "trees", f"{rule.name}-{thread}"))) if rule.worktree else rule
    )


def placed(spec: RunSpec, place: Place | None) -> RunSpec:
    """A run is offered only the replies that can be made: each needs a place, and a draft a worktree."""
    rule = spec.rule
    possible = tuple(kind for kind in rule.reply if place and (kind != "draft" or rule.worktree))
    return spec._replace(place=place, rule=rule._replace(reply=possible))


def _rule_for(followup: Followup, current: Rule | None, last: Run) -> Rule:
    before = last.spec.rule
    if current is None:
        return before
    never_began = last.conversation.handle is None and followup.answer is None
    if followup.purpose == "again" or never_began:
        return current
    rule = narrowed(before, current)
    # Mending the entry of an agent whose program has gone is the way out of that hold.
    if last.ending and last.ending.failure == "missing" and current.agent.name == before.agent.name:
        return rule._replace(agent=current.agent)
    return rule


def narrowed(before: Rule, current: Rule) -> Rule:
    """The rule that began a conversation, allowed no more than today's rule allows."""
    old, new = before.access, current.access
    access = Access(
        min(old.permissions, new.permissions, key=LEVELS.index),
        old.network and new.network,
        tuple(folder for folder in _readable(old, new) if folder in _readable(new, old)),
    )
    return current._replace(
        prompt=before.prompt,
        agent=before.agent,
        model=before.model,
        folder=before.folder,
        worktree=before.worktree,
        access=access,
        env={name: value for name, value in current.env.items() if name in before.env},
    )


def _readable(access: Access, other: Access) -> tuple[str, ...]:
    """`full` can read whatever the other side names."""
    return other.readable if access.permissions == "full" else access.readable


def _resumable(last: Run, rule: Rule, fresh: Conversation) -> Conversation:
    before = last.spec.rule
    same = (before.agent.name, before.agent.use, before.model, before.folder) == (
        rule.agent.name,
        rule.agent.use,
        rule.model,
        rule.folder,
    )
    lost = last.ending is not None and last.ending.failure == "lost"
    return last.conversation if same and last.conversation.handle and not lost else fresh


def _types(known: tuple[str, ...], queued: Sequence[Queued]) -> tuple[str, ...]:
    return tuple(dict.fromkeys([*known, *(event.type for event in queued)]))[:MAX_TYPES]
