"""Queries on events."""

from typing import NamedTuple

from ..model.errors import Damaged
from ..model.event import Event, Queued
from ..model.facts import EventReceived
from .log import Log


class Envelope(NamedTuple):
    id: int
    fact: int
    source: str
    key: str | None
    type: str
    subject: str
    depth: int
    chain: str
    run: int | None


def with_keys(log: Log, source: str, keys: list[str]) -> dict[str, int]:
    """By key, the ids of those that the source has sent before."""
    query = f"select key, id from events where source = ? and key in ({', '.join('?' * len(keys))})"
    return dict(log.execute(query, (source, *keys))) if keys else {}


def with_key_between(log: Log, source: str, first: str, last: str) -> int | None:
    found: int | None = log.value(
        "select id from events where source = ? and key between ? and ?", source, first, last
    )
    return found


def envelope(log: Log, event: int) -> Envelope:
    row = log.execute("select * from events where id = ?", (event,)).fetchone()
    if row is None:
        raise Damaged(f"event e{event} is missing; run `autoloop verify`")
    return Envelope._make(row)


def whole(log: Log, found: Envelope) -> Event:
    """With its data, which stands in the log alone."""
    return received(log, found).event


def received(log: Log, found: Envelope) -> EventReceived:
    fact = log.entry(found.fact).fact()
    if not isinstance(fact, EventReceived):
        raise Damaged(f"fact {found.fact} should hold event e{found.id}; run `autoloop verify`")
    return fact


def emitted_by(log: Log, run: int) -> list[Envelope]:
    return list(map(Envelope._make, log.execute("select * from events where run = ? order by id", (run,))))


def queued(log: Log, thread: int, most: int) -> list[Queued]:
    rows = log.execute(
        "select id, type, depth, chain from queue join events on id = event"
        " where thread = ? order by event limit ?",
        (thread, most),
    )
    return list(map(Queued._make, rows))
