"""What an agent gives back when its process has ended."""

from typing import Any, Literal, NamedTuple

FailureKind = Literal[
    "server",  # the vendor's passing fault: tried again, a few times
    "usage",  # a rate or usage limit: the agent is held until its reset
    "network",  # these three hold the agent, and count as no failure
    "login",
    "missing",
    "source",  # the run's context or code could not be fetched: its thread waits, and it is no failure
    "budget",  # the agent stopped itself at the run's money cap
    "lost",  # the conversation is gone or too long: a fresh one takes over
    "error",  # a real failure
]


class Usage(NamedTuple):
    """What this run alone used. `input_tokens` leaves out those read from a cache."""

    input_tokens: int = 0
    output_tokens: int = 0
    cached_tokens: int = 0
    usd: float | None = None

    @property
    def tokens(self) -> int:
        return self.input_tokens + self.output_tokens + self.cached_tokens


class Failure(NamedTuple):
    """`message` is one line that names the cause and, where the agent knows one, the fix."""

    kind: FailureKind
    message: str
    reset_at: float | None = None


class Result(NamedTuple):
    """`memo` is JSON that the agent gets back on the conversation's next run, such as running totals."""

    text: str = ""
    usage: Usage | None = None
    failure: Failure | None = None
    memo: Any = None
