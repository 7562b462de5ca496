"""Reads plans and orders by asking the configured agent, with no tools. The core checks what comes back."""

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

from . import orders, plans

AUTOLOOP_API = 1


class AgentPlanner(Planner):
    async def plan(self, request: PlanRequest, ask: Callable[[str], Awaitable[str]]) -> Proposal:
        return plans.proposal_from(await ask(plans.prompt_for(request)), request)

    async def order(self, request: OrderRequest, ask: Callable[[str], Awaitable[str]]) -> Order | None:
        if not request.loops:
            return None
        return orders.order_from(await ask(orders.prompt_for(request)), request)


@hookimpl
def autoloop_planners() -> list[Descriptor[Planner]]:
    return [Descriptor("agent", Settings, lambda _: AgentPlanner())]
