"""Queries on cards."""

from collections.abc import Iterable
from typing import Any

from ..model import codec
from ..model.card import Card, StoredCard
from ..model.errors import Damaged
from ..model.ids import card_id, unknown
from .log import Log

_CARDS = "select id, card, state, opened, reminders, answer from cards"


def _read(rows: Iterable[Any]) -> list[StoredCard]:
    found = []
    for number, text, *rest in rows:
        try:
            card = codec.load(Card, text, f"card {card_id(number)}")
        except Damaged as error:
            card = Card("damaged", {"error": str(error)})
        found.append(StoredCard(number, card, *rest))
    return found


def get(log: Log, card: int) -> StoredCard:
    for found in _read(log.execute(f"{_CARDS} where id = ?", (card,))):
        return found
    raise unknown("card", card_id(card))


def open_of_kind(log: Log, kind: str, most: int = -1) -> list[StoredCard]:
    return _read(log.execute(f"{_CARDS} where state = 'open' and kind = ? order by id limit ?", (kind, most)))


def newest_notices(log: Log, most: int) -> list[StoredCard]:
    """So many of the open ones, oldest first."""
    query = f"{_CARDS} where state = 'open' and kind = 'notice' order by id desc limit ?"
    return _read(log.execute(query, (most,)))[::-1]


def count_open(log: Log, kind: str) -> int:
    return int(log.value("select count(*) from cards where state = 'open' and kind = ?", kind))


def every(log: Log) -> list[StoredCard]:
    return _read(log.execute(f"{_CARDS} order by id"))


def of_run(log: Log, run: int) -> list[StoredCard]:
    return _read(log.execute(f"{_CARDS} where run = ? order by id", (run,)))


def latest_with_cause(log: Log, cause: str) -> tuple[int, str] | None:
    """Its id and state."""
    found: tuple[int, str] | None = log.execute(
        "select id, state from cards where cause = ? order by id desc limit 1", (cause,)
    ).fetchone()
    return found


def open_with_cause(log: Log, cause: str) -> int | None:
    latest = latest_with_cause(log, cause)
    return latest[0] if latest and latest[1] == "open" else None


def due(log: Log, now: float, most: int) -> list[StoredCard]:
    return _read(log.execute(f"{_CARDS} where due <= ? order by due limit ?", (now, most)))


def next_due(log: Log) -> float | None:
    found: float | None = log.value("select min(due) from cards where due is not null")
    return found


def open_questions_of(log: Log, rule: str) -> list[int]:
    return log.column("select question from threads where rule = ? and question is not null", rule)


def asked_by_runs_of(log: Log, rule: str) -> list[int]:
    """The open questions that its runs have raised, also those for which no thread waits."""
    return log.column(
        """select cards.id from cards cross join runs on runs.id = run
        where state = 'open' and kind = 'question' and rule = ?""",
        rule,
    )
