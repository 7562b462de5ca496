"""The steps of the outbox: all that the daemon sends, to a notifier or to a source."""

from typing import Any, Literal, NamedTuple

StepKind = Literal[
    "question",
    "notice",
    "alarm",  # a notice that quiet hours do not hold
    "awaited",  # a card that answers something said in the chat
    "update",  # of a question that has closed
    "line",  # of chat
    "commit",
    "push",
    "draft",
    "comment",
]
CARD_KINDS: tuple[StepKind, ...] = ("question", "notice", "alarm", "awaited")
Via = Literal["notifier", "source"]


class Step(NamedTuple):
    """`key` is the same on every try. The steps of one `lane` go in order, and lanes hold up no other."""

    via: Via
    to: str
    key: str
    lane: str
    kind: StepKind
    details: dict[str, Any]
    run: int | None = None


class Waiting(NamedTuple):
    """A step that has `begun` may have had its effect, though that was never recorded."""

    step: Step
    begun: bool = False
    error: str | None = None


class Sent(NamedTuple):
    """What a step made: a commit, a message, or a post whose `subject` now leads to the run's thread."""

    subject: str | None = None
    link: str | None = None
    commit: str | None = None
    message: str | None = None


def thread_lane(thread: int) -> str:
    return f"t{thread}"


def line_to(chat: str, key: str, text: str) -> Step:
    return Step("notifier", chat, key, chat, "line", {"text": text})
