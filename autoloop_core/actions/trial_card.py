"""A card whose only purpose is to show that it arrives."""

from ..model.card import Card
from ..model.facts import CardClosed
from ..model.ids import card_id
from ..store import cards, chats, outbox
from ..store.log import Log
from .recording import record
from .run_views import View


def send(log: Log, notify: tuple[str, ...], answerable: bool) -> int:
    with log.writing():
        number = log.next_id("cards")
        record(log, [Card("test", {}, ("arrived",) if answerable else (), notify=notify, urgent=True)])
        return number


def progress(log: Log, number: int) -> View:
    """It is `settled` once it has arrived everywhere, or has failed somewhere."""
    with log.reading():
        stored, waiting = cards.get(log, number), outbox.of_lane(log, card_id(number))
        waiting = [one for one in waiting if one.step.kind != "update"]
        error = next((one.error for one in waiting if one.error), None)
        return {
            "card": card_id(number),
            "delivered": not waiting and (bool(chats.reached(log, number)) or stored.state == "answered"),
            "answered": stored.state == "answered",
            "settled": not waiting or error is not None,
            "error": error,
        }


def withdraw(log: Log, number: int) -> None:
    with log.writing():
        if cards.get(log, number).state == "open":
            log.append(CardClosed(number, "expired"))
