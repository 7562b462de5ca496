"""Reads plans and orders in English, Japanese or Chinese with no model, or declines them whole."""

from collections.abc import Awaitable, Callable

from autoloop_core.api import (
    Descriptor,
    Order,
    OrderRequest,
    Planner,
    PlanRequest,
    Proposal,
    Settings,
    hookimpl,
)

from .proposing import propose

AUTOLOOP_API = 1


class WordsPlanner(Planner):
    async def plan(self, request: PlanRequest, ask: Callable[[str], Awaitable[str]]) -> Proposal | None:
        return propose(request)

    async def order(self, request: OrderRequest, ask: Callable[[str], Awaitable[str]]) -> Order | None:
        from .ordering import read_order

        return read_order(request)


@hookimpl
def autoloop_planners() -> list[Descriptor[Planner]]:
    return [Descriptor("words", Settings, lambda _: WordsPlanner())]
