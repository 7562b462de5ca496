"""Paired people, and what they have said."""

from sqlite3 import Connection

from ...model import facts
from ...model.codec import dump
from .registry import folds


@folds
def _paired(fact: facts.Paired, db: Connection, seq: int, at: float) -> None:
    db.execute("insert or replace into people values (?, ?, ?)", (*fact, at))


@folds
def _unpaired(fact: facts.Unpaired, db: Connection, seq: int, at: float) -> None:
    db.execute("delete from people where chat = ?", fact)


@folds
def _heard(fact: facts.Heard, db: Connection, seq: int, at: float) -> None:
    row = (seq, fact.chat, fact.said.id, at, dump(fact.said))
    db.execute("insert into inbox (id, chat, key, at, said) values (?, ?, ?, ?, ?)", row)


@folds
def _attended(fact: facts.Attended, db: Connection, seq: int, at: float) -> None:
    db.execute("update inbox set said = null where id = ?", (fact.heard,))
    db.execute(
        "insert into chats (chat, wrote) select chat, id from inbox where id = ?1"
        " on conflict do update set wrote = max(wrote, ?1)",
        fact,
    )


@folds
def _focused(fact: facts.Focused, db: Connection, seq: int, at: float) -> None:
    db.execute(
        "insert into chats (chat, loop, focused) values (?1, ?2, ?3)"
        " on conflict do update set loop = ?2, focused = ?3",
        (*fact, seq),
    )
