"""The structured outcome that ends a run's last message."""

from typing import Literal, NamedTuple

from .event import Event

Reported = Literal["done", "nothing", "ask", "blocked", "failed"]
MAX_OPTIONS = 6
MAX_EMITS = 100
MAX_TEXT = 20_000
MAX_LINE = 500
MAX_TITLE = 200


class Ask(NamedTuple):
    title: str
    text: str = ""
    options: tuple[str, ...] = ()


class Draft(NamedTuple):
    title: str
    body: str = ""


class Reply(NamedTuple):
    comment: str = ""
    draft: Draft | None = None


class Report(NamedTuple):
    outcome: Reported
    summary: str = ""
    ask: Ask | None = None
    emit: tuple[Event, ...] = ()
    alert: str | None = None
    monitors: bool = False  # whether it has the key `alert` at all
    helpers: tuple[str, ...] = ()
    wake: float | None = None
    finished: bool = False
    notes: str | None = None
    reply: Reply = Reply()


class Unreadable(NamedTuple):
    """Why a message holds no usable report. `refused` marks an event in it that policy turned away."""

    problem: str
    refused: bool = False
