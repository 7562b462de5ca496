"""Stream mode: the connection over which messages to the robot arrive."""

from functools import partial
from urllib.parse import quote_plus

import trio

from autoloop_core.api import Context, Said, Socket
from autoloop_core.api.bots import as_json, side_by_side
from autoloop_core.api.document import Doc

MESSAGES = "/v1.0/im/bot/messages/get"
PING_SECONDS = 30
_SHORTEST_SECONDS = 1
_DIRECT = "1"


async def serve(context: Context, opened: Doc) -> None:
    """Returns when DingTalk asks for a new connection, which is routine."""
    began, url = trio.current_time(), f"{opened['endpoint'].text}?ticket={quote_plus(opened['ticket'].text)}"
    async with context.websocket(url) as socket:
        await context.report("connection", None)
        await side_by_side(partial(_read, socket, context), partial(_ping, socket))
    await trio.sleep_until(began + _SHORTEST_SECONDS)


async def _ping(socket: Socket) -> None:
    while True:
        await trio.sleep(PING_SECONDS)
        await socket.ping()


async def _read(socket: Socket, context: Context) -> None:
    while True:
        frame = Doc.parse(await socket.receive())
        kind = frame["type"].text, frame["headers"]["topic"].text
        if kind == ("SYSTEM", "disconnect"):
            return
        if kind == ("SYSTEM", "ping"):
            await _acknowledge(socket, frame, frame["data"].text)
        elif kind == ("CALLBACK", MESSAGES):
            if said := _said(Doc.parse(frame["data"].text)):
                await context.hear(said)
            await _acknowledge(socket, frame, as_json({"response": None}))


async def _acknowledge(socket: Socket, frame: Doc, data: str) -> None:
    headers = {"messageId": frame["headers"]["messageId"].text, "contentType": "application/json"}
    await socket.send(as_json({"code": 200, "message": "OK", "headers": headers, "data": data}))


def _said(message: Doc) -> Said | None:
    """Someone outside the organisation has no staff id, and so could never be written to."""
    person, message_id = message["senderStaffId"].text, message["msgId"].text
    if message["conversationType"].text != _DIRECT or not person or not message_id:
        return None
    content, quoted = message["content"], message["text"]["repliedMsg"]["content"]
    rich = "".join(span["text"].text for span in content["richText"])
    return Said(
        person,
        (message["text"]["content"].text or content["recognition"].text or rich).strip(),
        message_id,
        at=message["createAt"].number / 1000 or None,
        replies_to=message["originalProcessQueryKey"].text or None,
        quoted=quoted["text"].text or quoted["content"].text,
        name=message["senderNick"].text,
    )
