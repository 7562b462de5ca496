"""Queries on the outbox."""

import json
from typing import Any

from ..model.outbox import Sent, Step, Via, Waiting, thread_lane
from .log import Log


def _read(log: Log, where: str, *parameters: Any) -> list[Waiting]:
    rows = log.execute(
        f"select via, name, key, lane, kind, details, run, begun, error from outbox where {where}", parameters
    )
    return [
        Waiting(Step(via, name, key, lane, kind, json.loads(details), run), bool(begun), error)
        for via, name, key, lane, kind, details, run, begun, error in rows
    ]


def waiting(log: Log, via: Via, to: str) -> list[Waiting]:
    return _read(log, "via = ? and name = ? order by queued", via, to)


def find(log: Log, step: Step) -> Waiting | None:
    return next(iter(_read(log, "via = ? and name = ? and key = ?", step.via, step.to, step.key)), None)


def replies(log: Log, most: int = -1) -> list[Waiting]:
    return _read(log, "via = 'source' order by queued limit ?", most)


def of_run(log: Log, run: int) -> list[Waiting]:
    return _read(log, "via = 'source' and run = ? order by queued", run)


def counts(log: Log) -> dict[str, int]:
    return dict(log.execute("select name, count(*) from outbox group by name"))


def kinds_owed(log: Log, thread: int) -> list[str]:
    return log.column("select kind from outbox where lane = ?", thread_lane(thread))


def ended(log: Log, run: int) -> list[tuple[str, Sent, str | None]]:
    """Each step of a run's reply that has left the outbox: its kind, what it made, and why it did not."""
    rows = log.execute("select kind, link, made, error from replies where run = ? order by seq", (run,))
    return [(kind, Sent(None, link, commit), error) for kind, link, commit, error in rows]


def made_commit(log: Log, commit: str) -> bool:
    return bool(log.value("select 1 from replies where made = ?", commit))
