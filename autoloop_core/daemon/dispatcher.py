"""Starts the runs that can start, and sees each to its recorded end."""

import logging
import math

import trio

from ..actions import dispatch, finishing, timers
from ..host.context import Services
from ..model.config import Rule
from ..model.ids import run_id
from ..model.run import Run
from ..store import runs
from ..work.checks import observe
from ..work.runner import perform

# When the daemon stops, a run's end that cannot be written in this time is left to the next start.
_LAST_WRITE_SECONDS = 3
_CHECKS_AT_ONCE = 8
_SHORTEST_REST_SECONDS = 0.005
_LONGEST_REST_SECONDS = 0.05
logger = logging.getLogger("autoloop")


class Dispatcher:
    def __init__(self, services: Services) -> None:
        self._services = services
        self._scopes: dict[int, trio.CancelScope] = {}
        self._checking: set[str] = set()
        self._check_slots = trio.CapacityLimiter(_CHECKS_AT_ONCE)
        self._least_rest = _SHORTEST_REST_SECONDS

    async def run(self) -> None:
        writer = self._services.writer
        async with trio.open_nursery() as nursery:
            while True:
                changed = writer.bell.next
                look = await writer.insist(dispatch.look)
                for run in look.started:
                    self._scopes[run.id] = trio.CancelScope()
                    nursery.start_soon(self._see_through, run)
                for number in self._scopes.keys() & look.stopping:
                    self._scopes[number].cancel()
                for rule in look.checks:
                    if rule.name not in self._checking:
                        self._checking.add(rule.name)
                        nursery.start_soon(self._check, rule)
                await self._rest(look, changed)

    async def _rest(self, look: dispatch.Look, changed: trio.Event) -> None:
        """Until a change, or what is due. A flood of commits that starts nothing gets ever fewer looks."""
        # The clock task rings at least every 30 s, and at once when the wall clock jumps.
        now = self._services.writer.log.clock()
        with trio.move_on_after(math.inf if look.next_due is None else max(0, look.next_due - now)):
            await trio.sleep(self._least_rest)
            if changed.is_set() and not look.started:
                self._least_rest = min(2 * self._least_rest, _LONGEST_REST_SECONDS)
            else:
                self._least_rest = _SHORTEST_REST_SECONDS
            await changed.wait()

    async def _check(self, rule: Rule) -> None:
        async with self._check_slots:
            found = await observe(self._services, rule)
        await self._services.writer.insist(timers.checked, rule, found)
        self._checking.remove(rule.name)

    async def _see_through(self, run: Run) -> None:
        writer, began = self._services.writer, trio.current_time()
        result, remembers, recorded = None, True, False
        logger.info("%s started: %s (%s)", run_id(run.id), run.spec.rule.name, run.spec.purpose)
        try:
            with self._scopes[run.id]:
                result, remembers = await perform(self._services, run)
            await writer.insist(finishing.finish, run.id, result, trio.current_time() - began, remembers)
            recorded = True
        finally:
            del self._scopes[run.id]
            if not recorded:
                with trio.move_on_after(_LAST_WRITE_SECONDS, shield=True):
                    await writer.insist(
                        finishing.finish, run.id, result, trio.current_time() - began, remembers
                    )
        logger.info("%s ended: %s", run_id(run.id), runs.row(writer.log, run.id).outcome)
