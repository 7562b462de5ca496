"""Appending what was decided. It keeps the rule that one cause has one card, open while the cause stands."""

from collections.abc import Iterable

from ..decide.cards import first_due
from ..model.card import Card
from ..model.facts import CardClosed, CardOpened, CauseCleared, Fact, HoldLifted
from ..store import cards, holds
from ..store.log import Log


def record(log: Log, decisions: Iterable[Fact]) -> None:
    for decision in decisions:
        if isinstance(decision, Card):
            _open(log, decision)
            continue
        if not isinstance(decision, CauseCleared):
            log.append(decision)
        if isinstance(decision, HoldLifted | CauseCleared):
            clear(log, decision.cause)


def clear(log: Log, cause: str) -> None:
    """Close the cause's card, unless something still has that cause."""
    card = cards.open_with_cause(log, cause)
    if card and not holds.cause_stands(log, cause):
        log.append(CardClosed(card, "cleared"))


def _open(log: Log, card: Card) -> None:
    if not (card.cause and cards.open_with_cause(log, card.cause)):
        log.append(CardOpened(log.next_id("cards"), card, first_due(card, log.now)))
