"""Which rules want an event, and where a chain of events stops."""

from collections.abc import Iterable, Mapping, Sequence
from fnmatch import fnmatchcase

from ..model.card import Card
from ..model.config import Rule
from ..model.errors import BadInput
from ..model.event import MAX_DEPTH, RUN_SOURCE, Event, Origin, Place, Standing
from ..model.run import Run


def matching(
    rules: Iterable[Rule], source: str, event: Event, attributes: Mapping[str, list[str]] | None = None
) -> list[Rule]:
    """Every key of a rule's `on` must match, by any of its patterns."""
    facets = {"source": source, "type": event.type, "subject": event.subject}
    return [rule for rule in rules if rule.on and _fits(rule.on, facets, attributes or {})]


def _fits(
    on: Mapping[str, list[str]], facets: Mapping[str, str], attributes: Mapping[str, list[str]]
) -> bool:
    for key, wanted in on.items():
        if not (any_match(facets[key], wanted) if key in facets else _has(attributes, key, wanted)):
            return False
    return True


def _has(attributes: Mapping[str, list[str]], key: str, wanted: list[str]) -> bool:
    patterns = [pattern.lower() for pattern in wanted]
    return any(any_match(value, patterns) for value in attributes.get(key, ()))


def takers(
    rules: Sequence[Rule], source: str, event: Event, standing: Standing, routes: Mapping[str, int]
) -> dict[str, int | None]:
    """The rules that want an event, each with the thread that a route leads to. A route bypasses `on`."""
    if standing.automatic:
        return {}
    matched = matching(rules, source, event, standing.attributes)
    return {
        rule.name: routes.get(rule.name)
        for rule in rules
        if rule in matched or (standing.continues and rule.name in routes)
    }


def any_match(value: str, patterns: Sequence[str]) -> bool:
    return value in patterns or any(fnmatchcase(value, pattern) for pattern in patterns)


def check_emits(rule: Rule, events: Iterable[Event]) -> None:
    for event in events:
        if not any_match(event.type, rule.emits):
            raise BadInput(
                f"rule {rule.name} may not emit {event.type}; only its `emits` can allow that type"
            )


def emitted_by(run: Run) -> Origin:
    return Origin(RUN_SOURCE, run.spec.depth + 1, run.spec.chain, run.id)


def kept_place(rule: Rule, parent: Place | None) -> Place | None:
    """A rule that works on code or replies stays at the emitting run's place, which no report can choose."""
    return parent if rule.worktree or rule.reply else None


def too_deep(origin: Origin) -> bool:
    return origin.depth > MAX_DEPTH


def cutoff_notice(origin: Origin, event: Event, rule: Rule) -> Card:
    details = {"rule": rule.name, "type": event.type, "depth": origin.depth, "most": MAX_DEPTH}
    return Card("too_deep", details, cause=f"depth:{origin.chain}", run=origin.run, notify=rule.notify)
