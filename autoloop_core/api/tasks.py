"""For lasting work that does several things at once."""

from collections.abc import Awaitable, Callable

import trio

from ..model.errors import first_of


async def side_by_side(*jobs: Callable[[], Awaitable[None]]) -> None:
    """Run until one job ends. Its error is raised as it is, in no group."""

    async def run(job: Callable[[], Awaitable[None]]) -> None:
        await job()
        nursery.cancel_scope.cancel()

    try:
        async with trio.open_nursery() as nursery:
            for job in jobs:
                nursery.start_soon(run, job)
    except ExceptionGroup as errors:
        raise first_of(errors) from None
