"""The conditions that work runs under: configuration, holds and health."""

from sqlite3 import Connection

from ...model import facts
from ...model.codec import dump
from .registry import folds


@folds
def _config_loaded(fact: facts.ConfigLoaded, db: Connection, seq: int, at: float) -> None:
    db.execute("insert or replace into config values (1, ?, ?, null)", (seq, fact.digest))
    db.execute("insert into configs values (?)", (seq,))


@folds
def _config_rejected(fact: facts.ConfigRejected, db: Connection, seq: int, at: float) -> None:
    db.execute("insert or replace into config values (1, (select fact from config), ?, ?)", fact)


@folds
def _hold_placed(fact: facts.HoldPlaced, db: Connection, seq: int, at: float) -> None:
    hold = fact.hold
    db.execute(
        "insert or replace into holds values (?, ?, ?, ?, ?, ?)",
        (hold.scope, hold.target, hold.cause, hold.since, hold.until, dump(hold)),
    )
    if hold.scope == "thread":
        db.execute("update threads set held = 1 where id = ?", (int(hold.target),))


@folds
def _hold_lifted(fact: facts.HoldLifted, db: Connection, seq: int, at: float) -> None:
    db.execute("delete from holds where scope = ? and target = ? and cause = ?", fact)
    if fact.scope == "thread":
        db.execute(
            "update threads set held = exists (select 1 from holds where scope = 'thread' and target = ?)"
            " where id = ?",
            (fact.target, int(fact.target)),
        )


@folds
def _limit_raised(fact: facts.LimitRaised, db: Connection, seq: int, at: float) -> None:
    db.execute("insert or replace into ceilings values (?, ?, ?, ?)", fact)


@folds
def _failures_forgiven(fact: facts.FailuresForgiven, db: Connection, seq: int, at: float) -> None:
    db.execute("update rules set failures = 0 where name = ?", fact)


@folds
def _plugin_failed(fact: facts.PluginFailed, db: Connection, seq: int, at: float) -> None:
    db.execute("insert or replace into plugins values (?, ?)", fact)


@folds
def _plugin_recovered(fact: facts.PluginRecovered, db: Connection, seq: int, at: float) -> None:
    db.execute("delete from plugins where name = ?", fact)


@folds
def _noted(fact: facts.Noted, db: Connection, seq: int, at: float) -> None:
    db.execute("insert or replace into notes values (?, ?, ?)", (fact.topic, at, dump(fact.details)))
