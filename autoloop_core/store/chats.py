"""Queries on chats: who is paired, what they have said, and which cards have reached them."""

from typing import NamedTuple

from ..model import codec
from ..model.chat import Said, parts_of
from .log import Log


class Person(NamedTuple):
    chat: str
    name: str
    since: float


class Waiting(NamedTuple):
    """A message that has not been attended to. `at` is when it arrived."""

    id: int
    chat: str
    at: float
    said: Said


class Place(NamedTuple):
    """Where in the log the person last wrote, and where the chat turned to its loop."""

    wrote: int = 0
    loop: str | None = None
    focused: int = 0


def people(log: Log, notifier: str | None = None) -> list[Person]:
    found = map(Person._make, log.execute("select * from people order by since"))
    return [person for person in found if notifier in (None, parts_of(person.chat)[0])]


def is_paired(log: Log, chat: str) -> bool:
    return bool(log.value("select 1 from people where chat = ?", chat))


def was_heard(log: Log, chat: str, key: str) -> bool:
    return bool(log.value("select 1 from inbox where chat = ? and key = ?", chat, key))


def unattended(log: Log) -> list[tuple[int, str]]:
    """The id and chat of each, oldest first."""
    return log.execute("select id, chat from inbox where said not null order by id").fetchall()


def waiting(log: Log, heard: int) -> Waiting:
    chat, at, said = log.execute("select chat, at, said from inbox where id = ?", (heard,)).fetchone()
    return Waiting(heard, chat, at, codec.load(Said, said, "a message of the chat"))


def place(log: Log, chat: str) -> Place:
    return Place(
        *log.execute("select wrote, loop, focused from chats where chat = ?", (chat,)).fetchone() or ()
    )


def cards_since(log: Log, chat: str, seq: int, until: float, most: int) -> list[int]:
    """Those that arrived after a place in the log and by a time, newest first."""
    query = "select card from deliveries where chat = ? and seq > ? and at <= ? order by seq desc limit ?"
    return log.column(query, chat, seq, until, most)


def open_questions(log: Log, chat: str, until: float, most: int) -> list[int]:
    """Those that had reached the chat by a time."""
    return log.column(
        """select id from cards where state = 'open' and kind = 'question' and exists (
            select 1 from deliveries indexed by deliveries_by_card where card = id and chat = ? and at <= ?
        ) order by id desc limit ?""",
        chat,
        until,
        most,
    )


def card_sent_as(log: Log, chat: str, message: str) -> int | None:
    found: int | None = log.value(
        "select card from deliveries where message = ? and +chat = ? order by seq desc", message, chat
    )
    return found


def reached(log: Log, card: int) -> list[str]:
    return log.column("select distinct chat from deliveries where card = ?", card)
