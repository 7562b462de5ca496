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
