"""An event: a small checked envelope around untrusted data."""

from typing import Any, NamedTuple

CLI_SOURCE = "cli"
RUN_SOURCE = "run"
MAX_DEPTH = 8
MAX_EVENT_BYTES = 1 << 20
MAX_BODY_BYTES = 8 << 20
MAX_BATCH = 1000
MAX_NESTING = 64


class Event(NamedTuple):
    type: str
    id: str | None = None
    subject: str = ""
    link: str | None = None
    data: Any = None


class Origin(NamedTuple):
    """Where an event came from. A sender can set none of it."""

    source: str
    depth: int = 0
    chain: str | None = None
    run: int | None = None


class Standing(NamedTuple):
    """A source's own word on an event. A sender can set none of it."""

    actor: str = ""
    trusted: bool | None = False  # None: not yet known, so the source is asked again
    attributes: dict[str, list[str]] | None = None  # for a rule's `on`, in lower case
    automatic: bool = False  # a bot's doing or the daemon's own, which starts nothing
    continues: bool = False  # a remark, which goes to the threads that have posted on its subject
    commit: str | None = None  # it tells of this commit's push, which is automatic if the daemon made it
    twins: tuple[str, ...] = ()  # the first and last id that the same happening may already have
    screened: bool = False  # set by the core: a rule wanted it, and it was kept out


class Sighting(NamedTuple):
    envelope: dict[str, Any]
    standing: Standing


class Place(NamedTuple):
    """A subject at a source, where it has a discussion and code. A run's comment goes there."""

    source: str
    subject: str


class Queued(NamedTuple):
    """As much of a waiting event as starting a run needs."""

    id: int
    type: str
    depth: int
    chain: str


class Receipt(NamedTuple):
    """What became of an event that is now on disk."""

    event: str
    duplicate: bool
    rules: tuple[str, ...]
