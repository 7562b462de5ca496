"""verify, rebuild, backup and restore."""

import sys
from collections.abc import Callable
from pathlib import Path
from typing import TYPE_CHECKING

import typer

from ..system.home import Home
from .output import Json, count, show, working
from .session import for_the_person, session

if TYPE_CHECKING:
    from ..store.log import Log
    from ..store.replay import Progress

MOST_SHOWN = 20
# Fewer are replayed before a bar could be read.
FEWEST_WITH_BAR = 10_000


def verify(as_json: Json = False) -> None:
    """Compare the state with a replay of the log."""
    from ..store import replay

    _replay(replay.verify, as_json, "The state matches a replay of {}.")


def rebuild(as_json: Json = False) -> None:
    """Make the state anew from the log."""
    from ..store import replay

    _replay(replay.rebuild, as_json, "Rebuilt the state from {}.")


def _replay(job: "Callable[[Log, Progress], list[str]]", as_json: bool, done: str) -> None:
    from ..actions import job_views
    from ..actions.keeping import open_log
    from ..store import loops
    from ..system.wake import wake

    # No session: catching up with the config needs the very tables that may be broken.
    home = Home.find()
    with open_log(home) as log:
        facts = log.last_seq()
        hidden = facts < FEWEST_WITH_BAR or not sys.stderr.isatty()
        with typer.progressbar(length=facts, label="Replaying", file=sys.stderr, hidden=hidden) as bar:
            problems = job(log, bar.update)
            bar.update(facts - bar.pos)
        if log.conn.total_changes:
            job_views.write_files(log, home, loops.names(log, every=True))
    wake(home)
    found = [f"Found {count(len(problems), 'problem')} in {count(facts, 'fact')}:", *problems[:MOST_SHOWN]]
    text = "\n  ".join(found) if problems else done.format(count(facts, "fact"))
    show(as_json, {"ok": not problems, "facts": facts, "problems": problems}, text)
    if problems:
        raise typer.Exit(1)


def backup(path: Path, as_json: Json = False) -> None:
    """Copy the database, also while the daemon runs."""
    from ..actions.keeping import back_up

    with session() as now, working("Copying the database"):
        written = back_up(now.home, path)
    show(as_json, {"path": str(written)}, f"Wrote {written}.")


def restore(path: Path, as_json: Json = False) -> None:
    """Put a backup in the database's place. The daemon must be stopped."""
    from ..actions import keeping

    for_the_person("restore")
    with working("Restoring the database"):
        kept, paused = keeping.restore(Home.find(), path)
    text = f"Restored {path}. What it replaced is in {kept}."
    if paused:
        text += "\nIts work may have been done since, so everything is paused until `autoloop resume`."
    show(as_json, {"replaced": str(kept), "paused": paused}, text)
