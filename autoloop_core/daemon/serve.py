"""The daemon: its start, the tasks that it keeps, and its end."""

import gc
import logging
import sys
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path

import trio

from ..actions import health
from ..actions.keeping import open_log
from ..host.config import reload
from ..host.context import Services
from ..host.plugins import Plugins
from ..model.errors import StorageTrouble
from ..store import configs
from ..store.log import Log
from ..system.guard import GRACE_SECONDS
from ..system.home import Home
from ..system.locks import sole_owner
from ..system.strays import end_strays
from .clock import keep_time
from .dispatcher import Dispatcher
from .listener import Listener
from .loop_files import keep_loop_files
from .notifiers import reroute
from .pruning import prune
from .requests import heed_requests
from .supervisor import Supervisor

if sys.platform == "win32":
    from .signals_windows import STOP_SIGNALS, hear_wake_ups, prepare
else:
    from .signals_posix import STOP_SIGNALS, hear_wake_ups, prepare

logger = logging.getLogger("autoloop")


def serve(home: Home) -> None:
    with open_log(home) as log, sole_owner(home):
        plugins = Plugins()
        if change := reload.pending_change(home, log, reload.read(home), plugins):
            change(log)
        reload.require_config(log)
        _recover(home, log)
        services = Services.of(home, log, plugins)
        listener = Listener(services)
        listener.bind(configs.current(log).http)
        gc.freeze()
        gc.enable()
        trio.run(_run, services, listener, clock=prepare())


def _recover(home: Home, log: Log) -> None:
    if abandoned := health.abandoned_runs(log):
        end_strays([home.input_file(row.id) for row in abandoned], GRACE_SECONDS + 0.5)
    health.daemon_started(log)
    if error := configs.file_state(log).error:
        logger.warning("%s (the last good configuration stays in force)", error)
    elif not configs.current(log).rules:
        logger.warning("there are no rules yet; `autoloop init` writes a first %s", home.config)


def _stopping_without(database: Path, stop: Callable[[], None]) -> Callable[[], None]:
    """An open file outlives its name, so the daemon would work on where no command can see or stop it."""
    opened = database.stat().st_ino

    def look() -> None:
        with suppress(OSError):
            if not database.exists() or database.stat().st_ino != opened:
                logger.error("stopping, as %s has been removed or replaced", database)
                stop()

    return look


async def _run(services: Services, listener: Listener) -> None:
    writer, dispatcher = services.writer, Dispatcher(services)
    with trio.open_signal_receiver(*STOP_SIGNALS) as signals:
        async with writer.running():
            async with trio.open_nursery() as tasks:
                tasks.start_soon(dispatcher.run)
                tasks.start_soon((supervisor := Supervisor(services, listener)).run)
                tasks.start_soon(heed_requests, services, supervisor, tasks.cancel_scope.cancel)
                tasks.start_soon(keep_loop_files, services)
                tasks.start_soon(reroute, services)
                tasks.start_soon(prune, services)
                look = _stopping_without(services.home.database, tasks.cancel_scope.cancel)
                await tasks.start(keep_time, services, listener, look)
                tasks.start_soon(hear_wake_ups, services.home, writer.bell.ring)
                logger.info("serving %s", services.home.data)
                await anext(signals)
                logger.info("stopping")
                tasks.cancel_scope.cancel()
            with trio.move_on_after(1), suppress(StorageTrouble):
                await writer.do(health.note, "stopped", {})
