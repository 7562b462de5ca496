"""Threads, and the runs that they do one at a time."""

from typing import Any, Literal, NamedTuple

from .config import Rule
from .event import Place
from .loop import ROUND_DUE, Round
from .result import FailureKind, Usage

Purpose = Literal[
    "event",
    "answer",
    "repair",  # asks for the report alone
    "interrupted",  # takes up a run that was cut off
    "retry",  # takes up a run that its agent or vendor could not finish
    "fresh",  # starts over, because the conversation is gone
    "again",  # the person's `retry`
]
Outcome = Literal[
    "done", "nothing", "ask", "blocked", "failed", "unclear", "held", "lost", "interrupted", "stopped"
]
Stop = Literal["stop", "pause"]


class Answer(NamedTuple):
    """With `chat`, this is the person's reply to a result there, or to a question that one raised."""

    card: int
    title: str
    text: str
    answer: str
    chat: str | None = None


class Followup(NamedTuple):
    """The run that a thread owes next. The answer and the counts are carried until a report comes."""

    purpose: Purpose
    after: int
    answer: Answer | None = None
    retries: int = 0
    interruptions: int = 0
    waits: int = 0  # for its source
    problem: str = ""  # for a repair: what was wrong with the report
    said: str = ""  # and the message that the person gets if the repair fails too


class Conversation(NamedTuple):
    id: str
    handle: str | None = None
    memo: Any = None
    turns: int = 0


class RunSpec(NamedTuple):
    """All that the runner sees, frozen when the run starts."""

    rule: Rule
    subject: str
    conversation: Conversation
    events: tuple[int, ...]
    types: tuple[str, ...]
    depth: int
    chain: str
    followup: Followup | None = None
    outside: bool = False  # started by an outside event
    language: str = "en"
    round: Round | None = None
    place: Place | None = None

    @property
    def purpose(self) -> Purpose:
        return self.followup.purpose if self.followup else "event"

    def lateness(self, now: float) -> tuple[float, int]:
        """How long after its slot a round starts, and how many later slots are folded into it."""
        memory = self.round.memory if self.round and self.opens_round else None
        return (now - memory.slot, memory.missed) if memory and memory.slot is not None else (0, 0)

    @property
    def opens_round(self) -> bool:
        return self.followup is None and self.rule.kind is not None and ROUND_DUE in self.types

    @property
    def answer(self) -> Answer | None:
        return self.followup.answer if self.followup else None

    @property
    def is_reply(self) -> bool:
        """Whether it answers a reply to a result. That is no round, and leaves its loop as it is."""
        return bool(self.answer and self.answer.chat)

    @property
    def is_awaited(self) -> bool:
        """Whether somebody waits in a chat for its outcome."""
        return self.is_reply or self.rule.role == "talk"


class Ending(NamedTuple):
    outcome: Outcome
    summary: str = ""
    failure: FailureKind | None = None
    usage: Usage | None = None
    usd: float = 0
    estimated: bool = False
    memo: Any = None

    @property
    def succeeded(self) -> bool:
        return self.outcome in ("done", "nothing", "ask")


class Run(NamedTuple):
    id: int
    thread: int
    spec: RunSpec
    started: float
    handle: str | None = None
    stop: Stop | None = None
    ended: float | None = None
    ending: Ending | None = None

    @property
    def conversation(self) -> Conversation:
        """The conversation as this run left it."""
        before = self.spec.conversation
        memo = self.ending.memo if self.ending and self.ending.memo is not None else before.memo
        return Conversation(before.id, self.handle or before.handle, memo, before.turns + 1)


class Thread(NamedTuple):
    id: int
    rule: str
    subject: str
    last_run: int | None = None
    running: bool = False
    question: int | None = None
    followup: Followup | None = None
    waiting: bool = False
    source: str = ""

    @property
    def busy(self) -> bool:
        return bool(self.running or self.question or self.followup or self.waiting)
