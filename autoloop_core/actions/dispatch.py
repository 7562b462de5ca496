"""One look at the state: what has fallen due, and what the daemon should now start or stop."""

from typing import NamedTuple

from ..decide import pausing
from ..decide.cards import when_due
from ..model.config import Rule
from ..model.run import Run
from ..store import cards, configs, holds, loops, runs
from ..store.log import Log
from . import planning, timers
from .recording import record
from .starting import start_runs


class Look(NamedTuple):
    started: list[Run]
    stopping: list[int]
    checks: list[Rule]
    next_due: float | None


def look(log: Log) -> Look:
    with log.writing() as now:
        config = configs.current(log)
        record(log, [pausing.lifted(hold) for hold in holds.due(log, now) if hold.scope != "agent"])
        record(log, [when_due(card, now) for card in cards.due(log, now, timers.MOST_PER_LOOK)])
        timers.advance(log, config)
        running = planning.end_forgotten(log, runs.running(log))
        started, checks = start_runs(log, config, running), timers.waiting_checks(log, config)
        moments = (holds.next_due(log, now), cards.next_due(log), loops.next_due(log))
        next_due = min((moment for moment in moments if moment is not None), default=None)
        return Look(started, [row.id for row in running if row.stop], checks, next_due)
