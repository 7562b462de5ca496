"""job: managing loops."""

from collections.abc import Iterator
from contextlib import contextmanager
from typing import Annotated, Any, Literal

import typer

from ..text.terminal import minute, one_line
from . import steering
from .output import Json, fields, indented, say, show, table
from .session import Session, for_the_person, session

job = typer.Typer(help="Manage loops.")
View = dict[str, Any]
Id = Annotated[str, typer.Argument(metavar="ID")]


@job.command("list")
def list_(
    every: Annotated[bool, typer.Option("--all", help="Finished and archived ones too.")] = False,
    as_json: Json = False,
) -> None:
    """List the loops."""
    from ..actions.job_views import listing

    with session() as now:
        found = listing(now.log, every, now.daemon)
    show(as_json, found, _print_list if found else "There are no loops. `autoloop loop WORDS` makes one.")


def _print_list(found: list[View]) -> None:
    rows = [(*loop_row(view)[:-1], one_line(view["cadence"] or "", 40), view["mission"]) for view in found]
    table(rows, ("id", "state", "next", "last result", "when", "mission"))


def loop_row(view: View) -> tuple[str, ...]:
    run = view["last_run"]
    last = (run["outcome"] or run["state"]) if run else "not run yet"
    if view["checked"] in ("nothing new", "could not check", "down"):
        last = view["checked"] + (f", {last}" if last in ("failed", "unclear", "blocked", "held") else "")
    alert = f", alert {one_line(view['alert'], 20)}" if view["alert"] else ""
    return view["id"], view["state"], minute(view["next"]) or "-", last + alert, view["mission"]


@job.command()
def read(name: Id, as_json: Json = False) -> None:
    """Show a loop: its mission, last run, last error and notes."""
    from ..actions.job_views import reading
    from ..store import configs

    with session() as now:
        language = configs.current(now.log).language
        show(as_json, reading(now.log, name, now.daemon), lambda view: _print_loop(view, language))


def _print_loop(view: View, language: str) -> None:
    from ..text.loops import loop_rows, loop_sections, loop_title

    say(loop_title(view, language), bold=True)
    fields(loop_rows(view, language))
    for title, text in loop_sections(view, language):
        say(f"\n{title}", bold=True)
        indented(text, "  ")


@contextmanager
def _changing(command: str, name: str, as_json: bool) -> Iterator[tuple[Session, str]]:
    """After the change, the loop's file is written and its state is shown."""
    from ..actions import job_views
    from ..actions.rules import require_job

    for_the_person(f"job {command}")
    with session() as now:
        name = require_job(now.log, name).loop.name
        yield now, name
        job_views.write_files(now.log, now.home, [name])
        view = job_views.reading(now.log, name, now.daemon)
    booked = view["next"] and view["state"] == "active"
    following = f" Its next round is at {minute(view['next'])}.{now.if_down('it fires')}" if booked else ""
    show(as_json, view, f"{name} is {view['state']}.{following}")


@job.command()
def archive(name: Id, as_json: Json = False) -> None:
    """Stop a loop for good. A running round finishes."""
    from ..actions import jobs

    with _changing("archive", name, as_json) as (now, name):
        jobs.archive(now.log, name)


@job.command()
def restore(name: Id, as_json: Json = False) -> None:
    """Bring back an archived or finished loop."""
    from ..actions import jobs

    with _changing("restore", name, as_json) as (now, name):
        jobs.restore(now.log, name)


@job.command()
def interrupt(
    name: Id,
    reason: Annotated[str, typer.Option("--reason", "-r", help="The next round is told it.")],
    as_json: Json = False,
) -> None:
    """End the round under way, and every process that it started."""
    from ..actions import jobs

    with _changing("interrupt", name, as_json) as (now, name):
        steering.wait_for_end(now, jobs.interrupt(now.log, name, reason))


@job.command()
def reschedule(
    name: Id,
    when: Annotated[str, typer.Argument(help='"@in 30m", "@at 2027-03-12T16:00" or now.')],
    as_json: Json = False,
) -> None:
    """Add one run, and leave the cadence alone."""
    from ..actions import jobs

    with _changing("reschedule", name, as_json) as (now, name):
        jobs.reschedule(now.log, name, when)


@job.command()
def pause(name: Id, until: steering.Until = None, as_json: Json = False) -> None:
    """Hold a loop."""
    from ..actions import steering as actions

    with _changing("pause", name, as_json) as (now, name):
        actions.pause(now.log, name, steering.end_of_pause(now, until))


@job.command()
def resume(name: Id, as_json: Json = False) -> None:
    """Let a paused loop go on, or restart one that has stopped."""
    from ..actions import steering as actions

    with _changing("resume", name, as_json) as (now, name):
        actions.resume(now.log, name)


@job.command()
def edit(
    name: Id,
    schedule: Annotated[
        str | None, typer.Option("--schedule", "--cadence", help="As `autoloop schedule` takes.")
    ] = None,
    zone: str | None = None,
    mission: str | None = None,
    notes: str | None = None,
    agent: str | None = None,
    model: str | None = None,
    profile: str | None = None,
    tell: Literal["signal", "always", "never"] | None = None,
    urgent: Annotated[bool | None, typer.Option(help="Whether its notices pass quiet hours.")] = None,
    as_json: Json = False,
) -> None:
    """Change a loop, which keeps its memory. An empty agent, model or profile means the default."""
    from ..actions import jobs
    from ..actions.rules import require_job
    from ..store import configs
    from ..system.zone import zone_named

    with _changing("edit", name, as_json) as (now, name):
        chosen = {"mission": mission, "agent": agent, "model": model, "profile": profile, "tell": tell}
        before = require_job(now.log, name).loop
        with now.log.writing():
            jobs.edit(now.log, name, schedule, zone and zone_named(zone), notes, urgent=urgent, **chosen)
            after = require_job(now.log, name).loop
            if (after.agent, after.profile) != (before.agent, before.profile):
                from ..host.plugins import Plugins
                from ..work.planning import check_change

                check_change(Plugins(), before, after, configs.current(now.log))
        if before.check and not after.check and not as_json:
            say("The mission no longer names the checked address, so every slot now starts the agent.")
