"""What every command does around its action: find the home, catch up with the config, wake the daemon."""

import os
from collections.abc import Awaitable, Callable, Iterable, Iterator
from contextlib import contextmanager, suppress
from typing import TYPE_CHECKING, TypeVar

from ..model.errors import BadInput, StorageTrouble
from ..system.home import Home
from ..system.service.advice import to_start

if TYPE_CHECKING:
    from ..host.context import Services
    from ..store.log import Log

T = TypeVar("T")


class Session:
    def __init__(self, home: Home, log: "Log") -> None:
        from ..system.wake import daemon_is_running

        self.home, self.log, self.daemon = home, log, daemon_is_running(home)

    @property
    def zone(self) -> str:
        from ..store import configs

        return configs.current(self.log).timezone

    def run(self, job: "Callable[[Services], Awaitable[T]]") -> T:
        """Do async work with what the daemon would give it."""
        import trio

        from ..host.context import Services

        async def serve() -> T:
            services = Services.of(self.home, self.log)
            async with services.writer.running():
                return await job(services)

        return trio.run(serve)

    def if_down(self, what: str) -> str:
        if self.daemon:
            return ""
        return f" The daemon is not running, so {what} once you run {to_start(self.home)}."

    def if_held(self, rules: Iterable[str]) -> str:
        from ..store import holds

        if holds.on(self.log, "all") or any(holds.on(self.log, "rule", rule) for rule in rules):
            return " The work is held for now, and `autoloop status` says why."
        return ""


@contextmanager
def session(home: Home | None = None) -> Iterator[Session]:
    from ..actions.keeping import open_log
    from ..host.config import reload
    from ..system.wake import wake

    home = home or Home.find()
    with open_log(home) as log:
        try:
            if change := reload.pending_change(home, log, reload.read(home)):
                # Reading still works on a full disk, and a command that writes will say what is wrong.
                with suppress(StorageTrouble):
                    change(log)
            yield Session(home, log)
        finally:
            if log.conn.total_changes:
                wake(home)


def own_run() -> str | None:
    return os.environ.get("AUTOLOOP_RUN") or None


def for_the_person(command: str) -> None:
    if own_run():
        raise BadInput(
            f"`{command}` speaks for the person, so a run may not use it; end with an `ask` report"
        )
