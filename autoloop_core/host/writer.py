"""How tasks write the log. Whatever is waiting goes into one transaction, and one fsync."""

import logging
import math
import sqlite3
from collections.abc import AsyncIterator, Callable
from contextlib import asynccontextmanager
from typing import Any, Concatenate, Generic, ParamSpec, TypeVar

import trio

from ..actions import health
from ..model.errors import StorageTrouble, first_of
from ..store.log import LOCK_WAIT_SECONDS, Locked, Log

P = ParamSpec("P")
T = TypeVar("T")
_LOCK_WAIT_SECONDS = 5
_RETRY_SECONDS = 1
_GLANCE_SECONDS = 0.1
_GATHERING_TURNS = 5
logger = logging.getLogger("autoloop")


class Bell:
    """Tells waiting tasks that the state may have changed."""

    def __init__(self) -> None:
        self.next = trio.Event()

    def ring(self) -> None:
        rung, self.next = self.next, trio.Event()
        rung.set()

    def changes(self) -> "_Changes":
        """For `async for`: once at first, and again after any ring."""
        return _Changes(self)


class _Changes:
    """A flood of events rings at every commit, and must not pay for a look at each."""

    def __init__(self, bell: Bell) -> None:
        self._bell, self._rung, self._looked = bell, trio.Event(), -math.inf
        self._rung.set()

    def __aiter__(self) -> "_Changes":
        return self

    async def __anext__(self) -> None:
        await trio.sleep_until(self._looked + _GLANCE_SECONDS)
        await self._rung.wait()
        self._rung, self._looked = self._bell.next, trio.current_time()


class _Job(Generic[T]):
    value: T

    def __init__(self, action: Callable[[Log], T]) -> None:
        self.action = action
        self.error: Exception | None = None
        self.done = False


class Writer:
    def __init__(self, log: Log) -> None:
        self.log, self.bell = log, Bell()
        self._jobs: list[_Job[Any]] = []
        self._trouble: tuple[float, str] | None = None

    @asynccontextmanager
    async def running(self) -> AsyncIterator[None]:
        """An error of the body comes out as itself, not in a group."""
        # SQLite's own wait for a lock would stop every task.
        self.log.execute("pragma busy_timeout = 0")
        # Each action is a savepoint, whose journal would otherwise spill into a temporary file.
        self.log.execute("pragma temp_store = memory")
        try:
            yield
        except BaseExceptionGroup as group:
            raise first_of(group) from None
        finally:
            self.log.execute(f"pragma busy_timeout = {LOCK_WAIT_SECONDS * 1000}")

    async def do(self, action: Callable[Concatenate[Log, P], T], *args: P.args, **kwargs: P.kwargs) -> T:
        """Run an action, and return once it is on disk. Raises `StorageTrouble` where it is not."""
        job = _Job(lambda log: action(log, *args, **kwargs))
        self._jobs.append(job)
        try:
            await self._let_others_join(job)
            await self._see_done(job)
        finally:
            if not job.done:
                self._jobs.remove(job)
        await trio.lowlevel.checkpoint_if_cancelled()
        if job.error:
            raise job.error
        return job.value

    async def insist(self, action: Callable[Concatenate[Log, P], T], *args: P.args, **kwargs: P.kwargs) -> T:
        """For what must not be lost: wait for as long as the disk is full or the database locked."""
        while True:
            try:
                return await self.do(action, *args, **kwargs)
            except StorageTrouble:
                await trio.sleep(_RETRY_SECONDS)

    async def _let_others_join(self, job: _Job[Any]) -> None:
        """The first task to come back commits for all. One that is alone waits a single turn."""
        for _ in range(_GATHERING_TURNS):
            await trio.lowlevel.cancel_shielded_checkpoint()
            if job.done or len(self._jobs) == 1:
                return

    async def _see_done(self, job: _Job[Any]) -> None:
        deadline, pause = trio.current_time() + _LOCK_WAIT_SECONDS, 0.001
        while not job.done:
            try:
                self._commit(self._jobs)
            except Locked as error:
                if trio.current_time() > deadline:
                    return self._fail([job], error)
                await trio.sleep(pause)
                pause = min(2 * pause, 0.05)
                continue
            except (StorageTrouble, sqlite3.DatabaseError) as error:
                self._fail(self._jobs, error)
            while self._jobs:
                self._jobs.pop().done = True
        return None

    def _commit(self, jobs: list[_Job[Any]]) -> None:
        log, changes = self.log, self.log.conn.total_changes
        with log.writing() as now:
            for job in jobs:
                try:
                    job.value, job.error = job.action(log), None
                except (StorageTrouble, sqlite3.OperationalError):
                    raise
                except Exception as error:
                    # The action's savepoint is undone, and the others in the group go on.
                    job.error = error
            if self._trouble:
                since, error_text = self._trouble
                health.tell(log, "storage", {"seconds": max(0, now - since), "error": error_text}, "storage")
        self._trouble = None
        if log.conn.total_changes != changes:
            self.bell.ring()

    def _fail(self, jobs: list[_Job[Any]], error: Exception) -> None:
        if self._trouble is None:
            logger.error("%s", error)
            waited = _LOCK_WAIT_SECONDS if isinstance(error, Locked) else 0
            self._trouble = (self.log.clock() - waited, str(error))
        for job in jobs:
            job.error = StorageTrouble(str(error))
