"""Queries on holds, and on the health of plugins and the daemon."""

import json
from collections.abc import Iterable
from typing import Any

from ..model import codec
from ..model.errors import Damaged
from ..model.hold import Hold, Scope
from .log import Log

_HOLDS = "select scope, target, cause, since, until, hold from holds"


def _read(rows: Iterable[Any]) -> list[Hold]:
    found = []
    for scope, target, cause, since, until, text in rows:
        try:
            found.append(codec.load(Hold, text, "a hold"))
        except Damaged as error:
            found.append(Hold(scope, target, cause, "damaged", {"error": str(error)}, since, until))
    return found


def on(log: Log, scope: Scope, target: str = "") -> list[Hold]:
    return _read(log.execute(f"{_HOLDS} where scope = ? and target = ?", (scope, target)))


def every(log: Log) -> list[Hold]:
    return _read(log.execute(_HOLDS))


def with_cause(log: Log, cause: str) -> list[Hold]:
    return _read(log.execute(f"{_HOLDS} where cause = ?", (cause,)))


def one_per_cause(log: Log) -> list[tuple[Hold, int]]:
    """A hold for each cause, and how many share it."""
    rows = log.execute(
        "select scope, target, cause, min(since), until, hold, count(*) from holds group by cause order by 4"
    ).fetchall()
    return list(zip(_read(row[:-1] for row in rows), (row[-1] for row in rows), strict=True))


def due(log: Log, now: float) -> list[Hold]:
    rows = log.execute(
        f"{_HOLDS} where until <= ?1 union {_HOLDS} where until is not null and since > ?1", (now,)
    )
    return [hold for hold in _read(rows) if hold.due(now)]


def next_due(log: Log, now: float) -> float | None:
    found: float | None = log.value("select min(until) from holds where until > ?", now)
    return found


def cause_stands(log: Log, cause: str) -> bool:
    """Whether any hold or troubled thread still has this cause."""
    return bool(
        log.value(
            "select 1 from holds where cause = ?1 union all select 1 from troubles where cause = ?1", cause
        )
    )


def failed_plugins(log: Log) -> dict[str, str]:
    return dict(log.execute("select name, error from plugins"))


def notes_since(log: Log, moment: float) -> list[tuple[str, float, dict[str, Any]]]:
    """The latest note of each topic."""
    rows = log.execute("select topic, at, details from notes where at > ? order by at", (moment,))
    return [(topic, at, json.loads(details)) for topic, at, details in rows]


def noted_at(log: Log, topic: str) -> float | None:
    found: float | None = log.value("select at from notes where topic = ?", topic)
    return found
