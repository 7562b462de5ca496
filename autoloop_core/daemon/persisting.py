"""Work for a source that is done whenever there is some, and tried again until it succeeds."""

from collections.abc import Awaitable, Callable

import trio

from ..host.context import PluginContext, Services
from ..model.config import Instance
from ..model.errors import AutoloopError, RateLimited

RETRY_SECONDS = (1, 2, 5, 15, 30, 60, 120, 300)
# A flood of events rings the bell at every commit, and must not pay for a look at each.
_GLANCE_SECONDS = 0.1


async def persist(
    services: Services, instance: Instance, part: str, work: Callable[[], Awaitable[None]]
) -> None:
    """The waits are kept in memory alone, so a start tries everything at once."""
    context, failures = PluginContext(services, "source", instance), 0
    while True:
        changed = services.writer.bell.next
        try:
            await work()
        except AutoloopError as error:
            await context.report(part, error)
            wait = RETRY_SECONDS[min(failures, len(RETRY_SECONDS) - 1)]
            failures += 1
            await trio.sleep(error.seconds if isinstance(error, RateLimited) else wait)
        else:
            failures = 0
            await context.report(part, None)
            await trio.sleep(_GLANCE_SECONDS)
            await changed.wait()
