"""Appending what was decided. It keeps the rule that one cause has one card, open while the cause stands."""

from collections.abc import Iterable

from ..decide.cards import first_due
from ..model.card import Card
from ..model.facts import CardClosed, CardOpened, CauseCleared, Fact, HoldLifted
from ..store import cards, configs, holds, runs
from ..store.log import Log
from . import rules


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
        if card.notify and card.kind == "notice" and not card.urgent and configs.current(log).quiet:
            card = card._replace(urgent=_is_urgent(log, card))
        log.append(CardOpened(log.next_id("cards"), card, first_due(card, log.now)))


def _is_urgent(log: Log, card: Card) -> bool:
    if card.run:
        return runs.get(log, card.run).spec.rule.urgent
    rule = rules.find(log, configs.current(log), card.details.get("rule", ""))
    return bool(rule and rule.urgent)
