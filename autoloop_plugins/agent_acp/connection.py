"""JSON-RPC with a child, one call at a time. The child's own requests are served while a call waits."""

import json
from collections import deque
from typing import Any, Protocol

import trio

from autoloop_core.api import Dialogue, Exit
from autoloop_core.api.document import Doc

METHOD_NOT_FOUND = -32601
DETAIL_SECONDS = 5


class Refused(Exception):
    """The agent answered a call with an error."""

    def __init__(self, error: Any) -> None:
        data, code = Doc(error)["data"], Doc(error)["code"].value
        details = data["details"].text or data.text or (json.dumps(data.value) if data else None)
        super().__init__(": ".join(filter(None, (Doc(error)["message"].text, details))))
        self.code = code if isinstance(code, int) else None


class Ended(Exception):
    """The agent's process ended while a call waited."""

    def __init__(self, exit: Exit) -> None:
        self.exit = exit


class Client(Protocol):
    async def serve(self, method: str, params: Any) -> dict[str, Any] | None:
        """Take a request or a notification. None stands for an unknown method."""

    def lacks_details(self, method: str, params: Any) -> bool:
        """Whether a request cannot be answered until a notification has told more."""


class Connection:
    def __init__(self, dialogue: Dialogue, client: Client) -> None:
        self._dialogue, self._client, self._latest = dialogue, client, 0
        self._put_off: deque[Any] = deque()

    async def call(self, method: str, **params: Any) -> Any:
        self._latest += 1
        await self._send(id=self._latest, method=method, params=params)
        return await self.reply()

    async def notify(self, method: str, **params: Any) -> None:
        await self._send(method=method, params=params)

    async def reply(self) -> Any:
        """The result of the latest call."""
        while True:
            match self._put_off.popleft() if self._put_off else await self._receive():
                case {"method": str(method)} as message:
                    await self._serve(method, message)
                case {"id": self._latest, "error": error} if error is not None:
                    raise Refused(error)
                case {"id": self._latest, "result": result}:
                    return result

    async def _serve(self, method: str, message: Any) -> None:
        await self._await_details(method, message.get("params"))
        result = await self._client.serve(method, message.get("params"))
        # An id is a string or a number. One that nests could be too deep to write back.
        if "id" not in message or isinstance(message["id"], list | dict):
            return
        if result is None:
            await self._send(
                id=message["id"], error={"code": METHOD_NOT_FOUND, "message": "Method not found"}
            )
        else:
            await self._send(id=message["id"], result=result)

    async def _await_details(self, method: str, params: Any) -> None:
        with trio.move_on_after(DETAIL_SECONDS):
            while self._client.lacks_details(method, params):
                match await self._receive():
                    case {"id": _} as message:
                        self._put_off.append(message)
                    case {"method": str(other)} as message:
                        await self._client.serve(other, message.get("params"))

    async def _send(self, **message: Any) -> None:
        await self._dialogue.send(json.dumps({"jsonrpc": "2.0", **message}))

    async def _receive(self) -> Any:
        line = await self._dialogue.receive()
        if isinstance(line, Exit):
            raise Ended(line)
        try:
            return json.loads(line)
        except (ValueError, RecursionError):
            return None
