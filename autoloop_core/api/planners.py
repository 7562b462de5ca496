"""Planners turn plain words into a proposal for a loop."""

from abc import ABC, abstractmethod
from collections.abc import Awaitable, Callable

from ..model.plan import Order, OrderRequest, PlanRequest, Proposal


class Planner(ABC):
    @abstractmethod
    async def plan(self, request: PlanRequest, ask: Callable[[str], Awaitable[str]]) -> Proposal | None:
        """Propose a loop, or return None to leave the request to the next planner.

        Raises `BadInput` for a request that is impossible or needs a question back.
        `ask` puts a prompt to the configured agent, with no tools, and gives its reply.
        """

    async def order(self, request: OrderRequest, ask: Callable[[str], Awaitable[str]]) -> Order | None:
        """Read words from the chat as an order about a loop, or leave them to the next planner with None.

        Words that no planner takes are ordinary talk. Raises `BadInput` for an order that needs a question
        back, such as which loop is meant. An order that came by way of `ask` is confirmed before it acts.
        """
        return None
