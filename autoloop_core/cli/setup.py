"""init, check and serve."""

from typing import Annotated, Any

import typer

from ..model.errors import BadInput
from ..system.home import Home
from .output import Json, count, say, show


def init(
    agent: Annotated[
        str | None, typer.Option(help="The agent. Default: the first one found on PATH.")
    ] = None,
    as_json: Json = False,
) -> None:
    """Write a first configuration."""
    from ..host.config.starter import write_starter

    home = Home.find()
    chosen = write_starter(home, agent)
    text = f"Wrote {home.config}, with the agent {chosen}.\n"
    text += "Next: `autoloop serve`, and beside it `autoloop emit hello`."
    show(as_json, {"config": str(home.config), "agent": chosen}, text)


def check(as_json: Json = False) -> None:
    """Validate the configuration."""
    from ..host.config import reload

    home = Home.find()
    found = verdict(home, reload.read(home))
    if as_json:
        show(True, found, "")
    else:
        for note in found["notes"]:
            say(f"Note: {note}", "yellow")
    if found["problems"]:
        raise BadInput(". ".join(found["problems"]))
    if not as_json:
        say(f"{home.config} is valid, with {count(len(found['rules']), 'rule')}.")


def verdict(home: Home, content: bytes) -> dict[str, Any]:
    from ..host.config.compiler import compile_file
    from ..host.plugins import Plugins

    try:
        config, problems, notes = compile_file(home, content, Plugins())
    except BadInput as error:
        return {"ok": False, "rules": [], "problems": [str(error)], "notes": []}
    rules = [rule.name for rule in config.rules]
    return {"ok": not problems, "rules": rules, "problems": problems, "notes": notes}


def serve() -> None:
    """Run the daemon in the foreground."""
    import logging

    from ..daemon import serve as daemon

    logging.basicConfig(format="%(asctime)s %(message)s", datefmt="%Y-%m-%d %H:%M:%S")
    logging.getLogger("autoloop").setLevel(logging.INFO)
    daemon.serve(Home.find())
