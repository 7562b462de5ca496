"""The WebSocket client that plugins are handed.

trio-websocket knows no proxies. So httpx carries its handshake, by the route and with the authorities
of any other request, and then gives up the connection.
"""

import re
from collections.abc import AsyncIterator, Iterator
from contextlib import asynccontextmanager, contextmanager

import httpcore
import httpx
import trio
from trio_websocket import ConnectionClosed, WebSocketConnection, wrap_client_stream

from ..api import Socket, SocketRefused
from ..model.errors import Unavailable, first_of
from . import http

LONGEST_MESSAGE = 1 << 20
_CLOSE_SECONDS = 1


@asynccontextmanager
async def connect(url: str) -> AsyncIterator[Socket]:
    address = _as_http(url)
    try:
        async with http.client() as client, _Wire(client, address) as wire, trio.open_nursery() as nursery:
            with _named(address.host), trio.fail_after(http.TIMEOUT_SECONDS):
                connection = await wrap_client_stream(
                    nursery,
                    wire,  # type: ignore[arg-type]  # any stream serves
                    address.host,
                    "/",
                    max_message_size=LONGEST_MESSAGE,
                )
            try:
                yield _Socket(connection, address.host)
            finally:
                with trio.move_on_after(_CLOSE_SECONDS):
                    await connection.aclose()
                nursery.cancel_scope.cancel()
    except ExceptionGroup as errors:
        # Callers react to an error's type, which the reader's nursery would hide.
        raise first_of(errors) from None


def _as_http(url: str) -> httpx.URL:
    try:
        address = httpx.URL(re.sub("^ws", "http", url))
        if url.startswith("ws") and address.scheme in ("http", "https") and address.host:
            return address
    except (httpx.InvalidURL, ValueError):
        pass
    raise Unavailable("the address to connect to is not that of a WebSocket")


@contextmanager
def _named(host: str) -> Iterator[None]:
    """The libraries' own words may hold the whole URL, or whatever the server chose to say."""
    try:
        yield
    except ConnectionClosed as closed:
        code = f" (code {closed.reason.code})" if closed.reason else ""
        raise Unavailable(f"the connection to {host} has closed{code}") from None
    except (httpx.HTTPError, trio.TooSlowError) as error:
        raise Unavailable(f"{host} cannot be reached ({type(error).__name__}); check the network") from None


class _Socket:
    def __init__(self, connection: WebSocketConnection, host: str) -> None:
        self._connection, self._host = connection, host

    async def send(self, message: str | bytes) -> None:
        with _named(self._host), trio.fail_after(http.TIMEOUT_SECONDS):
            await self._connection.send_message(message)

    async def receive(self) -> str | bytes:
        with _named(self._host):
            return await self._connection.get_message()

    async def ping(self) -> None:
        with _named(self._host), trio.fail_after(http.TIMEOUT_SECONDS):
            await self._connection.ping()


class _Wire(trio.abc.Stream):
    """The first write is the handshake. All later ones go to the connection that it leaves behind."""

    def __init__(self, client: httpx.AsyncClient, address: httpx.URL) -> None:
        self._client, self._address = client, address
        self._reply: httpx.Response | None = None
        self._unread = b""

    async def _shake_hands(self, request: bytes) -> None:
        fields = (line.partition(": ") for line in request.decode().splitlines()[1:] if line)
        headers = {name: value for name, _, value in fields if name.lower() != "host"}
        with _named(self._address.host):
            upgrade = self._client.build_request("GET", self._address, headers=headers)
            self._reply = reply = await self._client.send(upgrade, stream=True)
        if reply.status_code != 101:
            refusal = f"{self._address.host} refuses the connection (HTTP {reply.status_code})"
            raise SocketRefused(refusal, dict(reply.headers))
        lines = [b"HTTP/1.1 101 Switching Protocols", *map(b": ".join, reply.headers.raw)]
        self._unread = b"\r\n".join(lines) + b"\r\n\r\n"

    @contextmanager
    def _stream(self) -> Iterator[httpcore.AsyncNetworkStream]:
        assert self._reply
        try:
            yield self._reply.extensions["network_stream"]
        except httpcore.NetworkError:
            raise trio.BrokenResourceError from None

    async def send_all(self, data: bytes | bytearray | memoryview) -> None:
        if self._reply is None:
            await self._shake_hands(bytes(data))
            return
        with self._stream() as stream:
            await stream.write(bytes(data))

    async def receive_some(self, max_bytes: int | None = None) -> bytes:
        if self._unread:
            unread, self._unread = self._unread, b""
            return unread
        with self._stream() as stream:
            return await stream.read(max_bytes or 65536)

    async def wait_send_all_might_not_block(self) -> None:
        await trio.lowlevel.checkpoint()

    async def aclose(self) -> None:
        if self._reply:
            await self._reply.aclose()
