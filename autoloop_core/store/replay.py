"""Folding the whole log again, to check the projections or to replace them."""

import sqlite3
from collections.abc import Callable
from itertools import zip_longest

from ..model.errors import Damaged
from . import schema
from .log import TEMPORARY, Log
from .projections import project

Progress = Callable[[int], None]
_STEP = 5000


def verify(log: Log, progress: Progress) -> list[str]:
    """What is wrong, if anything. It takes no write lock, so the daemon goes on."""
    with log.reading(), Log(TEMPORARY) as replayed, replayed.writing():
        problems = [line for line in log.column("pragma quick_check") if line != "ok"]
        problems += _replay(log, replayed, progress)
        return problems + [
            f"the table `{table}` differs from the log; run `autoloop rebuild`"
            for table in schema.PROJECTIONS
            if _differs(table, log, replayed)
        ]


def rebuild(log: Log, progress: Progress) -> list[str]:
    """Replace the projections, and name the facts that had to be passed over."""
    with log.writing():
        for table in schema.PROJECTIONS:
            log.execute(f"drop table if exists {table}")
        log.db.executescript(schema.DERIVED)
        return _replay(log, log, progress)


def _replay(source: Log, target: Log, progress: Progress) -> list[str]:
    problems, previous = [], 0
    for entry in source.entries():
        if entry.seq != previous + 1:
            problems.append(f"facts {previous + 1} to {entry.seq - 1} are missing from the log")
        previous = entry.seq
        try:
            fact = entry.fact()
            project(type(fact), {entry.seq: fact}, target.conn, entry.at)
        except Damaged as error:
            problems.append(str(error))
        except (sqlite3.IntegrityError, sqlite3.ProgrammingError, TypeError, ValueError) as error:
            problems.append(f"fact {entry.seq} ({entry.kind}) does not fit those before it: {error}")
        if entry.seq % _STEP == 0:
            progress(_STEP)
    return problems


def _differs(table: str, live: Log, replayed: Log) -> bool:
    if not live.db[table].exists():
        return True
    query = f"select * from {table} order by {', '.join(replayed.db.table(table).pks)}"
    return any(ours != theirs for ours, theirs in zip_longest(live.execute(query), replayed.execute(query)))
