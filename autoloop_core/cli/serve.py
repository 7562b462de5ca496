"""serve."""

from pathlib import Path
from typing import Annotated

import typer

from ..system.home import Home
from .output import Json, show, working
from .session import for_the_person


def serve(
    detach: Annotated[
        bool, typer.Option("--detach", help="Run in the background, where no service can be installed.")
    ] = False,
    service: Annotated[
        Path | None, typer.Option(metavar="FOLDER", help="As the service does: for this home, into its log.")
    ] = None,
    as_json: Json = False,
) -> None:
    """Run the daemon in the foreground."""
    import gc
    import logging
    import os
    import sys

    from ..system.service import files, logs

    if detach:
        return show(as_json, {"running": True}, serve_detached(Home.find()))
    handler = logs.take_over(service) if service else logging.StreamHandler(sys.stdout if as_json else None)
    if as_json:
        handler.setFormatter(logs.JsonLines())
    logging.basicConfig(format="%(asctime)s %(message)s", datefmt="%Y-%m-%d %H:%M:%S", handlers=[handler])
    logging.getLogger("autoloop").setLevel(logging.INFO)
    os.environ.update(files.added_variables(service) if service else {})
    # Imports make many objects and next to no garbage. The daemon collects again once it has loaded.
    gc.disable()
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
