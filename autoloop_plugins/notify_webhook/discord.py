"""A Discord channel webhook. It only sends, but can edit what it sent."""

import re
from typing import Any
from urllib.parse import parse_qsl, urlencode

from autoloop_core.api import Context, Delivery, Message, Pace

from .calling import Address, Format, call, refusal
from .markup import rendered

_LONGEST = 2000
_SUPPRESS_EMBEDS = 1 << 2
# A backslash would break an address, so it goes between < and >, where Discord reads no markup.
_SPECIAL = re.compile(
    r"(?P<link>https?://[A-Za-z0-9.:-]+(/[A-Za-z0-9._~:/?#=&%+,;!@-]*)?(?<![.,:;!?]))"
    r"|[\\*_~`|<>\[\]()#-]"
    r"|(?<=[0-9])\.(?= )"  # a list would be numbered anew
)


def _escape(text: str) -> str:
    return _SPECIAL.sub(lambda found: f"<{found[0]}>" if found["link"] else f"\\{found[0]}", text)


class Discord(Format):
    pace = Pace(5, 10)  # within both 5 in two seconds and 30 a minute

    async def send(self, address: Address, message: Message, delivery: Delivery, context: Context) -> str:
        # Without `wait`, Discord answers before it has saved the message, and hides a failure.
        query = urlencode(dict(parse_qsl(address.url.query)) | {"wait": "true"})
        return await _post("POST", address.url._replace(query=query).geturl(), message, context)

    async def update(self, address: Address, sent: str, message: Message, context: Context) -> None:
        path = f"{address.url.path.rstrip('/')}/messages/{sent}"
        await _post("PATCH", address.url._replace(path=path).geturl(), message, context)

    async def probe(self, address: Address, context: Context) -> str:
        reply = await call(context, "GET", address.url._replace(query="").geturl())
        if not (reply.accepted and "id" in reply.fields):
            raise refusal("Discord", reply, reply.fields.get("code"), "check that the webhook still exists")
        return "Discord knows the webhook"


async def _post(method: str, url: str, message: Message, context: Context) -> str:
    body: dict[str, Any] = {
        "content": rendered(message, _escape, _LONGEST),
        "allowed_mentions": {"parse": []},
        "flags": _SUPPRESS_EMBEDS,
    }
    reply = await call(context, method, url, json=body)
    if reply.accepted and (sent := str(reply.fields.get("id"))).isdecimal():
        return sent
    fix = "check that the webhook still exists; one in a forum needs ?thread_id="
    raise refusal("Discord", reply, reply.fields.get("code"), fix)
