"""Plans a loop from English, Japanese or Chinese with no model, and declines what it cannot read whole."""

from collections.abc import Awaitable, Callable

from autoloop_core.api import Descriptor, Planner, PlanRequest, Proposal, Settings, hookimpl

from .proposing import propose

AUTOLOOP_API = 1


class WordsPlanner(Planner):
    async def plan(self, request: PlanRequest, ask: Callable[[str], Awaitable[str]]) -> Proposal | None:
        return propose(request)


@hookimpl
def autoloop_planners() -> list[Descriptor[Planner]]:
    return [Descriptor("words", Settings, lambda _: WordsPlanner())]
