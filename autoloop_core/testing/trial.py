"""Running a plugin's coroutines under watch. It may not hang, block the daemon or resist being cancelled."""

import sys
import time
from collections.abc import AsyncIterator, Awaitable, Callable
from contextlib import asynccontextmanager
from contextvars import ContextVar
from functools import cache
from typing import Any, TypeVar
from unittest.mock import patch

import trio
import trio.testing

from ..model.errors import AutoloopError, first_of
from .clock import settle, until_next_timer
from .contract import ContractError, blaming, require

T = TypeVar("T")
SECONDS = 60
_STILL_SECONDS = 0.5
_blocked: ContextVar[list[str] | None] = ContextVar("blocked", default=None)


class Trial:
    """`seconds` is the real time that any one step may take."""

    def __init__(self, seconds: float) -> None:
        self.seconds, self._clock = seconds, trio.testing.MockClock(rate=1)

    def run(self, check: Callable[[], Awaitable[T]]) -> T:
        _listen_for_blocking()
        calls: list[str] = []
        token, sleep = _blocked.set(calls), time.sleep

        def watched_sleep(seconds: float) -> None:
            _note("time.sleep; await trio.sleep")
            sleep(seconds)

        try:
            with patch("time.sleep", watched_sleep), blaming("the check could not go on"):
                result = trio.run(check, clock=self._clock)
        finally:
            _blocked.reset(token)
        require(not calls, f"it holds up the whole daemon with {next(iter(calls), '')} instead")
        return result

    async def call(self, what: str, work: Awaitable[T]) -> T:
        with blaming(what), trio.move_on_after(self.seconds):
            return await work
        raise ContractError(f"{what}: it did not return in {self.seconds:g} s")

    async def attempt(self, what: str, work: Awaitable[T], *allowed: type[Exception]) -> T | Exception:
        """Like `call`, where an error of the API's, or one of those allowed, is a proper answer."""

        async def caught() -> T | Exception:
            try:
                return await work
            except Exception as fault:
                error = first_of(fault)
                if isinstance(error, Exception) and isinstance(error, (AutoloopError, *allowed)):
                    return error
                raise

        return await self.call(what, caught())

    async def probe(self, work: Awaitable[str | None]) -> None:
        found = await self.attempt("`probe`", work)
        require(isinstance(found, str | Exception | None), "`probe` must return a string or None")

    @asynccontextmanager
    async def beside(self, what: str, work: Callable[[], Awaitable[Any]]) -> AsyncIterator[trio.Event]:
        """Run lasting work, and cancel it after the block. The event is set if it returns."""
        returned = trio.Event()

        async def keep() -> None:
            with blaming(what):
                await work()
            returned.set()

        async with trio.open_nursery() as nursery:
            nursery.start_soon(keep)
            yield returned
            nursery.cancel_scope.cancel()
            cancelled = time.monotonic()
        require(time.monotonic() - cancelled < self.seconds, f"{what}: it goes on after it is cancelled")

    async def in_thread(self, function: Callable[[], T]) -> T:
        """For the test's own code, which may block."""
        return await trio.to_thread.run_sync(function)

    async def rest(self, what: str) -> None:
        with trio.move_on_after(self.seconds):
            return await settle()
        raise ContractError(f"{what}: it never comes to rest; sleep between one look and the next")

    async def until(self, what: str, condition: Callable[[], object], most: int) -> int:
        """Wait for a condition, skip up to `most` of the plugin's sleeps, and say how many that was."""
        deadline, skipped = time.monotonic() + self.seconds, 0
        await self.rest(what)
        while not condition() and skipped < most and time.monotonic() < deadline:
            # The plugin may be waiting on a socket of its own, so it first gets some real time.
            await trio.sleep(_STILL_SECONDS)
            await self.rest(what)
            if not condition() and (wait := until_next_timer()) < float("inf"):
                self._clock.jump(wait)
                skipped += 1
                await self.rest(what)
        return skipped


def _note(call: str) -> None:
    if (calls := _blocked.get()) is not None and trio.lowlevel.in_trio_task():
        calls.append(call)


@cache
def _listen_for_blocking() -> None:
    """An audit hook cannot be removed, so there is one, and it does nothing outside a check."""

    def hook(event: str, arguments: tuple[Any, ...]) -> None:
        if event == "socket.connect" and arguments[0].gettimeout() != 0:
            _note("a blocking socket; use context.http, or trio.to_thread")
        elif event in ("subprocess.Popen", "os.system"):
            _note("a process of its own; have the turn or the context start it")

    sys.addaudithook(hook)
