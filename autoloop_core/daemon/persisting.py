"""Work for a plugin that is done whenever there is some, and tried again until it succeeds."""

from collections.abc import Awaitable, Callable, Hashable

import trio

from ..host.context import PluginContext, Services
from ..model.errors import AutoloopError, RateLimited

RETRY_SECONDS = (1, 2, 5, 15, 30, 60, 120, 300)
Pending = Callable[[], set[Hashable]]
Work = Callable[[], Awaitable[float | None]]  # may give the seconds after which to do it again


async def persist(
    services: Services, context: PluginContext, part: str, pending: Pending, work: Work
) -> None:
    """New work never waits behind what is failing. The waits are in memory alone, so a start tries all."""
    failures = 0
    while True:
        tried = pending()
        try:
            wait = await work() or float("inf")
        except AutoloopError as error:
            await context.report(part, error)
            wait = RETRY_SECONDS[min(failures, len(RETRY_SECONDS) - 1)]
            wait, failures = error.seconds if isinstance(error, RateLimited) else wait, failures + 1
        else:
            failures = 0
            await context.report(part, None)
        with trio.move_on_after(wait):
            await _more_than(tried, pending, services)


async def _more_than(tried: set[Hashable], pending: Pending, services: Services) -> None:
    async for _ in services.writer.bell.changes():
        if not pending() <= tried:
            return
