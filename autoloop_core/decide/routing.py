"""Which rules want an event, and where a chain of events stops."""

from collections.abc import Iterable
from fnmatch import fnmatchcase

from ..model.card import Card
from ..model.config import Rule
from ..model.errors import BadInput
from ..model.event import MAX_DEPTH, RUN_SOURCE, Event, Origin
from ..model.run import Run


def matching(rules: Iterable[Rule], source: str, event: Event) -> list[Rule]:
    """Every key of a rule's `on` must match, by any of its patterns."""
    facets = {"source": source, "type": event.type, "subject": event.subject}
    return [
        rule
        for rule in rules
        if rule.on and all(any_match(facets[key], wanted) for key, wanted in rule.on.items())
    ]


def any_match(value: str, patterns: Iterable[str]) -> bool:
    return any(value == pattern or fnmatchcase(value, pattern) for pattern in patterns)


def check_emits(rule: Rule, events: Iterable[Event]) -> None:
    for event in events:
        if not any_match(event.type, rule.emits):
            raise BadInput(
                f"rule {rule.name} may not emit {event.type}; only its `emits` can allow that type"
            )


def emitted_by(run: Run) -> Origin:
    return Origin(RUN_SOURCE, run.spec.depth + 1, run.spec.chain, run.id)


def too_deep(origin: Origin) -> bool:
    return origin.depth > MAX_DEPTH


def cutoff_notice(origin: Origin, event: Event, rule: Rule) -> Card:
    details = {"rule": rule.name, "type": event.type, "depth": origin.depth, "most": MAX_DEPTH}
    return Card("too_deep", details, cause=f"depth:{origin.chain}", run=origin.run, notify=rule.notify)
