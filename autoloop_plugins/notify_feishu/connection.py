"""The long connection: pings, pushes that come in pieces, and acknowledgements."""

from base64 import b64encode
from collections.abc import Awaitable, Callable
from urllib.parse import parse_qs

import trio

from autoloop_core.api import BadInput, Context, Socket, SocketRefused, Unavailable
from autoloop_core.api.bots import as_json, receive_within, side_by_side
from autoloop_core.api.document import Doc

from .cards import Json
from .errors import CREDENTIALS
from .frames import CONTROL, DATA, Frame, decode, encode

Take = Callable[[Doc], Awaitable[Json | None]]
GRACE_SECONDS = 10
_USUAL_PING_SECONDS, _LONGEST_PING_SECONDS = 120, 600
_PIECE_SECONDS = 5
_MOST_PIECES, _MOST_PIECE_BYTES = 256, 4 << 20
_TOO_MANY_CONNECTIONS = "1000040350"


async def serve(context: Context, endpoint: Doc, take: Take) -> None:
    url = endpoint["URL"].text
    service = _count(parse_qs(url.partition("?")[2]).get("service_id", [""])[0])
    try:
        async with context.websocket(url) as socket:
            await context.report("connection", None)
            connection = _Connection(socket, service, take)
            connection.configure(endpoint["ClientConfig"])
            await side_by_side(connection.read, connection.ping)
    except SocketRefused as refusal:
        if refusal.headers.get("handshake-autherrcode") == _TOO_MANY_CONNECTIONS:
            raise BadInput("the app has too many connections; give this daemon an app of its own") from None
        if refusal.headers.get("handshake-status") == "403":
            raise BadInput(f"Feishu forbids the connection; {CREDENTIALS}") from None
        raise


class _Connection:
    def __init__(self, socket: Socket, service: int, take: Take) -> None:
        self._socket, self._service, self._take = socket, service, take
        self._ping_seconds, self._pieces = _USUAL_PING_SECONDS, Pieces()
        self._longest_wait = 0

    def configure(self, config: Doc) -> None:
        self._ping_seconds = min(config["PingInterval"].number or self._ping_seconds, _LONGEST_PING_SECONDS)

    async def ping(self) -> None:
        while True:
            self._longest_wait = self._ping_seconds
            await self._socket.send(encode(Frame(0, 0, self._service, CONTROL, {"type": "ping"})))
            await trio.sleep(self._ping_seconds)

    async def read(self) -> None:
        while True:
            # A shorter interval holds only from the next ping on.
            silence = 2 * max(self._ping_seconds, self._longest_wait) + GRACE_SECONDS
            data = await receive_within(silence, self._socket)
            try:
                frame = decode(data if isinstance(data, bytes) else b"")
            except ValueError:
                continue
            if frame.method == CONTROL:
                self.configure(Doc.parse(frame.payload))
            elif frame.method == DATA and (payload := self._pieces.whole(frame)) is not None:
                await self._acknowledge(frame, payload)

    async def _acknowledge(self, frame: Frame, payload: bytes) -> None:
        """Sources disagree on a click's frame type, so only the payload says what a push is."""
        began, result = trio.current_time(), Json(code=200)
        try:
            if (response := await self._take(Doc.parse(payload))) is not None:
                result["data"] = b64encode(as_json(response).encode()).decode()
        except Unavailable:
            # It is not stored. Feishu pushes a message again, and shows a click as failed.
            result["code"] = 500
        headers = frame.headers | {"biz_rt": str(round(1000 * (trio.current_time() - began)))}
        await self._socket.send(encode(frame._replace(headers=headers, payload=as_json(result).encode())))


class Pieces:
    """What is given up goes unacknowledged, so Feishu pushes it again."""

    def __init__(self) -> None:
        self._held: dict[tuple[str, int], dict[int, bytes]] = {}
        self._latest = 0.0

    def whole(self, frame: Frame) -> bytes | None:
        total, index = (_count(frame.headers.get(name, "")) for name in ("sum", "seq"))
        if total <= 1:
            return frame.payload
        sizes = [len(piece) for pieces in self._held.values() for piece in pieces.values()]
        now = trio.current_time()
        if (
            now - self._latest > _PIECE_SECONDS
            or len(sizes) >= _MOST_PIECES
            or sum(sizes) > _MOST_PIECE_BYTES
        ):
            self._held.clear()
        if index >= total:
            return None
        self._latest, key = now, (frame.headers.get("message_id", "")[:200], total)
        pieces = self._held.setdefault(key, {})
        pieces[index] = frame.payload
        if len(pieces) < total:
            return None
        del self._held[key]
        return b"".join(pieces[index] for index in range(total))


def _count(text: str) -> int:
    return int(text) if text.isdecimal() and len(text) <= 10 else 0
