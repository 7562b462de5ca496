"""init."""

import sys
from collections.abc import Sequence
from typing import TYPE_CHECKING, Annotated
from unicodedata import normalize

import typer

from ..system.home import Home
from ..system.service.advice import to_start
from .output import Json, say, show
from .serve import serve_detached
from .service import install_service, print_installed
from .session import for_the_person

if TYPE_CHECKING:
    from ..host.config.starter import Choices
    from ..host.plugins import Plugins

FIRST_LOOP = 'autoloop loop "every weekday at 9, ask me what to work on" --run-now'


def init(
    agent: Annotated[str | None, typer.Option(help="Default: the first one found on PATH.")] = None,
    language: Annotated[str | None, typer.Option(help="en, ja or zh. Default: the locale's.")] = None,
    profile: Annotated[
        list[str] | None, typer.Option(help="Add a source's ready loop profile, with your login.")
    ] = None,
    service: Annotated[
        bool | None, typer.Option("--service/--no-service", help="Install the service. Default: no.")
    ] = None,
    yes: Annotated[bool, typer.Option("--yes", "-y", help="Ask nothing, and take the defaults.")] = False,
    as_json: Json = False,
) -> None:
    """Write a first configuration. On a terminal and with no option, it asks, and offers the service."""
    from ..host.config import starter
    from ..host.plugins import Plugins

    for_the_person("init")
    starter.refuse_existing(home := Home.find())
    plugins = Plugins()
    found = starter.installed_agents(plugins)
    choices = starter.Choices(
        agent or next(iter(found), starter.DEMO_AGENT),
        language or starter.locale_language(),
        starter.desktop_notifiers(plugins),
        tuple(profile or ()),
    )
    flagged = agent or language or profile or service is not None or yes or as_json
    asks = not flagged and sys.stdin.isatty() and sys.stdout.isatty()
    if not (agent or found or as_json):
        say("No agent is on PATH, so the scripted `demo` stands in. Set `agent` once you have one.", "yellow")
    choices = _asked(choices, found, plugins) if asks else choices
    starter.write_starter(home, choices, plugins)
    if not as_json:
        say(f"Wrote {home.config}, with the agent {choices.agent}.")
    installed = install_service(home) if service else None
    if as_json:
        return show(True, {"config": str(home.config), **choices._asdict(), "service": installed}, "")
    if installed:
        print_installed(installed)
    if not (installed or (asks and _offer_to_run(home))):
        say(f"Start the daemon with {to_start(home)}, or in a terminal with `autoloop serve`.")
    return say(f"\nNext, a first loop:\n  {FIRST_LOOP}\n`autoloop doctor` tests the set-up.")


def _asked(choices: "Choices", agents: list[str], plugins: "Plugins") -> "Choices":
    import trio

    from ..host.config.starter import usable_profiles

    agent = _choose("Which agent?", agents, choices.agent) if len(agents) > 1 else choices.agent
    language = _choose("Which language should it write to you in?", ("en", "ja", "zh"), choices.language)
    profiles = [
        name
        for name in trio.run(usable_profiles, plugins)
        if typer.confirm(
            f"You are logged in to {name}. Add a profile, so that loops you choose can use that?", True
        )
    ]
    return choices._replace(agent=agent, language=language, profiles=tuple(profiles))


def _offer_to_run(home: Home) -> bool:
    from ..system.service.files import variables_file
    from ..system.service.managers import can_install
    from ..work.service_plan import plan_service

    if not can_install(home):
        say("No service manager runs for your user here, so nothing can start autoloop at login.")
        if agreed := typer.confirm("Start it in the background now?", True):
            say(serve_detached(home))
        return agreed
    if agreed := typer.confirm("Install the service, which runs now and at each login?", True):
        kept = [
            lack.name
            for lack in plan_service(home).lacks
            if typer.confirm(
                f"This shell has {lack.name}, for {lack.needed_by}. "
                f"Keep it for the service in {variables_file(home.data)}, which only you can read?",
            )
        ]
        print_installed(install_service(home, kept))
    return agreed


def _choose(question: str, options: Sequence[str], default: str) -> str:
    while True:
        typed = typer.prompt(f"{question} ({', '.join(options)})", default)
        if (chosen := normalize("NFKC", typed).strip().lower()) in options:
            return chosen
        say(f"Type one of {', '.join(options)}, or Enter for {default}.", "red")
