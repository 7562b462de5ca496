"""Keeps one task for each configured source and notifier, and one for the listener. Each fails alone."""

import logging
from collections.abc import Awaitable, Callable
from functools import partial
from typing import Any

import trio

from ..actions import health
from ..host.context import PluginContext, Services
from ..host.plugins import describe
from ..host.references import references_in
from ..model.config import Config, Instance
from ..store import configs, holds
from .listener import Listener
from .notifiers import converse, listen, send_cards
from .replies import send_replies
from .vetting import vet

LISTENER = "listener"
FIRST_RETRY_SECONDS = 1
LONGEST_RETRY_SECONDS = 300
Job = Callable[[], Awaitable[None]]
logger = logging.getLogger("autoloop")


class Supervisor:
    def __init__(self, services: Services, listener: Listener) -> None:
        self._services, self._listener = services, listener
        self._tasks: dict[str, tuple[Any, trio.CancelScope]] = {}
        self._dropped = False

    async def run(self) -> None:
        writer, plugins, config, installed = self._services.writer, self._services.plugins, None, None
        async with trio.open_nursery() as nursery:
            async for _ in writer.bell.changes():
                latest = configs.current(writer.log)
                if latest is not config or plugins.stamp != installed or self._dropped:
                    # A command may have compiled it with a plugin that the daemon has yet to see.
                    plugins.refresh()
                    config, installed, self._dropped = latest, plugins.stamp, False
                    await self._follow(config, nursery)

    def restart_users_of(self, reference: str) -> None:
        """A task may hold a connection made with a secret's old value, or be waiting to try again."""
        for name, (settings, scope) in list(self._tasks.items()):
            if reference in references_in(settings):
                scope.cancel()
                del self._tasks[name]
        self._dropped = True
        self._services.writer.bell.ring()

    async def _follow(self, config: Config, nursery: trio.Nursery) -> None:
        """Only what changed is started again."""
        wanted = self._wanted(config)
        for name, (settings, scope) in list(self._tasks.items()):
            if name not in wanted or wanted[name][0] != settings:
                scope.cancel()
                del self._tasks[name]
        for name in wanted.keys() - self._tasks.keys():
            self._tasks[name] = (wanted[name][0], scope := trio.CancelScope())
            nursery.start_soon(self._supervise, name, wanted[name][1], scope)
        writer = self._services.writer
        label = self._services.plugins.label
        # These have no lasting task that would show their faults.
        idle = {label("agent", one): one.error for one in config.agents}
        idle |= {label("planner", one): one.error for one in config.planners}
        gone = {name for name in holds.failed_plugins(writer.log) if health.owner_of(name) not in wanted}
        for name in gone - idle.keys():
            await writer.insist(health.set_health, name, None, gone=True)
        for name, error in idle.items():
            await writer.insist(health.set_health, name, error)

    def _wanted(self, config: Config) -> dict[str, tuple[Any, Job]]:
        label, identity = self._services.plugins.label, self._services.plugins.identity
        wanted: dict[str, tuple[Any, Job]] = {}
        for source in config.sources:
            same = identity("source", source)
            wanted[label("source", source)] = (same, partial(self._run_source, source))
            for part, job in (("outbox", send_replies), ("vetting", vet)):
                wanted[f"{label('source', source)} ({part})"] = (same, partial(job, self._services, source))
        for notifier in config.notifiers:
            same = identity("notifier", notifier)
            wanted[label("notifier", notifier)] = (same, partial(listen, self._services, notifier))
            # A plugin that cannot be made is named once.
            for part, job in () if notifier.error else (("outbox", send_cards), ("chat", converse)):
                name = f"{label('notifier', notifier)} ({part})"
                wanted[name] = (same, partial(job, self._services, notifier))
        if config.http:
            wanted[LISTENER] = (config.http, partial(self._listener.serve, config.http))
        return wanted

    async def _run_source(self, instance: Instance) -> None:
        await self._services.plugins.source(instance).run(PluginContext(self._services, "source", instance))

    async def _supervise(self, name: str, job: Job, scope: trio.CancelScope) -> None:
        writer, wait = self._services.writer, FIRST_RETRY_SECONDS
        with scope:
            while True:
                began, error = trio.current_time(), None
                try:
                    await self._run_watched(name, job, 2 * wait)
                except* (Exception, SystemExit) as errors:
                    error = self._services.secrets.mask(describe(errors))
                if error != holds.failed_plugins(writer.log).get(name):
                    logger.warning("%s: %s", name, error or "working again")
                    await writer.insist(health.set_health, name, error)
                if error is None:
                    return
                lasted = trio.current_time() - began > 2 * LONGEST_RETRY_SECONDS
                wait = FIRST_RETRY_SECONDS if lasted else min(2 * wait, LONGEST_RETRY_SECONDS)
                await trio.sleep(wait)

    async def _run_watched(self, name: str, job: Job, probation: float) -> None:
        """A job counts as well again once it has lasted. The time grows, so a flapping one stops telling."""

        async def pass_probation() -> None:
            await trio.sleep(probation)
            await self._services.writer.insist(health.set_health, name, None)

        async with trio.open_nursery() as nursery:
            nursery.start_soon(pass_probation)
            await job()
            nursery.cancel_scope.cancel()
