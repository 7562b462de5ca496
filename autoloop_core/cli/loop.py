"""loop and schedule."""

import time
from functools import partial
from typing import TYPE_CHECKING, Annotated, Any

import typer

from ..model.errors import AutoloopError, BadInput
from ..system.service.advice import to_start
from ..text.catalogue import wording
from .output import Json, fields, say, show
from .session import Session, for_the_person, session

if TYPE_CHECKING:
    from collections.abc import Callable

    from ..host.context import Services
    from ..model.plan import Proposal
    from ..model.schedule import Schedule
    from ..work.planning import Plan

    Planner = Callable[[str, Proposal | None], Plan]

Now = Annotated[str | None, typer.Option("--now", metavar="TIME", help="Take this to be the present.")]


def loop(
    words: Annotated[list[str], typer.Argument(metavar="WORDS", help="What to do, and when.")],
    yes: Annotated[bool, typer.Option("--yes", "-y", help="Make it without asking.")] = False,
    dry_run: Annotated[bool, typer.Option("--dry-run", help="Only show the plan.")] = False,
    run_now: Annotated[bool, typer.Option("--run-now", help="Also run a first round at once.")] = False,
    planner: Annotated[str | None, typer.Option(help="Use this planner alone.")] = None,
    profile: Annotated[str | None, typer.Option(help="An entry of [loops.profiles].")] = None,
    now: Now = None,
    as_json: Json = False,
) -> None:
    """Make a recurring job from plain words."""
    from ..actions import job_views, jobs
    from ..host.config.reload import require_config
    from ..store import configs

    for_the_person("loop")
    with session() as here:
        require_config(here.log, or_none=dry_run)
        language = configs.current(here.log).language
        says = wording(language).CONFIRMING
        plan_from = _planner(here, planner, profile, now)
        plan = plan_from(" ".join(words), None)
        plan = _starting_now(plan) if run_now else plan
        if not dry_run and plan.refusal:
            raise BadInput(f"the loop could not run under [loops]: {plan.refusal}")
        if not dry_run and plan.loop.schedule and now and plan.loop.schedule.start < time.time() - 60:
            raise BadInput("that --now has passed, and a loop cannot be made in the past; add --dry-run")
        asks = plan.proposal.confirm and not yes
        if not as_json:
            _print_plan(plan.view, language)
        if dry_run or (asks and as_json):
            return show(as_json, plan.view | {"created": False}, says["not_made"])
        agreed = _confirmed(plan, plan_from, language) if asks else plan
        if agreed is None:
            return say(says["not_made"])
        name = jobs.create(here.log, agreed.loop, agreed.proposal.start_now)
        job_views.write_files(here.log, here.home, [name])
    down = "" if here.daemon else says["daemon_down"].format(command=to_start(here.home))
    made = plan.view | {
        "id": name,
        "created": True,
        "warnings": [*plan.view["warnings"], *filter(None, [down])],
    }
    return show(as_json, made, f"{says['made'].format(id=name)} {down}".strip())


def _planner(here: Session, planner: str | None, profile: str | None, now: str | None) -> "Planner":
    from ..decide.schedule import moment
    from ..store import configs
    from ..work.planning import Planning

    async def plan(words: str, previous: "Proposal | None", services: "Services") -> "Plan":
        if (config := configs.loaded(here.log)) is None:
            from ..host.config.compiler import defaults

            config = defaults(here.home, services.plugins)
        planning = Planning(services, config, planner, profile)
        return await planning.plan(words, moment(now, config.timezone) if now else time.time(), previous)

    return lambda words, previous: here.run(partial(plan, words, previous))


def _starting_now(plan: "Plan") -> "Plan":
    return plan._replace(
        proposal=plan.proposal._replace(start_now=True), view=plan.view | {"start_now": True}
    )


def _print_plan(view: dict[str, Any], language: str) -> None:
    from ..text.loops import plan_rows, plan_title

    say(plan_title(view, language), bold=True)
    fields(plan_rows(view, language))
    for warning in view["warnings"]:
        say(wording(language).CONFIRMING["warning"].format(warning=warning), "yellow")
    say()


def _confirmed(plan: "Plan", plan_from: "Planner", language: str) -> "Plan | None":
    from ..decide.chat import NO, NOW, confirmation

    says = wording(language).CONFIRMING
    while True:
        try:
            typed = input(says["prompt"]).strip()
        except EOFError:
            say()
            raise AutoloopError("nothing was made, since no answer came; confirm it, or give --yes") from None
        reply = confirmation(typed) if typed else NO
        if reply:
            return None if reply == NO else _starting_now(plan) if reply == NOW else plan
        try:
            corrected = plan_from(typed, plan.proposal)
            if corrected.refusal:
                raise BadInput(corrected.refusal)
        except AutoloopError as error:
            say(says["unchanged"].format(error=error), "red")
        else:
            _print_plan((plan := corrected).view, language)


def schedule(
    spec: Annotated[str, typer.Argument(help="Cron, @every 2h, @in 30m, @at TIME or RRULE:...")],
    now: Now = None,
    zone: Annotated[str | None, typer.Option(help="Default: the configuration's.")] = None,
    number: Annotated[int, typer.Option("-n", min=1, max=10_000, help="How many times.")] = 3,
    as_json: Json = False,
) -> None:
    """Show when a schedule fires next."""
    from ..model.calendar import local, stamp
    from ..store import configs
    from ..text.cadence import describe

    language = "en"
    if zone is None:
        with session() as here:
            if config := configs.loaded(here.log):
                zone, language = config.timezone, config.language
    timing, times = fire_times(spec, zone, now, number)
    zone = timing.zone
    lines = [
        describe(timing, language),
        *(f"  {local(when, zone):%a %Y-%m-%d %H:%M:%S %Z}" for when in times),
    ]
    show(as_json, [stamp(when, zone) for when in times], "\n".join(lines))


def fire_times(spec: str, zone: str | None, now: str | None, number: int) -> "tuple[Schedule, list[float]]":
    from ..decide.schedule import make, moment, upcoming
    from ..system.zone import zone_named

    zone = zone_named(zone)
    present = moment(now, zone) if now else time.time()
    timing = make(spec, zone, present)
    return timing, upcoming(timing, present, number)
