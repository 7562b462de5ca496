"""What a planner is asked, and what it proposes. The core checks every proposal."""

from datetime import datetime
from typing import Literal, NamedTuple

from .config import LoopKind, Tell


class Proposal(NamedTuple):
    """A loop as the words describe it. None stands for what they do not say."""

    kind: LoopKind
    mission: str
    schedule: str | None = None
    zone: str | None = None
    until: str | None = None  # ISO 8601, read in the zone
    times: int | None = None
    agent: str | None = None
    model: str | None = None
    profile: str | None = None
    tell: Tell | None = None
    watch: str | None = None  # an address that is checked without a model
    when: Literal["changed", "down"] | None = None
    start_now: bool = False
    confirm: bool = True
    urgent: bool = False  # its notices pass quiet hours


class PlanRequest(NamedTuple):
    """With `previous`, the words correct that proposal. `now` is in the person's zone."""

    words: str
    now: datetime
    agents: tuple[str, ...] = ()
    profiles: tuple[str, ...] = ()
    previous: Proposal | None = None


Verb = Literal[
    "list",
    "read",  # how it is doing
    "history",  # what its rounds have found, also once it is archived
    "archive",
    "restore",
    "pause",
    "resume",
    "restart",  # whatever makes it run again, from the state that it is in
    "interrupt",
    "reschedule",  # one more run
    "edit",
]


class Order(NamedTuple):
    """What words ask to be done with a loop. None stands for what they do not say."""

    verb: Verb
    loop: str | None = None  # its id. `list` needs none, and `pause` and `resume` of "*" are of everything
    archived: bool = False  # `list` shows those too
    when: str | None = None  # `reschedule`: "now", "@in …" or "@at …". `pause`: its end, as "@in" or "@at"
    reason: str | None = None  # `interrupt`
    schedule: str | None = None  # the rest is for `edit`
    zone: str | None = None
    mission: str | None = None
    agent: str | None = None
    model: str | None = None
    profile: str | None = None
    tell: Tell | None = None
    urgent: bool | None = None


class KnownLoop(NamedTuple):
    id: str
    state: str
    proposal: Proposal  # the loop as it stands
    next: datetime | None = None


class OrderRequest(NamedTuple):
    """Words from the chat. `current` is the loop that "it" means, if any does."""

    words: str
    now: datetime
    loops: tuple[KnownLoop, ...] = ()
    current: str | None = None
    agents: tuple[str, ...] = ()
    profiles: tuple[str, ...] = ()
