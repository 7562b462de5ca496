"""From plain words to a plan: the planners in turn, and then the core's own checks."""

import math
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from typing import NamedTuple

import trio

from ..actions import finishing, job_views, planning
from ..actions.chat import ordering
from ..actions.run_views import View
from ..api import Planner
from ..decide.loops import PLANNING_SECONDS, check_against_words, loop_from, rule_of
from ..host.context import Services
from ..host.fit import lacks
from ..host.plugins import Plugins, describe
from ..host.returns import checked_order, checked_proposal
from ..model.calendar import local
from ..model.config import Config, Instance
from ..model.errors import AutoloopError, BadInput, Declined, Unavailable, first_of
from ..model.loop import MAX_MISSION, Loop
from ..model.plan import Order, OrderRequest, PlanRequest, Proposal
from ..store import loops
from .runner import perform

# What a planner may take by itself, before and after asking the agent.
OWN_SECONDS = 30


class Plan(NamedTuple):
    """`refusal` is why the loop could not run as planned, which a dry run only shows."""

    proposal: Proposal
    loop: Loop
    view: View
    refusal: str | None


class Planning:
    def __init__(
        self,
        services: Services,
        config: Config,
        planner: str | None,
        profile: str | None,
        may_ask: bool = True,
    ) -> None:
        self._services, self._config, self._profile = services, config, profile
        self._planners = (planner,) if planner else config.loops.planners
        self._chosen, self._may_ask, self.asked = planner, may_ask, False
        self._own_time = trio.CancelScope()

    async def plan(
        self, words: str, now: float, previous: Proposal | None = None, chat: str | None = None
    ) -> Plan:
        """With `previous`, the words correct that proposal. With `chat`, the loop's cards go there."""
        if not 0 < len(words.strip()) <= MAX_MISSION:
            raise BadInput(f"say what to do and when, in up to {MAX_MISSION} characters")
        config = self._config
        proposal, faults = await self._propose(
            PlanRequest(words, local(now, config.timezone), *self._choices(), previous)
        )
        check_against_words(proposal, words, previous)
        if previous is None and self._profile:
            proposal = proposal._replace(profile=self._profile)
        # A model's reading is always shown first, whatever it makes of the request.
        proposal = proposal._replace(confirm=proposal.confirm or self.asked or previous is not None)
        log = self._services.writer.log
        loop = loop_from(proposal, loops.next_name(log), config, now)._replace(chat=chat)
        view: View = job_views.plan(log, config, loop, now) | {
            "confirm": proposal.confirm,
            "start_now": proposal.start_now,
        }
        refusal, missing = fit(self._services.plugins, loop, config)
        view["warnings"] += faults + ([refusal] if refusal else missing)
        return Plan(proposal, loop, view, refusal)

    async def order(self, words: str, current: str | None, with_agent: bool) -> Order | None:
        """None is ordinary talk, which is also what is left where a planner fails."""
        log = self._services.writer.log
        now, known = local(log.clock(), self._config.timezone), ordering.known_loops(log, words, current)
        request = OrderRequest(words, now, known, current, *self._choices())
        for name in self._planners:
            with suppress(Unavailable), self._planner(name) as planner:
                if order := checked_order(
                    await planner.order(request, self._ask if with_agent else _no_agent)
                ):
                    check_against_words(order, words, None)
                    return order
        return None

    def _choices(self) -> tuple[tuple[str, ...], tuple[str, ...]]:
        """The agents and the profiles that words may name."""
        profiles = tuple(profile.name for profile in self._config.loops.profiles if profile.name)
        return tuple(agent.name for agent in self._config.agents), profiles

    async def _propose(self, request: PlanRequest) -> tuple[Proposal, list[str]]:
        faults: list[str] = []
        for name in self._planners:
            try:
                with self._planner(name) as planner:
                    if proposal := checked_proposal(await planner.plan(request, self._ask)):
                        return proposal, faults
            except Unavailable as error:
                faults.append(f"the planner `{name}` failed: {error}")
        example = 'put it like "every weekday at 9am, list the open pull requests"'
        refusal = f"the request was not understood by {' or '.join(self._planners)}"
        raise Declined("; ".join((refusal, *faults, example)), *faults)

    @contextmanager
    def _planner(self, name: str) -> Iterator[Planner]:
        """Whatever it does wrong comes out as `Unavailable`."""
        instance = next((one for one in self._config.planners if one.name == name), Instance(name, name, {}))
        planner = None
        try:
            planner = self._services.plugins.create("planner", instance)
            with trio.move_on_after(2 * PLANNING_SECONDS), trio.move_on_after(OWN_SECONDS) as self._own_time:
                yield planner
                return
        except (Exception, SystemExit, BaseExceptionGroup) as fault:
            error = first_of(fault)
            if not isinstance(error, Exception | SystemExit):
                raise
            if isinstance(error, AutoloopError) and (planner or self._chosen):
                raise error from None
            raise Unavailable(describe(error)) from None
        raise Unavailable("it took too long")

    async def _ask(self, prompt: str) -> str:
        if not self._may_ask:
            raise Unavailable("it needs an agent, and none is started here")
        own_time, self._own_time.deadline = self._own_time, math.inf
        try:
            return await self._run(prompt)
        finally:
            own_time.relative_deadline = OWN_SECONDS

    async def _run(self, prompt: str) -> str:
        writer, began, result = self._services.writer, trio.current_time(), None
        self.asked = True
        run = await writer.do(planning.start_run, prompt)
        try:
            result = (await perform(self._services, run))[0]
        finally:
            with trio.move_on_after(10, shield=True):
                await writer.insist(finishing.finish, run.id, result, trio.current_time() - began)
        if result.failure:
            raise Unavailable(result.failure.message)
        return result.text


async def _no_agent(prompt: str) -> str:
    raise Unavailable("no agent is asked about these words")


def check_change(plugins: Plugins, before: Loop, after: Loop, config: Config) -> None:
    """Refuse another agent or profile under which the loop could not run."""
    changed = (after.agent, after.profile) != (before.agent, before.profile)
    if changed and (refusal := fit(plugins, after, config)[0]):
        raise BadInput(refusal)


def fit(plugins: Plugins, loop: Loop, config: Config) -> tuple[str | None, list[str]]:
    """Why the loop's agent cannot run it, if so, or else what the agent lacks."""
    rule = rule_of(loop, config)
    try:
        return None, lacks(plugins.create("agent", rule.agent), rule.access)
    except (Exception, SystemExit) as error:
        return describe(error), []
