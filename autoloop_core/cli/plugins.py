"""plugins."""

from pathlib import Path
from typing import Annotated, Any, Literal

import typer

from .output import Json, say, show, table
from .session import session

plugins = typer.Typer(help="List the installed plugins, or make a new one.")


@plugins.command("list")
def list_(as_json: Json = False) -> None:
    """Try to load every installed plugin."""
    from ..host.plugins import Plugins
    from ..store.holds import failed_plugins

    with session() as now:
        crashed = {name.partition(":")[0]: error for name, error in failed_plugins(now.log).items()}
    found = [
        plugin._asdict()
        | {
            "error": plugin.error or crashed.get(plugin.name),
            "provides": [name for names in plugin.provides.values() for name in names],
        }
        for plugin in Plugins().every()
    ]
    show(as_json, found, _print_plugins)


def _print_plugins(found: list[dict[str, Any]]) -> None:
    rows = [
        (plugin["name"], plugin["distribution"], plugin["version"], ", ".join(plugin["provides"]))
        for plugin in found
    ]
    table(rows, ("plugin", "distribution", "version", "provides"))
    for plugin in found:
        if plugin["error"]:
            say(f"Problem: {plugin['name']}: {plugin['error']}", "red")


@plugins.command()
def new(
    name: Annotated[str, typer.Argument(help="Its folder, and its `use` in the configuration.")],
    kind: Annotated[Literal["source", "agent", "notifier", "planner"], typer.Option(case_sensitive=False)],
    as_json: Json = False,
) -> None:
    """Make a working plugin, with tests, in ./NAME."""
    from ..host.plugins import Plugins
    from ..system.installation import install_command
    from .scaffold import scaffold

    folder = scaffold(name, kind, Path.cwd())
    use, install = folder.name.lower(), install_command(f"./{folder.name}")
    lines = [f"Made the {kind} `{use}` in {folder}.", f"Install it with `{install}`."]
    lines += ["Its README.md has the entry for config.toml, and how to run its tests."]
    if Plugins().is_bundled(kind, use):
        lines += [f"Once installed, it takes the place of the bundled `{use}`."]
    show(as_json, {"folder": str(folder), "kind": kind, "use": use, "install": install}, "\n".join(lines))
