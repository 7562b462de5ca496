"""An AI bot in long-connection mode. It can send only while `listen` holds the connection."""

from functools import partial

import trio

from autoloop_core.api import BadInput, Context, Delivery, Message, Notifier, Pace, Said, Unavailable
from autoloop_core.api.bots import repeat_key, side_by_side
from autoloop_core.api.document import Doc

from . import rendering
from .connection import Connection
from .errors import judge
from .rendering import Json

CONNECT_SECONDS = 10
_DIRECT = 1
_BAD_CONTENT, _TASK_EXISTS = 40058, 42014
_SENDING = "check that the person is in the bot's visible range"
_EVICTED = (
    "another program has connected as this bot, and WeCom allows only one; "
    "stop it or give it a bot of its own, then restart the daemon"
)


class Bot(Notifier):
    converses = True
    pace = Pace(15, 60)  # of 30, since a question takes two messages

    def __init__(self, url: str, bot_id: str, secret: str) -> None:
        self._url, self._bot_id, self._secret = url, bot_id, secret
        self._connection: Connection | None = None
        self._subscribed = trio.Event()
        self._evicted = False
        self._owed_buttons: set[Delivery] = set()

    async def send(self, message: Message, delivery: Delivery, context: Context) -> None:
        if delivery not in self._owed_buttons:
            await self._send_words(message, delivery)
        if message.ticket and message.options:
            self._owed_buttons.add(delivery)
            await self._send_buttons(message, delivery, context)
        self._owed_buttons.discard(delivery)

    async def _send_words(self, message: Message, delivery: Delivery) -> None:
        # The larger limit is stated for replies alone, so a refusal is met with WeCom's smallest.
        for most_bytes in (rendering.MARKDOWN_BYTES, rendering.TEXT_BYTES):
            answer = await self._push(
                delivery, "markdown", {"content": rendering.markdown(message, most_bytes)}
            )
            if answer["errcode"].value != _BAD_CONTENT:
                break
        judge(answer, _SENDING)

    async def _send_buttons(self, message: Message, delivery: Delivery, context: Context) -> None:
        # WeCom takes a task id only once, which makes it a key against repeats.
        card = rendering.buttons(message, repeat_key(delivery))
        answer, refusal = await self._push(delivery, "template_card", card), None
        try:
            if answer["errcode"].value != _TASK_EXISTS:
                judge(answer, "questions arrive without buttons, so type the answers")
        except BadInput as error:
            refusal = error
        await context.report("buttons", refusal)

    async def _push(self, delivery: Delivery, kind: str, content: Json) -> Doc:
        self._stay_down_if_evicted()
        with trio.move_on_after(CONNECT_SECONDS):
            await self._subscribed.wait()
        if self._connection is None:
            raise Unavailable("there is no connection to WeCom yet")
        body = {"chatid": delivery.person, "chat_type": _DIRECT, "msgtype": kind, kind: content}
        return await self._connection.ask("aibot_send_msg", body)

    async def listen(self, context: Context) -> None:
        self._stay_down_if_evicted()
        secret = await context.secret(self._secret)
        async with context.websocket(self._url) as socket:
            connection = Connection(socket)
            read = partial(connection.read, partial(self._take, connection, context))
            await side_by_side(read, partial(self._subscribe, connection, context, secret))

    async def probe(self, context: Context) -> str:
        return "its login is not tried, since that would evict the daemon; `autoloop test-card` tests it"

    async def _subscribe(self, connection: Connection, context: Context, secret: str) -> None:
        answer = await connection.ask("aibot_subscribe", {"bot_id": self._bot_id, "secret": secret})
        judge(answer, "check `bot_id` and `bot_secret`, and that the bot uses the long connection", secret)
        self._connection = connection
        self._subscribed.set()
        try:
            await context.report("connection", None)
            await connection.ping()
        finally:
            self._connection, self._subscribed = None, trio.Event()

    def _stay_down_if_evicted(self) -> None:
        """Coming back would evict the other program, and the two would take turns for ever."""
        if self._evicted:
            raise BadInput(_EVICTED)

    async def _take(self, connection: Connection, context: Context, frame: Doc) -> None:
        body = frame["body"]
        event = body["event"]["eventtype"].text
        if frame["cmd"].text == "aibot_msg_callback" and (said := _said(body)):
            await context.hear(said)
        elif event == "template_card_event":
            await _clicked(connection, context, frame)
        elif event == "disconnected_event":
            self._evicted = True
            raise BadInput(_EVICTED)


async def _clicked(connection: Connection, context: Context, frame: Doc) -> None:
    # Sources disagree on whether the click's fields are nested.
    event = frame["body"]["event"]["template_card_event"] or frame["body"]["event"]
    key, person = event["event_key"].text, frame["body"]["from"]["userid"].text
    if not (click := rendering.click_of(key, person)):
        return
    clicked = await context.click(click)
    if clicked.note or clicked.message:
        card = rendering.after_click(clicked, key, event["task_id"].text)
        update = {"response_type": "update_template_card", "template_card": card}
        await connection.tell("aibot_respond_update_msg", frame["headers"]["req_id"].text, update)


def _said(body: Doc) -> Said | None:
    person, message_id = body["from"]["userid"].text, body["msgid"].text
    if body["chattype"].text != "single" or not person or not message_id:
        return None
    at = body["create_time"].number or None
    return Said(person, _words(body).strip(), message_id, at, quoted=_words(body["quote"]))


def _words(message: Doc) -> str:
    """WeCom gives a voice message as text."""
    mixed = (item["text"]["content"].text for item in message["mixed"]["msg_item"])
    return (
        message["text"]["content"].text or message["voice"]["content"].text or "\n".join(filter(None, mixed))
    )
