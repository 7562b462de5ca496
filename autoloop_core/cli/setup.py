"""check and serve."""

from pathlib import Path
from typing import Annotated, Any

import typer

from ..model.errors import BadInput
from ..system.home import Home
from .output import Json, count, say, show, working
from .session import for_the_person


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


def serve(
    detach: Annotated[
        bool, typer.Option("--detach", help="Run in the background, where no service can be installed.")
    ] = False,
    service: Annotated[
        Path | None, typer.Option(metavar="FOLDER", help="As the service does: for this home, into its log.")
    ] = None,
) -> None:
    """Run the daemon in the foreground."""
    import logging
    import os

    from ..system.service import files, logs

    if detach:
        return say(serve_detached(Home.find()))
    handler = logs.take_over(service) if service else logging.StreamHandler()
    logging.basicConfig(format="%(asctime)s %(message)s", datefmt="%Y-%m-%d %H:%M:%S", handlers=[handler])
    logging.getLogger("autoloop").setLevel(logging.INFO)
    os.environ.update(files.added_variables(service) if service else {})
    # Only now, so that the log tells of a dependency that an upgrade has broken.
    from ..daemon import serve as daemon

    home = Home.find()
    return daemon.serve(Home.at(service) if service and service.resolve() != home.data else home)


def serve_detached(home: Home) -> str:
    from ..host.service import control

    for_the_person("serve --detach")
    with working("Starting the daemon"):
        control.detach(home)
    return (
        "The daemon is running in the background, and `autoloop service stop` ends it.\n"
        "Nothing restarts it: after a reboot, run `autoloop serve --detach` again."
    )
