"""What doctor found."""

from typing import Literal, NamedTuple

State = Literal["ok", "warning", "failed"]


class Finding(NamedTuple):
    topic: str
    state: State
    text: str
    fix: str | None = None


def ok(topic: str, text: str) -> Finding:
    return Finding(topic, "ok", text)


def told(topic: str, message: str, state: State = "failed") -> Finding:
    """From an error's message, which ends in its fix."""
    cause, _, fix = message.partition("; ")
    return Finding(topic, state, cause, fix or "mend that, and run `autoloop doctor` again")
