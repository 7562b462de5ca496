"""One SQLite file: transactions, and appending facts together with their projections."""

import json
import sqlite3
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING, Any, NamedTuple, Self

from ..model import codec
from ..model.errors import Damaged, StorageTrouble
from ..model.facts import KINDS, NAMES, UPGRADES, Fact
from . import schema
from .projections import project

if TYPE_CHECKING:
    from sqlite_utils import Database

LOCK_WAIT_SECONDS = 10
TEMPORARY = ""  # SQLite's name for a private file that goes when it is closed
_SETTINGS = (
    "synchronous = full",
    "fullfsync = on",
    # Without it, `insert or replace` would get past the triggers that keep the log append-only.
    "recursive_triggers = on",
    # Random ids dirty the same index pages again and again, and each checkpoint copies them all.
    "wal_autocheckpoint = 4000",
)
_APPEND = "insert into facts (at, kind, version, body) values (?, ?, ?, ?)"
_FIXES = {
    "SQLITE_BUSY": "another program is writing to it; try again",
    "SQLITE_FULL": "free some disk space",
    "SQLITE_CORRUPT": "restore a backup with `autoloop restore`",
    "SQLITE_NOTADB": "restore a backup with `autoloop restore`",
}


class Locked(StorageTrouble):
    """Another connection holds the write lock."""


class Entry(NamedTuple):
    """A row of the log, not yet decoded."""

    seq: int
    at: float
    kind: str
    version: int
    body: str

    def fact(self) -> Fact:
        try:
            upgrades = UPGRADES.get(self.kind, ())
            if self.version > len(upgrades) + 1:
                raise ValueError(f"version {self.version} is newer than this autoloop")
            data = json.loads(self.body)
            for upgrade in upgrades[self.version - 1 :]:
                data = upgrade(data)
            return codec.restore(KINDS[self.kind], data)
        except (ValueError, TypeError, KeyError, AttributeError) as error:
            raise Damaged(f"fact {self.seq} ({self.kind}) is damaged: {error}") from error


def trouble(error: sqlite3.Error) -> StorageTrouble:
    name = "_".join(getattr(error, "sqlite_errorname", "").split("_")[:2])
    fix = _FIXES.get(name, "check the disk and the file's permissions, then run `autoloop verify`")
    return (Locked if name == "SQLITE_BUSY" else StorageTrouble)(f"database: {error}; {fix}")


class Log:
    def __init__(self, path: Path | str, clock: Callable[[], float] = time.time) -> None:
        self.path, self.clock = path, clock
        self.now = clock()
        self.conn = sqlite3.connect(path, timeout=LOCK_WAIT_SECONDS)
        self.execute = self.conn.execute
        try:
            self._prepare()
        except BaseException:
            self.close()
            raise

    @cached_property
    def db(self) -> "Database":
        """For making and inspecting tables. Importing it would add half again to every command."""
        from sqlite_utils import Database

        return Database(self.conn, execute_plugins=False)

    def _prepare(self) -> None:
        found = self.value("pragma user_version")
        schema.refuse_newer(self.path, found)
        for setting in _SETTINGS:
            self.execute(f"pragma {setting}")
        if found == 0:
            self._create()

    def _create(self) -> None:
        if self.path != TEMPORARY:
            import filelock

            # SQLite does not wait for a lock while it changes to WAL, so first users take turns.
            with filelock.FileLock(f"{self.path}.lock"):
                self.db.enable_wal()
        with self.writing():
            if self.value("pragma user_version") == 0:
                self.db.executescript(schema.LASTING + schema.DERIVED)
                self.execute(f"pragma application_id = {schema.APPLICATION_ID}")
                self.execute(f"pragma user_version = {schema.FORMAT}")

    def close(self) -> None:
        self.conn.close()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    @contextmanager
    def writing(self) -> Iterator[float]:
        """One durable transaction, or a savepoint inside one. Gives the time that its facts carry.

        It begins IMMEDIATE: a deferred one that reads and then writes fails when another process writes.
        """
        nested = self.conn.in_transaction
        try:
            self.execute("savepoint step" if nested else "begin immediate")
            try:
                self.now = self.now if nested else self.clock()
                yield self.now
                self.execute("release step" if nested else "commit")
            except BaseException:
                # SQLite has already rolled back after some errors, a full disk among them.
                if self.conn.in_transaction:
                    for statement in ("rollback to step", "release step") if nested else ("rollback",):
                        self.execute(statement)
                raise
        except sqlite3.OperationalError as error:
            raise trouble(error) from error

    @contextmanager
    def rehearsing(self) -> Iterator[None]:
        """What is written inside is undone."""
        with self.writing():
            self.execute("savepoint rehearsal")
            yield
            self.execute("rollback to rehearsal")

    @contextmanager
    def reading(self) -> Iterator[float]:
        """One consistent view across several queries."""
        self.execute("savepoint view")
        try:
            yield self.clock()
        finally:
            if self.conn.in_transaction:
                self.execute("release view")

    def append(self, *facts: Fact) -> None:
        """Several must be of one kind."""
        if not facts:
            return
        kind = type(facts[0])
        head = (self.now, NAMES[kind], len(UPGRADES.get(NAMES[kind], ())) + 1)
        *leading, last = [(*head, codec.dump(fact)) for fact in facts]
        if leading:
            self.conn.executemany(_APPEND, leading)
        # Only `execute` tells a row's number.
        seq = self.execute(_APPEND, last).lastrowid or 0
        project(kind, dict(enumerate(facts, seq - len(leading))), self.conn, self.now)

    def value(self, sql: str, *parameters: Any) -> Any:
        row = self.execute(sql, parameters).fetchone()
        return row[0] if row else None

    def column(self, sql: str, *parameters: Any) -> list[Any]:
        return [row[0] for row in self.execute(sql, parameters)]

    def next_id(self, table: str) -> int:
        return int(self.value(f"select max(id) from {table}") or 0) + 1

    def entries(self, after: int = 0) -> Iterator[Entry]:
        return map(Entry._make, self.execute("select * from facts where seq > ? order by seq", (after,)))

    def last_seq(self) -> int:
        return int(self.value("select max(seq) from facts") or 0)

    def entry(self, seq: int) -> Entry:
        row = self.execute("select * from facts where seq = ?", (seq,)).fetchone()
        if row is None:
            raise Damaged(f"fact {seq} is missing from the log")
        return Entry._make(row)

    def mark(self, name: str) -> Any:
        return json.loads(self.value("select value from marks where name = ?", name) or "null")

    def set_mark(self, name: str, value: Any) -> None:
        self.execute("insert or replace into marks values (?, ?)", (name, json.dumps(value)))
