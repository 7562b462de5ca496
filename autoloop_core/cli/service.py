"""service."""

import json
from collections.abc import Sequence
from enum import StrEnum
from typing import TYPE_CHECKING, Annotated, Any

import typer

from ..model.errors import AutoloopError, BadInput
from ..system.home import Home
from .output import Json, say, show, warn, working
from .session import for_the_person

if TYPE_CHECKING:
    from ..system.service.manager import Service
    from ..work.service_plan import Lack

service = typer.Typer(help="Run the daemon as a service of your own user.")


class System(StrEnum):
    LINUX = "linux"
    MACOS = "macos"
    WINDOWS = "windows"


@service.command()
def install(
    dry_run: Annotated[bool, typer.Option("--dry-run", help="Only print the definition.")] = False,
    system: Annotated[
        System | None, typer.Option("--os", case_sensitive=False, help="With --dry-run: for this system.")
    ] = None,
    keep: Annotated[
        list[str] | None,
        typer.Option(metavar="NAME", help="Copy this shell's variable to service.env, in the private home."),
    ] = None,
    linger: Annotated[bool, typer.Option("--linger", help="Linux: also run while logged out.")] = False,
    as_json: Json = False,
) -> None:
    """Install and start it, with this shell's PATH, proxy and CA settings. It mends an earlier one."""
    from ..host.service import control

    if system and not dry_run:
        raise BadInput("--os only shows another system's definition; add --dry-run")
    home = Home.find()
    if not dry_run:
        view = install_service(home, keep or (), linger)
        return show(as_json, view, print_installed)
    planned, lacks = plan(home)
    warnings = [str(lack) for lack in lacks if lack.name not in (keep or ())]
    definition = control.manager_for(planned, system).definition()
    if as_json:
        return show(True, {"name": planned.name, "definition": definition, "warnings": warnings}, "")
    for warning in warnings:
        warn(warning)
    return typer.echo(definition.encode(), nl=False)


def plan(home: Home) -> "tuple[Service, list[Lack]]":
    from ..host.config.reload import in_force
    from ..host.plugins import Plugins
    from ..work.service_plan import plan_service

    plugins = Plugins()
    return plan_service(home, in_force(home, plugins), plugins)


def install_service(home: Home, keep: Sequence[str] = (), linger: bool = False) -> dict[str, Any]:
    from ..host.service import control, variables

    for_the_person("service install")
    with working("Installing the service"):
        variables.keep(home, keep)
        planned, lacks = plan(home)
        control.install(manager := control.manager_for(planned))
    warnings = list(map(str, lacks))
    try:
        if linger:
            manager.linger()
    except (AutoloopError, OSError) as error:
        warnings.append(str(error))
    return _state(home) | {"name": planned.name, "file": str(manager.file), "warnings": warnings}


def print_installed(view: dict[str, Any]) -> None:
    say(f"The service is running (pid {view['pid']}), and starts at each login.", "green")
    say(f"Its definition is {view['file']}.")
    for warning in view["warnings"]:
        warn(warning)


def _state(home: Home) -> dict[str, Any]:
    from ..actions.keeping import open_log
    from ..system.wake import daemon_is_running

    if not daemon_is_running(home):
        return {"running": False, "pid": None}
    with open_log(home) as log:
        return {"running": True, "pid": log.mark("daemon")["pid"]}


@service.command()
def uninstall(as_json: Json = False) -> None:
    """Stop and remove it. The configuration and all data stay."""
    from ..host.service import control

    for_the_person("service uninstall")
    with working("Removing the service"):
        removed = control.uninstall(home := Home.find())
    text = f"Removed the service. Your data stays in {home.data}."
    show(as_json, {"removed": removed}, text if removed else "No service is installed for this home.")


@service.command()
def start(as_json: Json = False) -> None:
    """Start it, and wait until the daemon answers."""
    from ..host.service import control

    for_the_person("service start")
    with working("Starting the service"):
        control.start(home := Home.find())
    show(as_json, state := _state(home), f"The daemon is running (pid {state['pid']}).")


@service.command()
def stop(as_json: Json = False) -> None:
    """Stop the daemon, however it was started. Runs under way are taken up at the next start."""
    from ..host.service import control

    for_the_person("service stop")
    with working("Stopping the daemon"):
        control.stop(home := Home.find())
    show(as_json, _state(home), "The daemon is stopped.")


@service.command()
def restart(as_json: Json = False) -> None:
    """Stop it and start it again, as after an upgrade. Open questions stay open."""
    from ..host.service import control

    for_the_person("service restart")
    with working("Restarting the service"):
        control.restart(home := Home.find())
    show(as_json, state := _state(home), f"The daemon is running (pid {state['pid']}).")


@service.command()
def logs(
    follow: Annotated[bool, typer.Option("--follow", "-f", help="Go on with each new line.")] = False,
    limit: Annotated[int, typer.Option("--limit", "-n", min=1, help="How many lines.")] = 50,
    as_json: Json = False,
) -> None:
    """Show what the service has said. `autoloop log` shows the facts."""
    from itertools import chain

    from ..system.service.logs import Tail, last_lines

    data = Home.find().data
    lines, tail = last_lines(data, limit), Tail(data)
    if not follow:
        return show(as_json, lines, "\n".join(lines) or "The service has logged nothing yet.")
    for line in chain(lines, tail.follow()):
        say(json.dumps(line) if as_json else line)
    return None
