"""Loops: rules with a schedule, their timers, and what they carry from round to round."""

from typing import Any, Literal, NamedTuple

from .config import Check, LoopKind, Tell
from .schedule import Schedule

SCHEDULE_SOURCE = "schedule"
HELPER_SOURCE = "helper"
QUESTION_SOURCE = "question"
ROUND_DUE = "schedule.due"
HELPERS_DONE = "helpers.done"
MAX_NOTES = 4000
MAX_HELPERS = 8
MAX_MISSION = 8000

LoopState = Literal[
    "active",
    "sleeping",  # a tracker with no wake booked
    "stopped",  # it has no next round, and did not mean that
    "finished",
    "archived",
]
SHELVED = ("finished", "archived")


class Loop(NamedTuple):
    """What the person chose. Its rule is made anew from this and the configuration, so only that widens it.

    A rule of the file that has a `schedule` is a loop with no mission of its own.
    """

    name: str
    kind: LoopKind
    schedule: Schedule | None = None
    mission: str | None = None
    agent: str | None = None
    model: str | None = None
    profile: str | None = None
    tell: Tell | None = None
    check: Check | None = None
    until: float | None = None  # the ends of a loop that has no schedule to hold them
    times: int | None = None
    runs_per_day: float = 0
    urgent: bool | None = None
    chat: str | None = None  # where it was made, and where its cards go


class Timer(NamedTuple):
    """`next` is the cadence's choice or the agent's, and `extra` one more run that the person asked for."""

    state: LoopState = "active"
    next: float | None = None
    extra: float | None = None

    @property
    def due(self) -> float | None:
        return min((moment for moment in (self.next, self.extra) if moment is not None), default=None)


class Settled(NamedTuple):
    question: str
    answer: str
    day: str


class Memory(NamedTuple):
    notes: str = ""
    alert: str | None = None
    answers: tuple[Settled, ...] = ()
    rounds: int = 0
    slot: float | None = None  # when the latest round was due
    missed: int = 0  # later slots that were folded into it
    reason: str | None = None  # why the person interrupted, until a round has been told
    checking: bool = False
    seen: str | None = None  # what the check last saw
    checked: str | None = None  # how the last check went
    helpers: tuple[str, ...] = ()  # the tasks that are out now
    open_points: tuple[str, ...] = ()  # tasks of this round that brought no result


class Job(NamedTuple):
    loop: Loop
    timer: Timer
    memory: Memory


class Round(NamedTuple):
    """What a run of a loop is told, beside its mission."""

    memory: Memory
    question: str | None = None  # the title of one that is still open
    task: str | None = None  # a helper's
    scheduled: bool = False


class Observation(NamedTuple):
    """What a check found: `seen` to compare with the last time, or the `error` that kept it from looking."""

    seen: str = ""
    data: Any = None
    error: str | None = None
