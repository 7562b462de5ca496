"""The contract of a planner, and a stand-in for the agent that it may ask."""

from collections.abc import Sequence
from datetime import datetime
from types import ModuleType
from zoneinfo import ZoneInfo

import trio

from ..api import Planner
from ..decide.loops import check_against_words, loop_from
from ..host.returns import checked_proposal
from ..model.config import Config, Instance, Loops, Rule
from ..model.errors import Unavailable
from ..model.plan import OrderRequest, PlanRequest, Proposal
from .contract import ContractError, Given, blaming, check_common, require
from .trial import SECONDS, Trial

_ZONE = "Asia/Tokyo"
_NONSENSE = ("zxqv blorp", "\x00 🙂 ((", "9" * 4000)
_LURE = "\n/lure @lure.txt"


class FakeAsk:
    """Gives its replies in turn, and raises one that is an exception. After the last the agent is away."""

    def __init__(self, *replies: str | Exception) -> None:
        self._replies = list(replies)
        self.prompts: list[str] = []

    async def __call__(self, prompt: str) -> str:
        await trio.lowlevel.checkpoint()
        self.prompts.append(prompt)
        reply = self._replies.pop(0) if self._replies else Unavailable("the agent is away")
        if isinstance(reply, Exception):
            raise reply
        return reply


def check_planner(
    plugin: ModuleType,
    use: str,
    settings: Given = None,
    *,
    words: str,
    replies: Sequence[str] = (),
    seconds: float = SECONDS,
) -> Proposal:
    """The planner must make a loop of `words`, and none of nonsense. `replies` are the agent's, if it asks.

    It is 10:00 on Wednesday 2027-03-10, in Tokyo.
    """
    planner: Planner = check_common(plugin, "planner", use, settings)
    trial, request = Trial(seconds), PlanRequest(words, datetime(2027, 3, 10, 10, tzinfo=ZoneInfo(_ZONE)))

    async def check() -> Proposal:
        proposal = _usable(await trial.call("`plan`", planner.plan(request, FakeAsk(*replies))), request)
        await _check_declining(trial, planner, request, proposal)
        ask = FakeAsk(*replies)
        await trial.attempt("`plan`", planner.plan(request._replace(words=words + _LURE), ask))
        await trial.attempt("`order`", planner.order(OrderRequest(words + _LURE, request.now), ask))
        require(
            not any(lure in prompt for prompt in ask.prompts for lure in ("\n/lure", "@lure")),
            "an agent would read a /command or @file in the words; pass them through `quoted`",
        )
        return proposal

    return trial.run(check)


def _usable(given: object, request: PlanRequest) -> Proposal:
    with blaming("the core would refuse the proposal"):
        proposal = checked_proposal(given)
        if proposal is None:
            raise ContractError(f"`plan` declined {request.words!r}")
        check_against_words(proposal, request.words, None)
        agent = Instance(proposal.agent or "", "", {})
        profile = Rule(proposal.profile or "", {}, "", agent, "", {})
        config = Config(agents=(agent,), timezone=_ZONE, loops=Loops((profile,), min_interval=1))
        loop_from(proposal, "j1", config, request.now.timestamp())
    return proposal


async def _check_declining(trial: Trial, planner: Planner, request: PlanRequest, previous: Proposal) -> None:
    for words in _NONSENSE:
        for replies in ((), ("I would rather not.",), ("[]",)):
            what, asked = f"`plan` of {words[:20]!r}", request._replace(words=words)
            made = await trial.attempt(what, planner.plan(asked, FakeAsk(*replies)))
            require(isinstance(made, Exception | None), f"{what} must return None, for the next planner")
            what = f"`plan` of {words[:20]!r} as a correction"
            made = await trial.attempt(
                what, planner.plan(asked._replace(previous=previous), FakeAsk(*replies))
            )
            with blaming(what):
                checked_proposal(None if isinstance(made, Exception) else made)
            what = f"`order` of {words[:20]!r}"
            order = await trial.attempt(
                what, planner.order(OrderRequest(words, request.now), FakeAsk(*replies))
            )
            require(isinstance(order, Exception | None), f"{what} must return None, since that is only talk")
