"""A `Context` that checks what the daemon checks, and keeps what it is given."""

import json
from collections.abc import Callable, Mapping, Sequence
from typing import Any

import httpx
import trio

from ..api import Request
from ..decide.envelope import parse_json, read_event, read_events
from ..host import http as real_http
from ..model.chat import Click, Clicked, Said
from ..model.errors import AutoloopError, Unavailable
from ..model.event import Event, Receipt, Sighting, Standing
from ..model.ids import event_id
from .clock import real_work

Server = Callable[[httpx.Request], httpx.Response]


class FakeContext:
    """`secrets` gives a value for each reference. Without a `server` to answer them, requests are real."""

    def __init__(self, secrets: Mapping[str, str] | None = None, server: Server | None = None) -> None:
        self.secrets, self.server = dict(secrets or {}), server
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

    async def handle_async_request(self, request: httpx.Request) -> httpx.Response:
        await trio.lowlevel.checkpoint()
        await request.aread()
        self._context.requests.append(request)
        if self._context.server:
            return self._context.server(request)
        with real_work():
            async with real_http.client() as client:
                response = await client.send(request, stream=True)
                body = b"".join([chunk async for chunk in response.aiter_raw()])
        return httpx.Response(response.status_code, headers=response.headers, stream=httpx.ByteStream(body))


def _as_stored(value: Any) -> Any:
    return json.loads(json.dumps(value))


def post(body: Any, headers: Mapping[str, str] | None = None) -> Request:
    """A request as `Source.receive` gets it. Anything but bytes is sent as JSON."""

    async def read() -> bytes:
        await trio.lowlevel.checkpoint()
        return body if isinstance(body, bytes) else json.dumps(body).encode()

    return Request({name.lower(): value for name, value in (headers or {}).items()}, read)
