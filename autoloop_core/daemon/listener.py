"""The HTTP listener: Hypercorn, and a small ASGI application that leads /hooks/<name> to a source."""

import json
import logging
import socket
from collections.abc import Awaitable, Callable
from contextlib import suppress
from typing import Any

import trio

from ..actions import health, intake
from ..api import Request, Unauthorized
from ..host.context import PluginContext, Services
from ..host.plugins import describe
from ..model.config import Instance, Listen
from ..model.errors import BadInput, StorageTrouble, TooLarge, Unavailable
from ..model.event import MAX_BODY_BYTES
from ..store import configs

REQUEST_SECONDS = 60
_DRAIN_SECONDS = 2
_STATUS = {Unauthorized: 401, TooLarge: 413, BadInput: 422, Unavailable: 503}
_HEADERS = {401: (b"www-authenticate", b"Bearer"), 405: (b"allow", b"POST"), 503: (b"retry-after", b"5")}
Message = dict[str, Any]
logger = logging.getLogger("autoloop")


def _encoded(reply: Message) -> bytes:
    return json.dumps(reply).encode() + b"\n"


def _error(status: int, reason: str) -> tuple[int, bytes]:
    return status, _encoded({"error": reason})


class _Body:
    """A request's body, read only if its source asks, and so only after it has checked the sender."""

    def __init__(self, receive: Callable[[], Awaitable[Message]], declared: int) -> None:
        self._receive, self._declared = receive, declared
        self.more, self.too_large = True, False

    async def read(self) -> bytes:
        body = bytearray()
        while self.more and max(len(body), self._declared) <= MAX_BODY_BYTES:
            body += await self._next()
        if max(len(body), self._declared) > MAX_BODY_BYTES:
            self.too_large = True
            raise TooLarge(f"the body is over {MAX_BODY_BYTES >> 20} MiB; send less at a time")
        return bytes(body)

    async def drain(self) -> None:
        """Closing on unread bytes would reset the connection, and the sender would miss the reply."""
        with trio.move_on_after(_DRAIN_SECONDS), suppress(BadInput):
            while self.more:
                await self._next()

    async def _next(self) -> bytes:
        message = await self._receive()
        self.more = message.get("more_body", False)
        if message["type"] != "http.request":
            raise BadInput("the request was cut off; send it again")
        chunk: bytes = message["body"]
        return chunk


class Listener:
    def __init__(self, services: Services) -> None:
        self._services = services
        self._crashed: set[str] = set()
        self._bound: socket.socket | None = None
        self._address: str | None = None
        self._unauthorized = 0

    def facts(self) -> dict[str, Any]:
        return {"listening": self._address, "unauthorized": self._unauthorized}

    def bind(self, listen: Listen | None) -> None:
        if listen is None:
            return
        family = socket.AF_INET6 if ":" in listen.host else socket.AF_INET
        try:
            self._bound = socket.create_server(listen, family=family, backlog=1024)
        except OSError as error:
            raise Unavailable(
                f"cannot listen on {listen.host}:{listen.port} ({error.strerror}); change [http]"
            ) from None
        host = f"[{listen.host}]" if family == socket.AF_INET6 else listen.host
        self._address = f"http://{host}:{self._bound.getsockname()[1]}"

    async def serve(self, listen: Listen) -> None:
        from hypercorn.config import Config, Sockets
        from hypercorn.trio import serve

        if self._bound is None:
            self.bind(listen)
        assert self._bound
        config, address = Config(), self._address
        # Hypercorn would set SO_REUSEADDR, with which Windows lets another program take the port.
        sockets, self._bound = Sockets([], [self._bound], []), None
        config.create_sockets = lambda: sockets  # type: ignore[method-assign]
        config.backlog, config.graceful_timeout, config.include_server_header = 1024, 1, False
        config.errorlog = logging.getLogger("hypercorn")
        logger.info("listening on %s", address)
        try:
            await serve(self._application, config, mode="asgi")  # type: ignore[arg-type]
        finally:
            if self._address is address:
                self._address = None

    async def _application(
        self,
        scope: Message,
        receive: Callable[[], Awaitable[Message]],
        send: Callable[[Message], Awaitable[None]],
    ) -> None:
        if scope["type"] == "lifespan":
            for _ in ("startup", "shutdown"):
                await send({"type": f"{(await receive())['type']}.complete"})
        if scope["type"] != "http":
            return
        headers = {name.decode("latin-1"): value.decode("latin-1") for name, value in scope["headers"]}
        body = _Body(receive, int(headers.get("content-length", 0)))
        status, content = await self._respond(scope, Request(headers, body.read), body)
        fields = [(b"content-type", b"application/json"), (b"content-length", b"%d" % len(content))]
        fields += [_HEADERS[status]] if status in _HEADERS else []
        await send({"type": "http.response.start", "status": status, "headers": fields})
        await send({"type": "http.response.body", "body": content, "more_body": body.more})
        if body.more:
            await body.drain()
            await send({"type": "http.response.body"})

    async def _respond(self, scope: Message, request: Request, body: _Body) -> tuple[int, bytes]:
        sources = configs.current(self._services.writer.log).sources
        instance = next(
            (found for found in sources if scope["path"].rstrip("/") == f"/hooks/{found.name}"), None
        )
        if instance is None:
            return _error(404, "there is no such source; post to /hooks/<name>, with a name from [sources]")
        if scope["method"] != "POST":
            return _error(405, "events are sent by POST")
        try:
            with trio.move_on_after(REQUEST_SECONDS):
                source = self._services.plugins.source(instance)
                reply = await source.receive(request, PluginContext(self._services, "source", instance))
                content = _encoded(reply)
                await self._set_health(instance, None)
                return 202, content
            return _error(408, f"the request took over {REQUEST_SECONDS} s; send it again")
        except (Exception, SystemExit) as error:
            return await self._refuse(instance, error, body)

    async def _refuse(self, instance: Instance, error: BaseException, body: _Body) -> tuple[int, bytes]:
        status = next((status for kind, status in _STATUS.items() if isinstance(error, kind)), 500)
        reason = self._services.secrets.mask(describe(error))
        self._unauthorized += status == 401
        if (
            body.too_large
            and isinstance(error, BadInput)
            and not self._services.plugins.source(instance).signs_body
        ):
            with suppress(StorageTrouble):
                await self._services.writer.do(intake.refuse, instance.name, error)
        if status >= 500 and not isinstance(error, StorageTrouble):
            # The sender may not have been checked yet, so the cause is for the person alone.
            await self._set_health(instance, reason)
            reason = "the source is not working; `autoloop status` says why"
        return _error(status, reason)

    async def _set_health(self, instance: Instance, error: str | None) -> None:
        if error or instance.name in self._crashed:
            (self._crashed.add if error else self._crashed.discard)(instance.name)
            with suppress(StorageTrouble):
                await self._services.writer.do(
                    health.set_health, self._services.plugins.label("source", instance), error
                )
