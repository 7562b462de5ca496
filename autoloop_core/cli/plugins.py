"""plugins."""

from typing import Any

import typer

from .output import Json, say, show, table
from .session import session

plugins = typer.Typer(help="Look at the installed plugins.")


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
