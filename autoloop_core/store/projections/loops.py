"""Loops, their timers and their memory."""

from sqlite3 import Connection

from ...model import facts
from ...model.codec import dump
from .registry import folds


@folds
def _loop_set(fact: facts.LoopSet, db: Connection, seq: int, at: float) -> None:
    loop = fact.loop
    db.execute(
        """insert into loops (name, made, changed, from_file, runs_per_day, loop)
        values (?1, ?2, ?2, ?3, ?4, ?5)
        on conflict do update set changed = ?2, runs_per_day = ?4, loop = ?5""",
        (loop.name, seq, loop.mission is None, loop.runs_per_day, dump(loop)),
    )


@folds
def _loop_timed(fact: facts.LoopTimed, db: Connection, seq: int, at: float) -> None:
    db.execute(
        "update loops set changed = ?, state = ?, due = ?, timed = ?, timer = ? where name = ?",
        (seq, fact.timer.state, fact.timer.due, at, dump(fact.timer), fact.name),
    )


@folds
def _loop_remembered(fact: facts.LoopRemembered, db: Connection, seq: int, at: float) -> None:
    # In a merge patch null removes a key, which leaves that field at its default.
    db.execute(
        "update loops set changed = ?, memory = json_patch(memory, ?) where name = ?",
        (seq, dump(fact.changes), fact.name),
    )
    db.execute(
        """update loops set checking = json_extract(memory, '$.checking'),
        helping = json_array_length(memory, '$.helpers') where name = ?""",
        (fact.name,),
    )


@folds
def _slots_skipped(fact: facts.SlotsSkipped, db: Connection, seq: int, at: float) -> None:
    db.execute("update loops set skipped = skipped + ?2 where name = ?1", fact)
