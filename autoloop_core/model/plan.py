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


class PlanRequest(NamedTuple):
    """With `previous`, the words correct that proposal. `now` is in the person's zone."""

    words: str
    now: datetime
    agents: tuple[str, ...] = ()
    profiles: tuple[str, ...] = ()
    previous: Proposal | None = None
