"""What each system's desktop is asked to do, and a message laid out for it."""

from abc import ABC, abstractmethod
from collections.abc import Callable
from typing import NamedTuple

from autoloop_core.api import Context, Message, fitted, one_line, plain, safe

MORE = "more"
NO_DESKTOP = "there is no desktop to show it on, so it waits in `autoloop cards`"
# A taller dialog would push its own buttons off a laptop's screen.
_MOST_CHARACTERS, _MOST_LINES = 900, 24
_LONGEST_LABEL = 32


class Words(NamedTuple):
    more: str
    later: str
    send: str


_WORDS = {
    "en": Words("More…", "Later", "Send"),
    "ja": Words("その他…", "あとで", "送信"),
    "zh": Words("更多…", "稍后", "发送"),
}


class Note(NamedTuple):
    """`buttons` has a label for each option's number or `MORE`. `name` is the same whenever it is shown."""

    title: str
    body: str
    words: Words
    buttons: dict[str, str]
    typed: bool = False
    name: str = ""


class Reply(NamedTuple):
    button: str | None = None
    text: str | None = None


class Screen(ABC):
    """Each method raises `Unattended` where there is no desktop, or it goes away."""

    most_buttons: int
    most_questions: int
    """How many are on show at once."""

    @abstractmethod
    async def tell(self, note: Note, context: Context) -> None: ...

    @abstractmethod
    async def ask(self, note: Note, shown: Callable[[], None], context: Context) -> Reply:
        """Show it until the person acts. A dismissal is an empty reply. A cancellation takes it down."""

    @abstractmethod
    async def probe(self, context: Context) -> str:
        """Say what is there, and show nothing."""


def note_of(message: Message) -> Note:
    """The body lists the options, since a button has room for only a few words."""

    def fits(trial: Message) -> bool:
        body = _body(trial)
        return len(body) <= _MOST_CHARACTERS and body.count("\n") < _MOST_LINES

    flat = message._replace(title="", options=tuple(" ".join(option.split()) for option in message.options))
    body = _body(fitted(flat, fits))
    return Note(one_line(message.title) or "autoloop", body, _WORDS.get(message.language, _WORDS["en"]), {})


def _body(message: Message) -> str:
    return safe(plain(message))


def pages_of(message: Message, name: str, most_buttons: int) -> list[Note]:
    """Where the options outnumber the buttons, the last button turns the page."""
    note = note_of(message)._replace(typed=message.typed, name=name)
    buttons = [
        (str(number), one_line(f"{number}. {option}", _LONGEST_LABEL))
        for number, option in enumerate(message.options, 1)
    ]
    if len(buttons) <= most_buttons:
        return [note._replace(buttons=dict(buttons))]
    room = most_buttons - 1
    return [
        note._replace(buttons=dict(buttons[start : start + room]) | {MORE: note.words.more})
        for start in range(0, len(buttons), room)
    ]
