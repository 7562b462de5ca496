"""loop and schedule."""

import time
from typing import TYPE_CHECKING, Annotated, Any

import typer

from ..model.errors import AutoloopError, BadInput
from .output import Json, fields, say, show
from .session import Session, for_the_person, session

if TYPE_CHECKING:
    from collections.abc import Callable

    from ..model.plan import Proposal
    from ..work.planning import Plan

    Planner = Callable[[str, Proposal | None], Plan]

Now = Annotated[str | None, typer.Option("--now", metavar="TIME", help="Take this to be the present.")]
_YES, _NOW, _NO = ("y", "yes", "はい", "好", "是"), ("r", "now"), ("", "n", "no", "いいえ", "不")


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
        require_config(here.log)
        if not dry_run and configs.loaded(here.log) is None:
            raise BadInput("there is no configuration yet; run `autoloop init` first")
        plan_from = _planner(here, planner, profile, now)
        plan = plan_from(" ".join(words), None)
        plan = _starting_now(plan) if run_now else plan
        if not dry_run and plan.refusal:
            raise BadInput(f"the loop could not run under [loops]: {plan.refusal}")
        if not dry_run and plan.loop.schedule and now and plan.loop.schedule.start < time.time() - 60:
            raise BadInput("that --now has passed, and a loop cannot be made in the past; add --dry-run")
        asks = plan.proposal.confirm and not yes
        if not as_json:
            _print_plan(plan.view)
        if dry_run or (asks and as_json):
            return show(as_json, plan.view | {"created": False}, "Nothing was made.")
        agreed = _confirmed(plan, plan_from) if asks else plan
        if agreed is None:
            return say("Nothing was made.")
        name = jobs.create(here.log, agreed.loop, agreed.proposal.start_now)
        job_views.write_files(here.log, here.home, [name])
    down = here.if_down("it fires only").strip()
    made = plan.view | {
        "id": name,
        "created": True,
        "warnings": [*plan.view["warnings"], *filter(None, [down])],
    }
    return show(as_json, made, f"Made {name}. {down}".strip())


def _planner(here: Session, planner: str | None, profile: str | None, now: str | None) -> "Planner":
    import trio

    from ..decide.schedule import moment
    from ..host.config.compiler import defaults
    from ..host.context import Services
    from ..host.plugins import Plugins
    from ..host.secrets import Secrets
    from ..host.writer import Writer
    from ..store import configs
    from ..work.planning import Planning

    plugins = Plugins()
    config = configs.loaded(here.log) or defaults(here.home, plugins)

    async def plan(words: str, previous: "Proposal | None") -> "Plan":
        writer = Writer(here.log)
        planning = Planning(
            Services(here.home, writer, plugins, Secrets(here.home.config.parent)), config, planner, profile
        )
        async with writer.running():
            return await planning.plan(words, moment(now, config.timezone) if now else time.time(), previous)

    return lambda words, previous: trio.run(plan, words, previous)


def _starting_now(plan: "Plan") -> "Plan":
    return plan._replace(
        proposal=plan.proposal._replace(start_now=True), view=plan.view | {"start_now": True}
    )


def _print_plan(view: dict[str, Any]) -> None:
    from ..text.loops import plan_rows

    say(f"Plan for {view['id']} ({view['kind']})", bold=True)
    fields(plan_rows(view))
    for warning in view["warnings"]:
        say(f"Warning: {warning}", "yellow")
    say()


def _confirmed(plan: "Plan", plan_from: "Planner") -> "Plan | None":
    while True:
        try:
            typed = input("Make it? y, n, now (yes, and run once at once), or say what to change: ").strip()
        except EOFError:
            say()
            raise AutoloopError("nothing was made, since no answer came; confirm it, or give --yes") from None
        if typed.lower() in _NO:
            return None
        if typed.lower() in (*_YES, *_NOW):
            return _starting_now(plan) if typed.lower() in _NOW else plan
        try:
            corrected = plan_from(typed, plan.proposal)
            if corrected.refusal:
                raise BadInput(corrected.refusal)
        except AutoloopError as error:
            say(f"The plan is as it was: {error}", "red")
        else:
            _print_plan((plan := corrected).view)


def schedule(
    spec: Annotated[str, typer.Argument(help="Cron, @every 2h, @in 30m, @at TIME or RRULE:...")],
    now: Now = None,
    zone: Annotated[str | None, typer.Option(help="Default: the configuration's.")] = None,
    number: Annotated[int, typer.Option("-n", min=1, max=10_000, help="How many times.")] = 3,
    as_json: Json = False,
) -> None:
    """Show when a schedule fires next."""
    from ..decide.schedule import make, moment, upcoming
    from ..model.calendar import local, stamp
    from ..store import configs
    from ..system.zone import zone_named
    from ..text.cadence import describe

    if zone is None:
        with session() as here:
            config = configs.loaded(here.log)
        zone = config.timezone if config else None
    zone = zone_named(zone)
    present = moment(now, zone) if now else time.time()
    timing = make(spec, zone, present)
    times = upcoming(timing, present, number)
    lines = [describe(timing), *(f"  {local(when, zone):%a %Y-%m-%d %H:%M:%S %Z}" for when in times)]
    show(as_json, [stamp(when, zone) for when in times], "\n".join(lines))
