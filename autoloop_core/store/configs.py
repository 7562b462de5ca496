"""The configuration in force."""

from collections.abc import Iterator
from functools import lru_cache
from typing import NamedTuple

from ..model.config import Config
from ..model.errors import Damaged
from ..model.facts import ConfigLoaded
from .log import Log


class FileState(NamedTuple):
    """The file as it was last seen, and what was wrong with it."""

    digest: str | None = None
    error: str | None = None


def file_state(log: Log) -> FileState:
    return FileState(*log.execute("select digest, error from config").fetchone() or ())


def loaded(log: Log) -> Config | None:
    """The last good configuration, if there has been one."""
    found = log.execute("select seq, at, digest from config join facts on seq = fact").fetchone()
    return found and _decoded(log, *found)


def current(log: Log) -> Config:
    return loaded(log) or Config()


def newest_first(log: Log) -> Iterator[Config]:
    """Each one that has been in force."""
    places = log.column("select fact from configs order by fact desc")
    # Past the cache, which must keep giving the current one as the same object.
    return filter(None, (_decoded.__wrapped__(log, seq) for seq in places))


@lru_cache(maxsize=2)
def _decoded(log: Log, seq: int, *_: object) -> Config | None:
    """A place in the log is used again after a rollback, so the time and the digest are in the key too."""
    try:
        fact = log.entry(seq).fact()
    except Damaged:
        # The file is still there, and is compiled again where no snapshot can be read.
        return None
    return fact.config if isinstance(fact, ConfigLoaded) else None
