"""A card: a question or a notice for the person."""

from typing import Any, Literal, NamedTuple

CardState = Literal["open", "answered", "dismissed", "cleared", "expired"]
PROPOSALS = ("plan", "order")  # the topics of what a chat asks to have confirmed


class Card(NamedTuple):
    """`topic` names the message that `details` fill in, so decisions hold no wording.

    A card with options is a question. On the topic "ask" they are an agent's own words; on
    any other they name what choosing them does. Cards with one `cause` are never open together.
    """

    topic: str
    details: dict[str, Any]
    options: tuple[str, ...] = ()
    cause: str | None = None
    run: int | None = None
    thread: int | None = None  # the thread that waits for the answer
    notify: tuple[str, ...] = ()
    urgent: bool = False
    awaited: bool = False  # it is the reply to something said in the chat that `notify` names

    @property
    def kind(self) -> Literal["question", "notice"]:
        return "question" if self.options or self.topic == "ask" else "notice"


class StoredCard(NamedTuple):
    id: int
    card: Card
    state: CardState
    opened: float
    reminders: int = 0
    answer: str | None = None


class CardView(NamedTuple):
    """A card in words. Its text comes from agents and events, so it must be shown as plain text."""

    id: str
    kind: Literal["question", "notice"]
    title: str
    text: str
    options: tuple[str, ...]
    state: CardState
    run: str | None
    opened: str
    answer: str | None
