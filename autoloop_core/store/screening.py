"""Queries on events that a rule wants, and whose actor is not known to be trusted."""

from typing import NamedTuple

from .log import Log


class Screened(NamedTuple):
    event: int
    source: str
    type: str
    subject: str
    actor: str
    state: str
    at: float


_SCREENED = "select event, source, type, subject, actor, state, at from screened join events on id = event"


def unverified(log: Log, source: str) -> list[Screened]:
    query = f"{_SCREENED} where state = 'unverified' and source = ? order by event"
    return list(map(Screened._make, log.execute(query, (source,))))


def newest(log: Log, since: float, most: int) -> list[Screened]:
    rows = log.execute(f"{_SCREENED} where at >= ? order by at desc, event desc limit ?", (since, most))
    return list(map(Screened._make, rows))


def count(log: Log, since: float) -> int:
    return int(log.value("select count(*) from screened where at >= ?", since))


def state(log: Log, event: int) -> str | None:
    found: str | None = log.value("select state from screened where event = ?", event)
    return found
