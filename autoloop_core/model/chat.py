"""What passes between the core and a notifier: messages out, and words and clicks in."""

from typing import Literal, NamedTuple

TERMINAL, EDITOR = "(terminal)", "(editor)"
LOCAL = (TERMINAL, EDITOR)  # these stand where a notifier's name would, and a command serves them
TALK = "(chat)"  # the rule of ordinary talk
CHAT_SOURCE = "chat"


def chat_of(notifier: str, person: str | None) -> str:
    """Where a message goes: a notifier's channel, or one person on it."""
    return notifier if person is None else f"{notifier}:{person}"


def parts_of(chat: str) -> tuple[str, str | None]:
    notifier, colon, person = chat.partition(":")
    return notifier, person if colon else None


class Message(NamedTuple):
    """Its words come from agents and events, so all of them must be shown as plain text.

    A line of chat has only `text`. An open question has a `ticket`, which its buttons must give back.
    """

    text: str
    title: str = ""
    options: tuple[str, ...] = ()
    footer: str = ""  # how to answer by typing, or how it was answered
    card: str | None = None
    ticket: str | None = None  # letters, digits and -, at most 40
    typed: bool = False  # whether the person's own words answer it too
    language: str = "en"


class Delivery(NamedTuple):
    """`key` is the same on every try, and for every person: letters, digits and -, at most 50.

    `person` is None for a channel.
    """

    key: str
    person: str | None = None


class Pace(NamedTuple):
    """At most `messages` in any `seconds`."""

    messages: int
    seconds: float


class Said(NamedTuple):
    """A direct message. `id` is the same when the platform delivers it again."""

    person: str
    text: str
    id: str
    at: float | None = None  # when it was written, in seconds since 1970
    replies_to: str | None = None  # what `send` gave for the message that it answers
    quoted: str = ""  # or that message's text, where the platform gives no id
    name: str = ""


class Click(NamedTuple):
    """Options count from 1. `person` is None where the platform names no sender."""

    ticket: str
    option: int | None = None
    text: str | None = None
    person: str | None = None


class Clicked(NamedTuple):
    """`note` is a line for whoever clicked, and `message` the card as it stands. Strangers get neither."""

    state: Literal["taken", "late", "invalid", "stranger"]
    note: str = ""
    message: Message | None = None
