"""What the daemon's tasks share, and the part of it that a plugin is handed."""

import logging
import math
from collections.abc import Callable, Sequence
from contextlib import AbstractAsyncContextManager
from functools import partial
from typing import TYPE_CHECKING, Any, NamedTuple

import trio

from ..actions import health, intake, screening
from ..actions.chat import hearing
from ..api import Exit, Socket
from ..model.chat import Click, Clicked, Said
from ..model.config import Instance
from ..model.errors import AutoloopError, BadInput, Unattended, Unavailable
from ..model.event import Receipt, Sighting
from ..store import holds
from ..store.log import Log
from ..system.home import Home
from . import environment, http
from .plugins import Kind, Plugins, describe
from .process import run_guarded
from .secrets import Secrets
from .writer import Writer

if TYPE_CHECKING:
    import httpx

# A laptop is often offline for a while, which is not worth a card. Time asleep does not count.
STALE_SECONDS = 900
_KEPT_BYTES = 1 << 20


class Services(NamedTuple):
    home: Home
    writer: Writer
    plugins: Plugins
    secrets: Secrets

    @classmethod
    def of(cls, home: Home, log: Log, plugins: Plugins | None = None) -> "Services":
        return cls(home, Writer(log), plugins or Plugins(), Secrets(home.config.parent))


class PluginContext:
    def __init__(self, services: Services, kind: Kind, instance: Instance) -> None:
        self._services, self._kind, self._instance, self._name = services, kind, instance, instance.name

    async def secret(self, reference: str) -> str:
        return await self._services.secrets.get(reference)

    async def emit(self, envelopes: bytes | list[dict[str, Any]]) -> list[Receipt]:
        result = await self._services.writer.do(intake.submit, self._name, envelopes)
        if isinstance(result, BadInput):
            raise result
        return result

    async def witness(
        self, sightings: Sequence[Sighting], cursor: tuple[str, Any] | None = None
    ) -> list[Receipt]:
        return await self._services.writer.do(screening.witness, self._name, sightings, cursor)

    def cursor(self, name: str) -> Any:
        return self._services.writer.log.mark(screening.cursor_mark(self._name, name))

    def http(self) -> "httpx.AsyncClient":
        return http.client()

    def websocket(self, url: str) -> AbstractAsyncContextManager[Socket]:
        from .websocket import connect

        return connect(url)

    async def execute(
        self, argv: Sequence[str], stdin: bytes = b"", on_line: Callable[[str], None] | None = None
    ) -> Exit:
        out, err, mask = bytearray(), bytearray(), self._services.secrets.mask

        async def keep(kept: bytearray, lines: bytes) -> None:
            kept[:] = (kept + lines)[-_KEPT_BYTES:]
            if on_line and kept is out:
                for line in lines.splitlines():
                    on_line(mask(line.decode(errors="replace")))

        env, sinks = environment.inherited(environment.SESSION), (partial(keep, out), partial(keep, err))
        code = await run_guarded(argv, self._services.home.data, env, stdin, sinks)
        return Exit(code, mask(out.decode(errors="replace")), mask(err.decode(errors="replace")))

    def _name_of(self, part: str) -> str:
        return f"{self._services.plugins.label(self._kind, self._instance)} ({part})"

    def problem(self, part: str) -> str | None:
        """What was last reported, also before a restart."""
        return holds.failed_plugins(self._services.writer.log).get(self._name_of(part))

    async def report(self, part: str, error: AutoloopError | None) -> None:
        _, writer, plugins, secrets = self._services
        name, now = self._name_of(part), trio.current_time()
        cause = secrets.mask(describe(error)) if error else None
        if cause != self.problem(part):
            logging.getLogger("autoloop").warning("%s: %s", name, cause or "working again")
            await writer.insist(health.set_health, name, cause, quietly=True)
        if cause is None or isinstance(error, Unattended):
            plugins.failing_since.pop(name, None)
            return
        patience = STALE_SECONDS if isinstance(error, Unavailable) else 0
        if now - plugins.failing_since.setdefault(name, now) >= patience:
            # It is told once for as long as it lasts.
            plugins.failing_since[name] = math.inf
            await writer.insist(health.tell_failure, name, cause)

    async def hear(self, said: Said) -> None:
        await self._services.writer.do(hearing.hear, self._name, said)

    async def click(self, click: Click) -> Clicked:
        converses = self._services.plugins.notifier(self._instance).converses
        return await self._services.writer.do(hearing.click, self._name, click, converses)
