"""Follows an agent's JSON lines while it runs. No line may raise, and only a stated success is one."""

import json
import re
from abc import ABC, abstractmethod
from typing import Any, ClassVar, TypeVar

from autoloop_core.api import Exit, Failure, FailureKind, Result, Turn, Usage

from .failures import crashed, one_line

Value = TypeVar("Value")
# An id returns in argv, where it must not pass for a flag.
HANDLE = r"[A-Za-z0-9][A-Za-z0-9_-]{0,99}"
LARGEST_AMOUNT = 10**12


def pick(value: Any, kind: type[Value], *path: str) -> Value | None:
    """The value at `path` in parsed JSON, if it is there and of that very type."""
    for key in path:
        value = value.get(key) if isinstance(value, dict) else None
    return value if type(value) is kind else None


def amount(value: Any, *path: str) -> float | None:
    """A count, price or time, if it is believable. NaN fails the comparison too."""
    number = pick(value, float, *path) or pick(value, int, *path) or 0
    return number if 0 < number <= LARGEST_AMOUNT else None


def tokens(value: Any, *path: str) -> int:
    return int(amount(value, *path) or 0)


class Output(ABC):
    """One run's output. A vendor's subclass reads each event and records what it means."""

    name: ClassVar[str]
    login_fix: ClassVar[str]
    forgotten: ClassVar[str]
    """What stderr says of an unknown conversation."""

    def __init__(self, turn: Turn) -> None:
        self.turn = turn
        self.resumed = turn.handle
        self.text = ""
        self.usage: Usage | None = None
        self.memo: Any = None
        self.failure: Failure | None = None
        self.succeeded = False
        self.model_answered = False
        self._handle: str | None = None
        self._retries = 0
        self._given_up = False

    @abstractmethod
    def handle_in(self, event: dict[str, Any]) -> str | None:
        """The conversation's id, if this event announces it."""

    @abstractmethod
    def read(self, event: dict[str, Any]) -> None: ...

    def fail(self, kind: FailureKind, message: str, reset_at: float | None = None) -> None:
        fix = f"; {self.login_fix}" if kind == "login" else ""
        said = one_line(message).rstrip(".") or "it failed and gave no reason"
        self.failure = Failure(kind, f"{self.name}: {said}{fix}", reset_at)

    def retrying(self, kind: FailureKind, message: str, reset_at: float | None = None) -> None:
        """Until the model has answered there is no work to lose, so the core does the waiting.

        One retry is allowed, since that is when a CLI renews an expired token.
        """
        self._retries += 1
        if not self.model_answered and kind != "error" and (self._retries > 1 or reset_at):
            self._give_up(kind, message, reset_at)

    def _give_up(self, kind: FailureKind, message: str, reset_at: float | None = None) -> None:
        self.fail(kind, message, reset_at)
        self._given_up = True

    async def on_line(self, line: str) -> bool:
        try:
            event = json.loads(line)
        except (ValueError, RecursionError):
            event = None
        if isinstance(event, dict) and not self._given_up:
            await self._open(self.handle_in(event))
            self.read(event)
        return self._given_up

    async def _open(self, handle: str | None) -> None:
        if self._handle or not handle or not re.fullmatch(HANDLE, handle):
            return
        self._handle = handle
        if self.resumed in (None, handle):
            await self.turn.opened(handle)
        else:
            self._give_up("lost", f"it opened another conversation in place of {self.resumed}")

    def result(self, ended: Exit) -> Result:
        if self.resumed and self.forgotten in ended.stderr:
            self.fail("lost", f"it no longer has the conversation {self.resumed}")
        elif not self.failure and ended.code:
            self.failure = crashed(self.name, ended)
        elif not self.failure and not (self.succeeded and self._handle):
            self.fail("error", "its output held no result in a known format; install a tested version")
        # With no usage the core charges an estimate, which a run that never reached the model does not owe.
        never_started = self.failure and self.failure.kind != "error" and not self.model_answered
        usage = self.usage or (Usage(usd=0.0) if never_started else None)
        # JSON can spell half of a surrogate pair, which nothing can store.
        return Result(self.text.encode(errors="replace").decode(), usage, self.failure, self.memo)
