"""Events that come with a source's word on them: who is behind each, and whether that one is trusted."""

from collections.abc import Sequence
from typing import Any

from ..decide.envelope import read_event
from ..decide.routing import takers
from ..model.calendar import stamp
from ..model.event import Event, Origin, Receipt, Sighting, Standing
from ..model.facts import EventAdmitted, EventDistrusted, EventReceived
from ..model.ids import event_id, unknown
from ..store import configs, events, outbox, screening, threads
from ..store.log import Log
from .intake import thread_for
from .run_views import View


def witness(
    log: Log, source: str, sightings: Sequence[Sighting], cursor: tuple[str, Any] | None
) -> list[Receipt]:
    """Store the events and the cursor that lies past them, all or none."""
    with log.writing():
        receipts = [_store(log, source, read_event(envelope), standing) for envelope, standing in sightings]
        if cursor:
            log.set_mark(cursor_mark(source, cursor[0]), cursor[1])
        return receipts


def cursor_mark(source: str, name: str) -> str:
    return f"cursor {source} {name}"


def _store(log: Log, source: str, event: Event, standing: Standing) -> Receipt:
    earlier = event.id and events.with_keys(log, source, [event.id]).get(event.id)
    if standing.twins and not earlier:
        earlier = events.with_key_between(log, source, *standing.twins)
    if earlier:
        return Receipt(event_id(earlier), True, ())
    if standing.commit and outbox.made_commit(log, standing.commit):
        standing = standing._replace(automatic=True)
    number, wanted = log.next_id("events"), _takers(log, source, event, standing)
    passed = wanted if standing.trusted else {}
    routed, screened = _threads(log, source, event, passed), bool(wanted and not passed)
    origin = Origin(source, chain=event_id(number))
    log.append(EventReceived(number, origin, event, routed, standing._replace(screened=screened)))
    return Receipt(event_id(number), False, tuple(passed))


def _takers(log: Log, source: str, event: Event, standing: Standing) -> dict[str, int | None]:
    routes = threads.led_to(log, source, event.subject)
    return takers(configs.current(log).rules, source, event, standing, routes)


def _threads(log: Log, source: str, event: Event, wanted: dict[str, int | None]) -> tuple[int, ...]:
    return tuple(thread or thread_for(log, rule, source, event.subject) for rule, thread in wanted.items())


def admit(log: Log, number: int) -> list[str]:
    """Let an event through to the rules that want it now, and give their names."""
    with log.writing():
        if screening.state(log, number) is None:
            raise unknown("event", event_id(number))
        fact = events.received(log, events.envelope(log, number))
        source, event = fact.origin.source, fact.event
        wanted = _takers(log, source, event, fact.standing or Standing())
        log.append(EventAdmitted(number, _threads(log, source, event, wanted)))
        return list(wanted)


def judge(log: Log, numbers: Sequence[int], trusted: bool) -> None:
    """The source's late verdict. The person may have let an event through meanwhile."""
    with log.writing():
        for number in numbers:
            if screening.state(log, number) != "unverified":
                continue
            if trusted:
                admit(log, number)
            else:
                log.append(EventDistrusted(number))


def listing(log: Log, since: float, most: int) -> list[View]:
    zone = configs.current(log).timezone
    return [
        found._asdict() | {"event": event_id(found.event), "at": stamp(found.at, zone)}
        for found in screening.newest(log, since, most)
    ]
