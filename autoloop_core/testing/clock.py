"""Time that passes only when a test says so."""

import time
from collections.abc import AsyncIterator, Awaitable, Callable, Iterator
from contextlib import asynccontextmanager, contextmanager
from typing import Any, TypeVar

import trio
import trio.testing

from ..model.errors import first_of

T = TypeVar("T")
_under_way = trio.lowlevel.RunVar[tuple[float, ...]]("under way", default=())


@contextmanager
def real_work(seconds: float = 10) -> Iterator[None]:
    """A request or a process takes real time, and its timeout must not be jumped over.

    Past `seconds` it is taken to be one that waits for news, such as a long poll.
    """
    end = time.monotonic() + seconds
    _under_way.set((*_under_way.get(), end))
    try:
        yield
    finally:
        others = list(_under_way.get())
        others.remove(end)
        _under_way.set(tuple(others))


async def settle() -> None:
    """Wait until every task waits, and none of them for a thread or for what a fake started."""
    await trio.testing.wait_all_tasks_blocked()
    while max(_under_way.get(), default=0) > time.monotonic() or trio.testing.active_thread_count():
        await trio.testing.wait_all_tasks_blocked(0.005)


def until_next_timer() -> float:
    return max(0.0, trio.lowlevel.current_statistics().seconds_to_next_deadline)


class VirtualClock:
    """It is trio's clock, so it moves `trio.sleep` and timeouts, and not `time.time`."""

    def __init__(self) -> None:
        self._clock = trio.testing.MockClock()

    def run(self, test: Callable[..., Awaitable[T]], *arguments: Any) -> T:
        """Run an async function under this clock, and give its result."""
        return trio.run(test, *arguments, clock=self._clock)

    async def advance(self, seconds: float) -> None:
        """Let time pass. Each timer fires in turn, and what it starts is finished before the next."""
        end = self._clock.current_time() + seconds
        await settle()
        while (left := end - self._clock.current_time()) > 0:
            # Rounding could leave a timer a hair's breadth ahead, and the clock unable to reach it.
            self._clock.jump(max(min(left, until_next_timer()), 1e-6))
            await settle()

    @asynccontextmanager
    async def running(self, work: Callable[..., Awaitable[Any]], *arguments: Any) -> AsyncIterator[None]:
        """Keep lasting work running beside the block, which begins once the work first waits."""
        try:
            async with trio.open_nursery() as nursery:
                nursery.start_soon(work, *arguments)
                await settle()
                yield
                nursery.cancel_scope.cancel()
        except BaseExceptionGroup as group:
            raise first_of(group) from None
