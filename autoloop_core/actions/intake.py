"""Taking events in."""

from collections.abc import Iterable
from itertools import count
from typing import Any

from ..decide import routing
from ..decide.envelope import parse_json, read_events
from ..model.config import Rule
from ..model.errors import BadInput
from ..model.event import Event, Origin, Receipt
from ..model.facts import EventReceived, EventRefused, ThreadOpened
from ..model.ids import event_id
from ..store import cards, configs, events, runs, threads
from ..store.log import Log
from .recording import record


def submit(log: Log, source: str, given: Any, run: int | None = None) -> list[Receipt] | BadInput:
    """Store envelopes, or JSON bytes of them, all or none. With `run`, they are that run's emits.

    A refusal is returned and not raised, so that the caller's transaction keeps the fact of it.
    """
    with log.writing():
        try:
            origin, checked = screen(log, source, given, run)
        except BadInput as refusal:
            refuse(log, source, refusal)
            return refusal
        return accept(log, origin, checked)


def screen(log: Log, source: str, given: Any, run: int | None) -> tuple[Origin, list[Event]]:
    checked = read_events(parse_json(given, "the event") if isinstance(given, bytes) else given)
    if run is None:
        return Origin(source), checked
    parent = runs.get(log, run)
    routing.check_emits(parent.spec.rule, checked)
    return routing.emitted_by(parent), checked


def refuse(log: Log, source: str, refusal: BadInput) -> None:
    with log.writing():
        log.append(EventRefused(source, str(refusal)))


def accept(log: Log, origin: Origin, checked: list[Event]) -> list[Receipt]:
    """A batch is looked up and stored as a whole, which costs a third less than event by event."""
    rules, number, receipts = configs.current(log).rules, log.next_id("events"), []
    known = events.with_keys(log, origin.source, [event.id for event in checked if event.id])
    fresh: dict[int, Event] = {}
    takers: dict[str, tuple[Rule, list[int]]] = {rule.name: (rule, []) for rule in rules}
    for event in checked:
        if event.id and (earlier := known.setdefault(event.id, number)) != number:
            receipts.append(Receipt(event_id(earlier), True, ()))
            continue
        wanted = routing.matching(rules, origin.source, event)
        if wanted and routing.too_deep(origin):
            _cut_off(log, origin, event, wanted[0])
            wanted = []
        for rule in wanted:
            takers[rule.name][1].append(number)
        receipts.append(Receipt(event_id(number), False, tuple([rule.name for rule in wanted])))
        fresh[number] = event
        number += 1
    routed = _route(log, origin, fresh, takers.values())
    source, depth, chain, run = origin
    log.append(
        *[
            EventReceived(
                number, Origin(source, depth, chain or event_id(number), run), event, routed[number]
            )
            for number, event in fresh.items()
        ]
    )
    return receipts


def _route(
    log: Log, origin: Origin, fresh: dict[int, Event], takers: Iterable[tuple[Rule, list[int]]]
) -> dict[int, tuple[int, ...]]:
    """By event, the threads that it joins."""
    routed: dict[int, tuple[int, ...]] = dict.fromkeys(fresh, ())
    parent = runs.get(log, origin.run).spec.place if origin.run and fresh else None
    for rule, numbers in takers:
        if not numbers:
            continue
        place = routing.kept_place(rule, parent)
        subjects = [place.subject if place else fresh[number].subject for number in numbers]
        found = _threads_for(log, rule.name, place.source if place else origin.source, subjects)
        for number, subject in zip(numbers, subjects, strict=True):
            routed[number] += (found[subject],)
    return routed


def enqueue(log: Log, rule: str, origin: Origin, event: Event) -> None:
    """An event of the core's own, which goes straight to one rule."""
    number, thread = log.next_id("events"), thread_for(log, rule, origin.source, event.subject)
    log.append(
        EventReceived(number, origin._replace(chain=origin.chain or event_id(number)), event, (thread,))
    )


def thread_for(log: Log, rule: str, source: str, subject: str) -> int:
    return _threads_for(log, rule, source, [subject])[subject]


def _threads_for(log: Log, rule: str, source: str, subjects: list[str]) -> dict[str, int]:
    found = threads.routed(log, rule, source, subjects)
    if missing := [subject for subject in dict.fromkeys(subjects) if subject not in found]:
        opened = dict(zip(missing, count(log.next_id("threads"))))
        log.append(*[ThreadOpened(thread, rule, source, subject) for subject, thread in opened.items()])
        found |= opened
    return found


def _cut_off(log: Log, origin: Origin, event: Event, rule: Rule) -> None:
    notice = routing.cutoff_notice(origin, event, rule)
    if notice.cause and not cards.latest_with_cause(log, notice.cause):
        record(log, [notice])
