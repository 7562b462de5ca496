"""The entries of the log. Each records what was decided, so a replay needs no rules.

A stored name never changes. To change a fact's shape, append a function to its list in UPGRADES:
a fact's version is one more than the length of that list, and older ones are upgraded on reading.
"""

from collections.abc import Callable
from typing import Any, NamedTuple

from .card import Card, CardState
from .chat import Said
from .config import Config
from .event import Event, Origin, Standing
from .hold import Hold, Scope
from .loop import Loop, Timer
from .outbox import Sent, Step, Via
from .run import Ending, Followup, RunSpec, Stop

Fact = tuple[Any, ...]


class ConfigLoaded(NamedTuple):
    digest: str
    config: Config


class ConfigRejected(NamedTuple):
    digest: str
    error: str


class ThreadOpened(NamedTuple):
    id: int
    rule: str
    source: str
    subject: str


class EventReceived(NamedTuple):
    id: int
    origin: Origin
    event: Event
    threads: tuple[int, ...]
    standing: Standing | None = None


class EventAdmitted(NamedTuple):
    id: int
    threads: tuple[int, ...]


class EventDistrusted(NamedTuple):
    id: int


class RouteAdded(NamedTuple):
    source: str
    subject: str
    thread: int


class EventRefused(NamedTuple):
    source: str
    reason: str


class RunStarted(NamedTuple):
    id: int
    thread: int
    day: str
    spec: RunSpec


class ConversationOpened(NamedTuple):
    run: int
    handle: str


class StopRequested(NamedTuple):
    run: int
    how: Stop


class RunEnded(NamedTuple):
    """`failures` is the rule's streak after this run, and `trouble` the cause of its notice."""

    run: int
    ending: Ending
    failures: int
    trouble: str | None = None


class FollowupSet(NamedTuple):
    thread: int
    followup: Followup | None


class EventsDropped(NamedTuple):
    thread: int
    events: tuple[int, ...]


class CardOpened(NamedTuple):
    """At `due`, a question is brought up again and a notice expires."""

    id: int
    card: Card
    due: float | None = None


class CardClosed(NamedTuple):
    id: int
    state: CardState
    answer: str | None = None


class CardReminded(NamedTuple):
    id: int
    notify: tuple[str, ...]
    due: float | None


class StepQueued(NamedTuple):
    """A card's steps have no such fact: they follow from its `notify`."""

    step: Step


class StepBegun(NamedTuple):
    via: Via
    to: str
    key: str


class StepFailed(NamedTuple):
    via: Via
    to: str
    key: str
    error: str


class StepDone(NamedTuple):
    via: Via
    to: str
    key: str
    sent: Sent
    card: int | None = None


class StepForwarded(NamedTuple):
    """It goes to these in place of `to`. With none, it is dropped."""

    via: Via
    to: str
    key: str
    destinations: tuple[str, ...]


class StepAbandoned(NamedTuple):
    via: Via
    to: str
    key: str
    error: str


class Paired(NamedTuple):
    chat: str
    name: str


class Unpaired(NamedTuple):
    chat: str


class Heard(NamedTuple):
    chat: str
    said: Said


class Attended(NamedTuple):
    """`heard` is the place of that fact in the log."""

    heard: int


class Focused(NamedTuple):
    """From here on, "it" in the chat means this loop, or none where that is empty."""

    chat: str
    loop: str


class HoldPlaced(NamedTuple):
    hold: Hold


class HoldLifted(NamedTuple):
    scope: Scope
    target: str
    cause: str


class LimitRaised(NamedTuple):
    """It holds only while the configured limit is still `cap`."""

    cause: str
    cap: float
    ceiling: float
    until: float | None


class FailuresForgiven(NamedTuple):
    rule: str


class LoopSet(NamedTuple):
    loop: Loop


class LoopTimed(NamedTuple):
    name: str
    timer: Timer


class LoopRemembered(NamedTuple):
    """The fields of its `Memory` that change."""

    name: str
    changes: dict[str, Any]


class SlotsSkipped(NamedTuple):
    name: str
    slots: int


class PluginFailed(NamedTuple):
    name: str
    error: str


class PluginRecovered(NamedTuple):
    name: str


class Noted(NamedTuple):
    """Something that happened to the daemon and changes no state: a start, a stop, a clock jump."""

    topic: str
    details: dict[str, Any]


KINDS: dict[str, type[Fact]] = {
    "config.loaded": ConfigLoaded,
    "config.rejected": ConfigRejected,
    "thread.opened": ThreadOpened,
    "event.received": EventReceived,
    "event.refused": EventRefused,
    "event.admitted": EventAdmitted,
    "event.distrusted": EventDistrusted,
    "route.added": RouteAdded,
    "events.dropped": EventsDropped,
    "run.started": RunStarted,
    "run.stop_requested": StopRequested,
    "run.ended": RunEnded,
    "conversation.opened": ConversationOpened,
    "followup.set": FollowupSet,
    "card.opened": CardOpened,
    "card.closed": CardClosed,
    "card.reminded": CardReminded,
    "step.queued": StepQueued,
    "step.begun": StepBegun,
    "step.failed": StepFailed,
    "step.done": StepDone,
    "step.abandoned": StepAbandoned,
    "step.forwarded": StepForwarded,
    "person.paired": Paired,
    "person.unpaired": Unpaired,
    "chat.heard": Heard,
    "chat.attended": Attended,
    "chat.focused": Focused,
    "hold.placed": HoldPlaced,
    "hold.lifted": HoldLifted,
    "limit.raised": LimitRaised,
    "failures.forgiven": FailuresForgiven,
    "loop.set": LoopSet,
    "loop.timed": LoopTimed,
    "loop.remembered": LoopRemembered,
    "slots.skipped": SlotsSkipped,
    "plugin.failed": PluginFailed,
    "plugin.recovered": PluginRecovered,
    "noted": Noted,
}
NAMES = {kind: name for name, kind in KINDS.items()}
UPGRADES: dict[str, list[Callable[[dict[str, Any]], dict[str, Any]]]] = {}


class CauseCleared(NamedTuple):
    """Not a fact: it asks for the cause's card to be closed, if one is open."""

    cause: str


Decisions = list[Fact]
"""What a decision gives: facts, `CauseCleared`, and bare cards, which get an id as they are recorded."""
