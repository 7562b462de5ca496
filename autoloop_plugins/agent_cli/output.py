"""Follows an agent's JSON lines while it runs. No line may raise, and only a stated success is one."""

import json
import re
from abc import ABC, abstractmethod
from typing import Any, ClassVar

from autoloop_core.api import Exit, Failure, FailureKind, Result, Turn, Usage
from autoloop_core.api.agent_kit import Streamed, crashed, failure_of, result_of, tokens

# An id returns in argv, where it must not pass for a flag.
HANDLE = r"[A-Za-z0-9][A-Za-z0-9_-]{0,99}"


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
        self.said = Streamed()
        """In place of `text`, for a CLI that prints its message in pieces."""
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

    def read_notice(self, line: str) -> None:  # noqa: B027
        """For a CLI that tells of its retries on stderr alone."""

    def add_usage(self, more: Usage) -> None:
        so_far = self.usage or Usage()
        self.usage = Usage(
            so_far.input_tokens + more.input_tokens,
            so_far.output_tokens + more.output_tokens,
            so_far.cached_tokens + more.cached_tokens,
            (so_far.usd or 0) + (more.usd or 0) or None,
        )

    def read_totals(self, totals: dict[str, Any], cached_key: str) -> None:
        """For counts that cover the whole conversation, and are printed only as a turn ends.

        What a killed run used is thus counted with the next one that ends.
        """
        self.memo = {name: tokens(totals, name) for name in ("input_tokens", "output_tokens", cached_key)}
        earlier = self.turn.memo if self.resumed else None
        used = [count - tokens(earlier, name) for name, count in self.memo.items()]
        # The count starts from zero again after the context has overflowed.
        sent, received, cached = used if used[0] > 0 and min(used) >= 0 else self.memo.values()
        self.usage = Usage(max(sent - cached, 0), received, cached)

    def fail(self, kind: FailureKind, message: str, reset_at: float | None = None) -> None:
        self.failure = failure_of(self.name, kind, message, self.login_fix)._replace(reset_at=reset_at)

    def retrying(self, kind: FailureKind, message: str, reset_at: float | None = None) -> None:
        """Until the model has answered there is no work to lose, so the core does the waiting.

        One retry is allowed, since that is when a CLI renews an expired token.
        """
        self._retries += 1
        if not self.model_answered and kind != "error" and (self._retries > 1 or reset_at):
            self.give_up(kind, message, reset_at)

    def give_up(self, kind: FailureKind, message: str, reset_at: float | None = None) -> None:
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

    async def on_error_line(self, line: str) -> bool:
        if not self._given_up:
            self.read_notice(line)
        return self._given_up

    async def _open(self, handle: str | None) -> None:
        if self._handle or not handle or not re.fullmatch(HANDLE, handle):
            return
        self._handle = handle
        if self.resumed in (None, handle):
            await self.turn.opened(handle)
        else:
            self.give_up("lost", f"it opened another conversation in place of {self.resumed}")

    def read_crash(self, ended: Exit) -> None:
        self.failure = crashed(self.name, ended)

    def result(self, ended: Exit) -> Result:
        if self.resumed and self.forgotten in ended.stderr:
            self.fail("lost", f"it no longer has the conversation {self.resumed}")
        elif not self.failure and ended.code:
            self.read_crash(ended)
        elif not self.failure and not (self.succeeded and self._handle):
            self.fail("error", "its output held no result in a known format; install a tested version")
        text = self.text or self.said.text
        return result_of(text, self.usage, self.failure, self.memo, self.model_answered)
