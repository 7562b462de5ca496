"""Whole copies of the database."""

import sqlite3
from contextlib import closing
from pathlib import Path

from ..model.errors import BadInput
from ..system import files
from . import schema


def copy(source: Path, target: Path) -> None:
    """A consistent copy, even of a database in use. The target appears whole or not at all."""
    with files.replacing(target) as partial:
        files.create_private(partial)
        with closing(_existing(source)) as original, closing(sqlite3.connect(partial)) as duplicate:
            original.backup(duplicate)


def check(path: Path) -> None:
    """Refuse a file that is not a sound database which this version reads."""
    try:
        with closing(_existing(path)) as db:
            application, found, sound = (
                db.execute(f"pragma {name}").fetchone()[0]
                for name in ("application_id", "user_version", "quick_check")
            )
    except sqlite3.Error as error:
        raise BadInput(f"{path} is no backup ({error}); give a file that `autoloop backup` wrote") from None
    if application != schema.APPLICATION_ID or sound != "ok":
        raise BadInput(f"{path} is damaged or no backup; give a file that `autoloop backup` wrote")
    schema.refuse_newer(path, found)


def _existing(path: Path) -> sqlite3.Connection:
    # `mode=ro` would leave WAL files beside the original; `rw` only keeps a missing file from being made.
    return sqlite3.connect(f"{path.resolve().as_uri()}?mode=rw", uri=True)
