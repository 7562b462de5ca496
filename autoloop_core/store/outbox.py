"""Queries on the outbox."""

import json
from collections import Counter
from collections.abc import Sequence
from typing import Any

from ..model.chat import LOCAL, parts_of
from ..model.outbox import Sent, Step, StepKind, Via, Waiting, thread_lane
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
    """By notifier or source. An update only repeats what has been delivered."""
    found = Counter[str]()
    for name, count in log.execute("select name, count(*) from outbox where kind != 'update' group by name"):
        found[parts_of(name)[0]] += count
    return {name: count for name, count in found.items() if name not in LOCAL}


def chats(log: Log) -> list[str]:
    """Those that something waits for. The recursion hops in the index, so a long queue costs nothing."""
    return log.column(
        """with recursive found (chat) as (
            select min(name) from outbox where via = 'notifier'
            union all
            select (select min(name) from outbox where via = 'notifier' and name > chat)
            from found where chat not null
        )
        select chat from found where chat not null"""
    )


def oldest(log: Log, chat: str, kinds: Sequence[StepKind], most: int) -> list[Step]:
    of_kind = "select * from (select rowid, queued from outbox where via = 'notifier' and name = ?1"
    each = " union all ".join(f"{of_kind} and kind = '{kind}' order by queued limit ?2)" for kind in kinds)
    found = _read(log, f"rowid in (select rowid from ({each})) order by queued, key limit ?2", chat, most)
    return [waiting.step for waiting in found]


def unfailed(log: Log, chat: str) -> list[Step]:
    return [waiting.step for waiting in _read(log, "via = 'notifier' and name = ? and error is null", chat)]


def latest_queued(log: Log, chat: str) -> int | None:
    found: int | None = log.value("select max(queued) from outbox where via = 'notifier' and name = ?", chat)
    return found


def kinds_owed(log: Log, thread: int) -> list[str]:
    return log.column("select kind from outbox where lane = ?", thread_lane(thread))


def ended(log: Log, run: int) -> list[tuple[str, Sent, str | None]]:
    """Each step of a run's reply that has left the outbox: its kind, what it made, and why it did not."""
    rows = log.execute("select kind, link, made, error from replies where run = ? order by seq", (run,))
    return [(kind, Sent(None, link, commit), error) for kind, link, commit, error in rows]


def made_commit(log: Log, commit: str) -> bool:
    return bool(log.value("select 1 from replies where made = ?", commit))


def of_lane(log: Log, lane: str) -> list[Waiting]:
    return _read(log, "lane = ?", lane)


def is_on_its_way(log: Log, chat: str) -> bool:
    query = "select 1 from outbox where via = 'notifier' and name = ? and begun and error is null"
    return bool(log.value(query, chat))
