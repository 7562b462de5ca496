"""Looking after what is stored: opening it, backups, and old run folders."""

import re
import time
from pathlib import Path

from ..decide import pausing
from ..model.errors import BadInput
from ..model.facts import Noted
from ..store import backup, loops, runs, threads
from ..store.log import Log
from ..system.files import move_all
from ..system.home import Home
from ..system.wake import sole_owner

LOOP_FILES = "loop files"  # the mark up to which they are written
KEPT_RUNS = 1000
KEPT_SECONDS = 14 * 86400


def open_log(home: Home) -> Log:
    home.create()
    return Log(home.database)


def back_up(home: Home, target: Path) -> Path:
    if target.is_dir():
        target /= f"autoloop-{time.strftime('%Y%m%d-%H%M%S')}.db"
    if target.exists():
        raise BadInput(f"{target} exists, and is left as it is; give a new name")
    if not target.parent.is_dir():
        raise BadInput(f"there is no folder {target.parent}; make it, or give another path")
    backup.copy(home.database, target)
    return target


def restore(home: Home, source: Path) -> tuple[Path, bool]:
    """Give the folder that keeps what was replaced, and whether everything is now paused.

    Work that was queued or booked at the backup may have been done since, so it waits for the person's word.
    """
    import tempfile

    backup.check(source)
    home.create()
    with sole_owner(home):
        kept = Path(tempfile.mkdtemp(prefix=f"replaced-{time.strftime('%Y%m%d')}-", dir=home.data))
        incoming = kept / "incoming.db"
        backup.copy(source, incoming)
        with Log(incoming) as log, log.writing() as now:
            pending = bool(threads.queued_by_rule(log) or runs.running(log) or loops.next_due(log))
            log.append(Noted("restored", {}))
            log.set_mark(LOOP_FILES, 0)
            if pending:
                log.append(pausing.pause(None, now, None))
        # Run ids start again from the backup's, so the run folders go with the database that they belong to.
        database = (Path(f"{home.database}{suffix}") for suffix in ("-wal", "-shm", ""))
        replaced = [old for old in (*database, home.runs, home.loops, home.trees) if old.exists()]
        move_all([*((old, kept / old.name) for old in replaced), (incoming, home.database)])
        return kept, pending


def old_run_folders(log: Log, home: Home) -> list[Path]:
    """Those past the age or the number that is kept, unless their conversation still has a use for them."""
    oldest, newest_dropped = log.clock() - KEPT_SECONDS, log.next_id("runs") - 1 - KEPT_RUNS
    numbered = (
        (int(path.name[1:]), path) for path in home.runs.glob("r*") if re.fullmatch(r"r\d+", path.name)
    )
    return [
        path
        for run, path in numbered
        if (run <= newest_dropped or runs.ended_before(log, run, oldest)) and not runs.in_use(log, run)
    ]
