"""check and serve."""

from pathlib import Path
from typing import Annotated

import typer

from ..model.errors import BadInput
from ..system.home import Home
from .output import Json, count, say, show, working
from .session import for_the_person


def check(as_json: Json = False) -> None:
    """Validate the configuration."""
    from ..host.config import reload
    from ..host.config.compiler import compile_file
    from ..host.plugins import Plugins

    home = Home.find()
    rules: list[str] = []
    notes: list[str] = []
    try:
        config, problems, notes = compile_file(home, reload.read(home), Plugins())
        rules = [rule.name for rule in config.rules]
    except BadInput as error:
        problems = [str(error)]
    if as_json:
        show(True, {"ok": not problems, "rules": rules, "problems": problems, "notes": notes}, "")
    else:
        for note in notes:
            say(f"Note: {note}", "yellow")
    if problems:
        raise BadInput(". ".join(problems))
    if not as_json:
        say(f"{home.config} is valid, with {count(len(rules), 'rule')}.")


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
