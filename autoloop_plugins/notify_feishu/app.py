"""An app's bot: cards go out by REST, and clicks and messages come in over the long connection."""

import re
from collections.abc import Iterator
from functools import partial
from urllib.parse import quote

from autoloop_core.api import Context, Delivery, Message, Notifier, Pace, Said
from autoloop_core.api.bots import Reply, Token, as_json, call, repeat_key
from autoloop_core.api.document import Doc

from . import cards, connection
from .cards import Json
from .errors import CREDENTIALS, STALE_TOKEN, judged

_CARD_BYTES = 26_000  # of 30 KB for the request, which grows on the server
_LONGEST_NAME = 200
_MESSAGES = "/open-apis/im/v1/messages"


class App(Notifier):
    converses = True
    pace = Pace(5, 1)

    def __init__(self, url: str, app_id: str, secret: str) -> None:
        self._url, self._app_id, self._secret = url, app_id, secret
        self._token = Token(self._new_token)

    async def send(self, message: Message, delivery: Delivery, context: Context) -> str | None:
        fields = {"receive_id": delivery.person, "msg_type": "interactive", "uuid": repeat_key(delivery)}
        post = partial(self._put, context, "POST", f"{_MESSAGES}?receive_id_type=open_id", fields)
        return judged(await cards.offer(message, post))["data"]["message_id"].text or None

    async def update(self, sent: str, message: Message, context: Context) -> None:
        patch = partial(self._put, context, "PATCH", f"{_MESSAGES}/{quote(sent, safe='')}", {})
        judged(await cards.offer(message, patch))

    async def listen(self, context: Context) -> None:
        login = {"AppID": self._app_id, "AppSecret": await context.secret(self._secret)}
        found = judged(await call(context, f"{self._url}/callback/ws/endpoint", login), CREDENTIALS)
        await connection.serve(context, found["data"], partial(_take, context))

    async def _put(self, context: Context, method: str, path: str, fields: Json, message: Message) -> Reply:
        body = fields | {"content": as_json(cards.card(message, _CARD_BYTES))}
        return await self._token.use(
            context,
            lambda token: call(context, self._url + path, body, {"authorization": f"Bearer {token}"}, method),
            lambda reply: reply.body["code"].value in STALE_TOKEN,
        )

    async def probe(self, context: Context) -> str:
        """A second connection would take messages that are meant for the daemon."""
        await self._new_token(context)
        return "Feishu accepts the app's id and secret"

    async def _new_token(self, context: Context) -> tuple[str, int]:
        login = {"app_id": self._app_id, "app_secret": await context.secret(self._secret)}
        url = f"{self._url}/open-apis/auth/v3/tenant_access_token/internal"
        found = judged(await call(context, url, login), CREDENTIALS)
        return found["tenant_access_token"].text, found["expire"].number


async def _take(context: Context, push: Doc) -> Json | None:
    """Store what was pushed. A click gets a response."""
    kind, event = push["header"]["event_type"].text, push["event"]
    if kind == "card.action.trigger":
        return await _clicked(context, event)
    if kind == "im.message.receive_v1" and (said := _said(event)):
        await context.hear(said)
    return None


async def _clicked(context: Context, event: Doc) -> Json:
    response: Json = {}
    if click := cards.click_of(event):
        _, note, message = await context.click(click)
        if note:
            response["toast"] = {"type": "info", "content": note}
        if message:
            response["card"] = {"type": "raw", "data": cards.card(message, _CARD_BYTES)}
    return response


def _said(event: Doc) -> Said | None:
    sender, message = event["sender"], event["message"]
    person, message_id = sender["sender_id"]["open_id"].text, message["message_id"].text
    if message["chat_type"].text != "p2p" or sender["sender_type"].text != "user":
        return None
    content = Doc.parse(message["content"].text)
    text = content["text"].text or "\n".join(_lines(content))
    names = {one["key"].text: f"@{one['name'].text[:_LONGEST_NAME]}" for one in message["mentions"]}
    # In one pass, since a name may itself look like a mention.
    text = re.sub("@_(?:user_[0-9]+|all)", lambda key: names.get(key[0], key[0]), text)
    written = message["create_time"].text
    at = int(written) / 1000 if written.isdecimal() and len(written) < 16 else None
    said = Said(person, text.strip(), message_id, at, message["parent_id"].text or None)
    return said if person and message_id else None


def _lines(post: Doc) -> Iterator[str]:
    """The client turns a message with a list or any formatting into a post."""
    yield post["title"].text if post["content"] else ""
    for line in post["content"]:
        yield "".join(map(_span, line))


def _span(span: Doc) -> str:
    text, link = span["text"].text or span["user_id"].text, span["href"].text
    return f"{text} ({link})" if link and link != text else text
