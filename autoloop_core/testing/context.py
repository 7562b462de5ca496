"""A `Context` that checks what the daemon checks, and keeps what it is given."""

import json
from collections.abc import AsyncIterator, Callable, Mapping, Sequence
from contextlib import AsyncExitStack, asynccontextmanager
from pathlib import Path
from tempfile import gettempdir
from typing import Any, NamedTuple, cast

import httpx
import trio

from ..api import Exit, Request, Socket
from ..decide.envelope import parse_json, read_event, read_events
from ..host import http as real_http
from ..host.context import PluginContext, Services
from ..host.secrets import Secrets
from ..model.chat import Click, Clicked, Said
from ..model.config import Instance
from ..model.errors import AutoloopError, Unavailable
from ..model.event import Event, Receipt, Sighting, Standing
from ..model.ids import event_id
from ..system.home import Home
from .clock import real_work

Server = Callable[[httpx.Request], httpx.Response]


class Command(NamedTuple):
    argv: list[str]
    stdin: bytes


class FakeContext(PluginContext):
    """`secrets` gives a value for each reference.

    Requests and programs are real, unless `server` and `programs` answer in their place. Sockets are real.
    """

    def __init__(
        self,
        secrets: Mapping[str, str] | None = None,
        server: Server | None = None,
        programs: Callable[[Command], Exit] | None = None,
    ) -> None:
        home, absent = Home.at(Path(gettempdir())), cast(Any, None)
        super().__init__(Services(home, absent, absent, Secrets(home.data)), "source", Instance("", "", {}))
        self.secrets, self.server, self.programs = dict(secrets or {}), server, programs
        self.commands: list[Command] = []
        self.events: list[Event] = []
        self.standings: list[Standing] = []
        self.cursors: dict[str, Any] = {}
        self.requests: list[httpx.Request] = []
        self.problems: dict[str, AutoloopError] = {}
        self.heard: list[Said] = []
        self.clicks: list[Click] = []
        self.clicked = Clicked("taken")

    async def secret(self, reference: str) -> str:
        await trio.lowlevel.checkpoint()
        if reference not in self.secrets:
            raise Unavailable(f"the secret {reference} cannot be read; give it to FakeContext(secrets=...)")
        self._services.secrets.remember([self.secrets[reference]])
        return self.secrets[reference]

    async def emit(self, envelopes: bytes | list[dict[str, Any]]) -> list[Receipt]:
        await trio.lowlevel.checkpoint()
        events = read_events(
            parse_json(envelopes, "the event") if isinstance(envelopes, bytes) else envelopes
        )
        return [self._store(event, Standing(trusted=True)) for event in events]

    async def witness(
        self, sightings: Sequence[Sighting], cursor: tuple[str, Any] | None = None
    ) -> list[Receipt]:
        await trio.lowlevel.checkpoint()
        checked = [(read_event(envelope), standing) for envelope, standing in sightings]
        if cursor:
            self.cursors[cursor[0]] = _as_stored(cursor[1])
        return [self._store(event, standing) for event, standing in checked]

    def _store(self, event: Event, standing: Standing) -> Receipt:
        first, last = standing.twins or (None, None)
        for number, earlier in enumerate(self.events, 1):
            if earlier.id and (earlier.id == event.id or (first and last and first <= earlier.id <= last)):
                return Receipt(event_id(number), True, ())
        self.events.append(event._replace(data=_as_stored(event.data)))
        self.standings.append(standing)
        return Receipt(event_id(len(self.events)), False, ())

    def cursor(self, name: str) -> Any:
        return _as_stored(self.cursors.get(name))

    def http(self) -> httpx.AsyncClient:
        return httpx.AsyncClient(transport=_Transport(self), timeout=real_http.TIMEOUT_SECONDS)

    @asynccontextmanager
    async def websocket(self, url: str) -> AsyncIterator[Socket]:
        async with AsyncExitStack() as stack:
            with real_work():
                socket = await stack.enter_async_context(super().websocket(url))
            yield socket

    async def execute(
        self, argv: Sequence[str], stdin: bytes = b"", on_line: Callable[[str], None] | None = None
    ) -> Exit:
        await trio.lowlevel.checkpoint()
        self.commands.append(command := Command(list(argv), stdin))
        if self.programs is None:
            with real_work():
                return await super().execute(argv, stdin, on_line)
        ended = self.programs(command)
        for line in ended.stdout.splitlines():
            if on_line:
                on_line(line)
        return ended

    async def report(self, part: str, error: AutoloopError | None) -> None:
        await trio.lowlevel.checkpoint()
        self.problems.pop(part, None)
        self.problems |= {part: error} if error else {}

    async def hear(self, said: Said) -> None:
        await trio.lowlevel.checkpoint()
        if not (isinstance(said, Said) and all(isinstance(text, str) for text in said[:3])):
            raise TypeError("`hear` takes a Said, whose person, text and id are strings")
        if said.id not in (earlier.id for earlier in self.heard):
            self.heard.append(said)

    async def click(self, click: Click) -> Clicked:
        await trio.lowlevel.checkpoint()
        if not (isinstance(click, Click) and isinstance(click.option, int | None)):
            raise TypeError("`click` takes a Click, whose option is a number or None")
        self.clicks.append(click)
        return self.clicked


class _Transport(httpx.AsyncBaseTransport):
    def __init__(self, context: FakeContext) -> None:
        self._context = context
        self._client: httpx.AsyncClient | None = None

    async def handle_async_request(self, request: httpx.Request) -> httpx.Response:
        await trio.lowlevel.checkpoint()
        await request.aread()
        self._context.requests.append(request)
        if self._context.server:
            return self._context.server(request)
        self._client = self._client or real_http.client()
        with real_work():
            response = await self._client.send(request, stream=True)
        return httpx.Response(response.status_code, headers=response.headers, stream=_Body(response))

    async def aclose(self) -> None:
        if self._client:
            await self._client.aclose()


class _Body(httpx.AsyncByteStream):
    def __init__(self, response: httpx.Response) -> None:
        self._response, self._chunks = response, response.aiter_raw()
        # One of no stated length may be a stream of news, which has no end to wait for.
        self._seconds = 10 if "content-length" in response.headers else 1

    def __aiter__(self) -> "_Body":
        return self

    async def __anext__(self) -> bytes:
        with real_work(self._seconds):
            return await anext(self._chunks)

    async def aclose(self) -> None:
        await self._response.aclose()


def _as_stored(value: Any) -> Any:
    return json.loads(json.dumps(value))


def post(body: Any, headers: Mapping[str, str] | None = None) -> Request:
    """A request as `Source.receive` gets it. Anything but bytes is sent as JSON."""

    async def read() -> bytes:
        await trio.lowlevel.checkpoint()
        return body if isinstance(body, bytes) else json.dumps(body).encode()

    return Request({name.lower(): value for name, value in (headers or {}).items()}, read)
