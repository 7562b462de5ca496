"""The configuration in force."""

from collections.abc import Iterator
from functools import lru_cache
from typing import NamedTuple

from ..model.config import Config
from ..model.errors import Damaged
from ..model.facts import ConfigLoaded
from .log import Entry, Log


class FileState(NamedTuple):
    """The file as it was last seen, and what was wrong with it."""

    digest: str | None = None
    error: str | None = None


def file_state(log: Log) -> FileState:
    return FileState(*log.execute("select digest, error from config").fetchone() or ())


def loaded(log: Log) -> Config | None:
    """The last good configuration, if there has been one."""
    seq = log.value("select fact from config")
    return None if seq is None else _decoded(log.entry(seq))


def current(log: Log) -> Config:
    return loaded(log) or Config()


def newest_first(log: Log) -> Iterator[Config]:
    """Each one that has been in force."""
    entries = map(log.entry, log.column("select fact from configs order by fact desc"))
    # Past the cache, which must keep giving the current one as the same object.
    return filter(None, map(_decoded.__wrapped__, entries))


@lru_cache(maxsize=2)
def _decoded(entry: Entry) -> Config | None:
    try:
        fact = entry.fact()
    except Damaged:
        # The file is still there, and is compiled again where no snapshot can be read.
        return None
    return fact.config if isinstance(fact, ConfigLoaded) else None
