"""From plain words to a plan: the planners in turn, and then the core's own checks."""

from collections.abc import Iterator
from contextlib import contextmanager, suppress
from typing import Any, NamedTuple, get_args

import trio

from ..actions import finishing, job_views, ordering, planning
from ..actions.run_views import View
from ..api import Planner
from ..decide.loops import PLANNING_SECONDS, check_against_words, loop_from, rule_of
from ..host.config.parts import lacks
from ..host.context import Services
from ..host.plugins import Plugins, describe
from ..model.calendar import local
from ..model.config import Config, Instance, LoopKind, Tell
from ..model.errors import AutoloopError, BadInput, Declined, Unavailable
from ..model.loop import MAX_MISSION, Loop
from ..model.plan import Order, OrderRequest, PlanRequest, Proposal, Verb
from ..store import loops
from .runner import perform


class Plan(NamedTuple):
    """`refusal` is why the loop could not run as planned, which a dry run only shows."""

    proposal: Proposal
    loop: Loop
    view: View
    refusal: str | None


class Planning:
    def __init__(self, services: Services, config: Config, planner: str | None, profile: str | None) -> None:
        self._services, self._config, self._profile = services, config, profile
        self._planners = (planner,) if planner else config.loops.planners
        self.asked = False

    async def plan(
        self, words: str, now: float, previous: Proposal | None = None, chat: str | None = None
    ) -> Plan:
        """With `previous`, the words correct that proposal. With `chat`, the loop's cards go there."""
        if not 0 < len(words.strip()) <= MAX_MISSION:
            raise BadInput(f"say what to do and when, in up to {MAX_MISSION} characters")
        config = self._config
        proposal = await self._propose(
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
        view["warnings"] += [refusal] if refusal else missing
        return Plan(proposal, loop, view, refusal)

    async def order(self, words: str, current: str | None, with_agent: bool) -> Order | None:
        """None is ordinary talk, which is also what is left where a planner fails."""
        log = self._services.writer.log
        now, known = local(log.clock(), self._config.timezone), ordering.known_loops(log, words, current)
        request = OrderRequest(words, now, known, current, *self._choices())
        for name in self._planners:
            with suppress(Unavailable), self._planner(name) as planner:
                if order := _checked_order(
                    await planner.order(request, self._ask if with_agent else _no_agent)
                ):
                    check_against_words(order, words, None)
                    return order
        return None

    def _choices(self) -> tuple[tuple[str, ...], tuple[str, ...]]:
        """The agents and the profiles that words may name."""
        profiles = tuple(profile.name for profile in self._config.loops.profiles if profile.name)
        return tuple(agent.name for agent in self._config.agents), profiles

    async def _propose(self, request: PlanRequest) -> Proposal:
        faults = []
        for name in self._planners:
            try:
                with self._planner(name) as planner:
                    if proposal := _checked(await planner.plan(request, self._ask)):
                        return proposal
            except Unavailable as error:
                faults.append(f"the planner `{name}` failed: {error}")
        example = 'put it like "every weekday at 9am, list the open pull requests"'
        refusal = f"the request was not understood by {' or '.join(self._planners)}"
        raise Declined("; ".join((refusal, *faults, example)), *faults)

    @contextmanager
    def _planner(self, name: str) -> Iterator[Planner]:
        """Whatever it does wrong comes out as `Unavailable`."""
        planner: Planner = self._services.plugins.create("planner", Instance(name, name, {}))
        try:
            with trio.fail_after(2 * PLANNING_SECONDS):
                yield planner
        except AutoloopError:
            raise
        except (Exception, SystemExit) as error:
            raise Unavailable(describe(error)) from None

    async def _ask(self, prompt: str) -> str:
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
    except AutoloopError as error:
        return str(error), []


def _checked(proposal: Any) -> Proposal | None:
    if proposal is None:
        return None
    texts = ("schedule", "zone", "until", "agent", "model", "profile", "watch")
    if not (
        isinstance(proposal, Proposal)
        and proposal.kind in get_args(LoopKind)
        and isinstance(proposal.mission, str)
        and all(isinstance(getattr(proposal, field), str | None) for field in texts)
        and isinstance(proposal.times, int | None)
        and proposal.tell in (None, *get_args(Tell))
        and proposal.when in (None, "changed", "down")
    ):
        raise TypeError("`plan` must return a Proposal with values of the right types, or None")
    return proposal._replace(
        confirm=proposal.confirm is not False,
        start_now=proposal.start_now is True,
        urgent=proposal.urgent is True,
    )


def _checked_order(order: Any) -> Order | None:
    texts = ("loop", "when", "reason", "schedule", "zone", "mission", "agent", "model", "profile")
    if order is None or (
        isinstance(order, Order)
        and order.verb in get_args(Verb)
        and all(isinstance(getattr(order, field), str | None) for field in texts)
        and order.tell in (None, *get_args(Tell))
        and order.urgent in (None, True, False)
    ):
        return order
    raise TypeError("`order` must return an Order with values of the right types, or None")
