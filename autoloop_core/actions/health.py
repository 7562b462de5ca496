"""What the daemon records about itself and its plugins."""

import os
from typing import Any

from ..decide import pausing
from ..decide.loops import PLANNING
from ..model.card import Card
from ..model.facts import Noted, PluginFailed, PluginRecovered
from ..model.version import __version__
from ..store import cards, chats, configs, holds, runs
from ..store.log import Log
from ..system.build import INSTALLED
from .finishing import finish_abandoned
from .recording import clear, record
from .requests import ask_to_stop
from .timers import follow_clock


def abandoned_runs(log: Log) -> list[runs.Row]:
    """What is running as a daemon starts, but for planning, which a command runs."""
    return [row for row in runs.running(log) if row.rule != PLANNING]


def daemon_started(log: Log) -> None:
    """Take up what the last daemon left, and try held agents at once: a restart is often the fix."""
    with log.writing() as now:
        abandoned = abandoned_runs(log)
        for row in abandoned:
            finish_abandoned(log, row)
        if abandoned:
            log.append(Noted("recovered", {"count": len(abandoned)}))
        log.append(Noted("started", {"version": __version__}))
        mendable = ("agent_login", "agent_missing", "agent_network")
        record(log, [pausing.tried_now(hold, now) for hold in holds.every(log) if hold.topic in mendable])
        follow_clock(log)
        ask_to_stop(log, False)
        tick(log, {})


def tick(log: Log, details: dict[str, Any]) -> None:
    with log.writing() as now:
        own = {"pid": os.getpid(), "version": __version__, "installed": INSTALLED}
        log.set_mark("daemon", {"tick": now, **own, **details})


def set_mark(log: Log, name: str, value: Any) -> None:
    with log.writing():
        log.set_mark(name, value)


def clock_jumped(log: Log, seconds: float) -> None:
    with log.writing():
        log.append(Noted("clock_forward" if seconds > 0 else "clock_back", {"seconds": abs(seconds)}))
        follow_clock(log)


def note(log: Log, topic: str, details: dict[str, Any]) -> None:
    with log.writing():
        log.append(Noted(topic, details))


def tell(log: Log, topic: str, details: dict[str, Any], cause: str | None = None) -> None:
    with log.writing():
        record(log, [Card(topic, details, cause=cause, notify=configs.current(log).notify)])


def owner_of(name: str) -> str:
    """The parts of a plugin's work fail one by one, as "NAME (PART)", and share one card."""
    return name.partition(" ")[0]


def tell_failure(log: Log, name: str, error: str) -> None:
    tell(log, "plugin", {"name": owner_of(name), "error": error}, f"plugin:{owner_of(name)}")


def set_health(log: Log, name: str, error: str | None, quietly: bool = False, gone: bool = False) -> None:
    """Only a change is logged, not every retry. `quietly` is for a fault that has its notice already."""
    with log.writing():
        failed, owner = holds.failed_plugins(log), owner_of(name)
        before, cause = failed.pop(name, None), f"plugin:{owner}"
        if error and not before and not quietly:
            tell_failure(log, name, error)
        if error != before:
            log.append(PluginFailed(name, error) if error else PluginRecovered(name))
        if not error and owner not in map(owner_of, failed):
            told = cards.open_with_cause(log, cause)
            clear(log, cause)
            if told and chats.reached(log, told) and not gone:
                tell(log, "plugin_recovered", {"name": owner})
