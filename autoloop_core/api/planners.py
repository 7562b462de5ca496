"""Planners turn plain words into a proposal for a loop."""

from abc import ABC, abstractmethod
from collections.abc import Awaitable, Callable

from ..model.plan import PlanRequest, Proposal


class Planner(ABC):
    @abstractmethod
    async def plan(self, request: PlanRequest, ask: Callable[[str], Awaitable[str]]) -> Proposal | None:
        """Propose a loop, or return None to leave the request to the next planner.

        Raises `BadInput` for a request that is impossible or needs a question back.
        `ask` puts a prompt to the configured agent, with no tools, and gives its reply.
        """
