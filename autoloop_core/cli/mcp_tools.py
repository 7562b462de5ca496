"""The MCP server's tools. A model reads their docstrings."""

import time
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Annotated, Any

import trio
from pydantic import Field

from ..actions import explaining, job_views, overview
from ..actions.run_views import View
from ..decide.schedule import moment
from ..host.config import reload
from ..host.config.compiler import compile_file, defaults
from ..host.context import Services
from ..host.plugins import Plugins
from ..model.calendar import stamp
from ..model.config import Config
from ..model.errors import BadInput
from ..model.event import CLI_SOURCE, RUN_SOURCE
from ..model.ids import number_of
from ..store.log import TEMPORARY, Log
from ..system.home import Home
from ..text.cadence import describe
from ..work.planning import Planning
from .loop import fire_times
from .session import Session
from .setup import verdict

Limit = Annotated[int, Field(ge=1, le=500, description="The most to give.")]
Now = Annotated[str | None, Field(description="An ISO time to take as the present.")]
Draft = Annotated[str | None, Field(description="A whole config.toml, to use in place of the person's.")]


@contextmanager
def _looking() -> Iterator[Session]:
    """SQLite refuses every write. Unlike a command it takes in no saved config, which can open a card."""
    home = Home.find()
    with Log(home.database if home.database.exists() else TEMPORARY) as log:
        log.execute("pragma query_only = on")
        yield Session(home, log)


def _content(home: Home, draft: str | None) -> bytes:
    if draft is not None and not draft.strip():
        raise BadInput("the draft is empty; give the whole text of a config.toml, or leave it out")
    return reload.read(home) if draft is None else draft.encode(errors="replace")


def _config(here: Session, draft: str | None, plugins: Plugins) -> Config:
    """The draft, or what a command would find in force."""
    if draft is not None:
        return compile_file(here.home, _content(here.home, draft), plugins).config
    config = reload.in_force(here.home, plugins)
    return defaults(here.home, plugins) if config == Config() else config


def status() -> View:
    """Everything at a glance: the daemon, runs under way, questions, holds, rules, loops, spend, problems.

    `config_pending` means that config.toml has been saved, and no command or daemon has read it yet.
    """
    with _looking() as here:
        pending = reload.pending_change(here.home, here.log, reload.read(here.home))
        more = {"config_file": str(here.home.config), "config_pending": pending is not None}
        return overview.status(here.log, here.daemon) | more


def cards(include_closed: bool = False, limit: Limit = 50) -> View:
    """Open questions, then open notices; or all cards, newest first. The person uses `autoloop answer`."""
    with _looking() as here:
        found = overview.card_list(here.log, include_closed)
    shown = found[::-1] if include_closed else found
    return {"total": len(found), "cards": [card._asdict() for card in shown[:limit]]}


def runs(limit: Limit = 20) -> list[View]:
    """Runs, newest first, each with its outcome, summary and cost."""
    with _looking() as here:
        return overview.run_list(here.log, limit, here.daemon)


def why(run: Annotated[str | int, Field(description="Such as r12.")]) -> View:
    """Follow a run from its events, through the rule, questions and answers, to its cost."""
    with _looking() as here:
        return explaining.why(here.log, here.home, number_of("run", str(run)), here.daemon)


def loops(include_archived: bool = False, limit: Limit = 50) -> list[View]:
    """Loops and scheduled rules, each with its state, next round and last run."""
    with _looking() as here:
        return job_views.listing(here.log, include_archived, here.daemon, limit)


def loop(name: Annotated[str, Field(description="Such as j1, or a scheduled rule's name.")]) -> View:
    """One loop: its mission, last run, last error and notes."""
    with _looking() as here:
        return job_views.reading(here.log, name, here.daemon)


def dry_run_event(
    event: Annotated[dict[str, Any], Field(description="`type`, and any of id, subject, link and data.")],
    source: Annotated[str, Field(description="An entry of [sources], or cli.")] = CLI_SOURCE,
    attributes: Annotated[
        dict[str, list[str]] | None, Field(description='What the source adds, such as {"label": ["bug"]}.')
    ] = None,
    config: Draft = None,
) -> list[View]:
    """The rules that an event from a trusted sender would start, with agent, permissions and prompt."""
    with _looking() as here:
        compiled = _config(here, config, Plugins())
        known = [CLI_SOURCE, RUN_SOURCE, *(instance.name for instance in compiled.sources)]
        if source not in known:
            raise BadInput(f"there is no source `{source[:60]}`; the choices are {', '.join(known)}")
        lowered = {key: [value.lower() for value in values] for key, values in (attributes or {}).items()}
        return explaining.dry_run(here.log, here.home, source, event, None, compiled, lowered)


def dry_run_schedule(
    spec: Annotated[str, Field(description="Five-field cron, @every 2h, @in 30m, @at TIME or RRULE:...")],
    zone: Annotated[str | None, Field(description="An IANA name. Default: the configuration's.")] = None,
    now: Now = None,
    count: Limit = 3,
) -> View:
    """When a schedule would fire next."""
    with _looking() as here:
        timing, times = fire_times(spec, zone or _config(here, None, Plugins()).timezone, now, count)
    return {"cadence": describe(timing, "en"), "next": [stamp(when, timing.zone) for when in times]}


def dry_run_loop(
    words: Annotated[str, Field(description="What to do and when, in English, Japanese or Chinese.")],
    profile: Annotated[str | None, Field(description="An entry of [loops.profiles].")] = None,
    now: Now = None,
    config: Draft = None,
) -> View:
    """The plan that `autoloop loop WORDS` would show. No agent is asked to read the words, so be plain."""
    with _looking() as here:
        plugins = Plugins()
        compiled = _config(here, config, plugins)
        planning = Planning(Services.of(here.home, here.log, plugins), compiled, None, profile, may_ask=False)
        return trio.run(planning.plan, words, moment(now, compiled.timezone) if now else time.time()).view


def check_config(config: Draft = None) -> View:
    """Validate a draft of config.toml, or the person's file. Each problem names its place and its fix.

    A small one:

        agent = "claude"
        [rules.diagnose]
        on = { source = "cli", type = "deploy.*" }  # or: schedule = "0 9 * * 1-5"
        prompt = "Find the cause."
        workdir = "~/code/widget"
        permissions = "read"  # or edit, full

    A secret is never written there: it is keyring:NAME, env:NAME, file:PATH or command:ARGS.
    """
    home = Home.find()
    return verdict(home, _content(home, config))


TOOLS = (status, cards, runs, why, loops, loop, dry_run_event, dry_run_schedule, dry_run_loop, check_config)
