"""The worktrees on disk, and which of them no thread has a use for."""

from pathlib import Path

from ..model.ids import run_id
from ..store import outbox, runs, threads
from ..store.log import Log
from ..system.home import Home
from .run_views import View

KEPT_SECONDS = 86400


def _on_disk(log: Log, home: Home) -> list[tuple[Path, int]]:
    """A worktree's name ends in the id of its thread."""
    named = ((path, path.name.rpartition("-")[2]) for path in sorted(home.trees.glob("*-*")))
    known = range(1, log.next_id("threads"))
    return [(path, int(end)) for path, end in named if end.isdecimal() and int(end) in known]


def idle(log: Log, home: Home) -> list[Path]:
    found = []
    for path, number in _on_disk(log, home):
        last = threads.get(log, number).last_run
        if last and runs.ended_before(log, last, log.clock() - KEPT_SECONDS) and not _in_use(log, number):
            found.append(path)
    return found


def _in_use(log: Log, thread: int) -> bool:
    return threads.has_plans(log, thread) or bool(outbox.kinds_owed(log, thread))


def listing(log: Log, home: Home) -> list[View]:
    with log.reading():
        found = [(path, threads.get(log, number)) for path, number in _on_disk(log, home)]
        return [
            {
                "folder": str(path),
                "rule": thread.rule,
                "subject": thread.subject,
                "last_run": thread.last_run and run_id(thread.last_run),
                "in_use": _in_use(log, thread.id),
            }
            for path, thread in found
        ]
