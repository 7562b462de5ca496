"""The AI bot's connection, which carries requests, their answers and callbacks alike."""

from collections.abc import Awaitable, Callable
from secrets import token_hex

import trio

from autoloop_core.api import Socket, Unavailable
from autoloop_core.api.bots import as_json, receive_within
from autoloop_core.api.document import Doc

from .rendering import Json

PING_SECONDS = 30
ANSWER_SECONDS = 10


class Connection:
    def __init__(self, socket: Socket) -> None:
        self._socket = socket
        self._waiting: dict[str, trio.MemorySendChannel[Doc]] = {}

    async def tell(self, command: str, request: str, body: Json | None = None) -> None:
        frame = {"cmd": command, "headers": {"req_id": request}}
        await self._socket.send(as_json(frame | {"body": body} if body else frame))

    async def ask(self, command: str, body: Json) -> Doc:
        request = _request_id(command)
        self._waiting[request], answers = trio.open_memory_channel[Doc](1)
        try:
            await self.tell(command, request, body)
            with trio.move_on_after(ANSWER_SECONDS):
                async for answer in answers:
                    return answer
        finally:
            self._waiting.pop(request, None)
        raise Unavailable("WeCom gave no answer over the connection; check the network")

    async def ping(self) -> None:
        while True:
            await trio.sleep(PING_SECONDS)
            await self.tell("ping", _request_id("ping"))

    async def read(self, take: Callable[[Doc], Awaitable[None]]) -> None:
        """A callback has a `cmd`, and an answer has none."""
        try:
            while True:
                frame = Doc.parse(await receive_within(2 * PING_SECONDS + ANSWER_SECONDS, self._socket))
                if frame["cmd"]:
                    await take(frame)
                elif asker := self._waiting.pop(frame["headers"]["req_id"].text, None):
                    asker.send_nowait(frame)
        finally:
            for asker in self._waiting.values():
                asker.close()


def _request_id(command: str) -> str:
    return f"{command}_{token_hex(12)}"
