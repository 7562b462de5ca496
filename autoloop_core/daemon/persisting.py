"""Work for a source that is done whenever there is some, and tried again until it succeeds."""

from collections.abc import Awaitable, Callable, Hashable

import trio

from ..host.context import PluginContext, Services
from ..model.config import Instance
from ..model.errors import AutoloopError, RateLimited

RETRY_SECONDS = (1, 2, 5, 15, 30, 60, 120, 300)
# A flood of events rings the bell at every commit, and must not pay for a look at each.
_GLANCE_SECONDS = 0.1
Pending = Callable[[], set[Hashable]]


async def persist(
    services: Services, instance: Instance, part: str, pending: Pending, work: Callable[[], Awaitable[None]]
) -> None:
    """New work never waits behind what is failing. The waits are in memory alone, so a start tries all."""
    context, failures = PluginContext(services, "source", instance), 0
    while True:
        tried, wait = pending(), float("inf")
        try:
            await work()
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
    changed = services.writer.bell.next
    while pending() <= tried:
        await trio.sleep(_GLANCE_SECONDS)
        await changed.wait()
        changed = services.writer.bell.next
