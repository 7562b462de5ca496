"""JSON to and from a platform, with errors that hold no secret."""

import json
import re
from collections.abc import Mapping
from hashlib import sha256
from typing import Any, NamedTuple
from urllib.parse import unquote, urlsplit

import trio

from ...model.chat import Delivery
from ...model.errors import RateLimited, Unavailable
from ...text.terminal import one_line
from .. import web
from ..context import Context, Socket
from ..document import Doc


class Reply(NamedTuple):
    status: int
    body: Doc
    headers: Mapping[str, str]
    hidden: tuple[str, ...]

    def words(self, key: str) -> str:
        """What the platform said, for an error."""
        return told(self.body[key].text, *self.hidden)


def told(text: str, *hidden: str) -> str:
    """A platform's words on one line. It may repeat what it was sent, so the secrets are taken out."""
    for secret in sorted(hidden, key=len, reverse=True):
        text = text.replace(secret, "[secret]")
    return one_line(text, 200)


def as_json(value: Any) -> str:
    """Platforms count bytes, so this spends none on escapes."""
    return json.dumps(value, ensure_ascii=False, separators=(",", ":")).encode(errors="replace").decode()


def size(text: str) -> int:
    return len(text.encode(errors="replace"))


def repeat_key(delivery: Delivery) -> str:
    """For a platform that drops repeats. One card has the same `key` for each person that it goes to."""
    return sha256(f"{delivery.key} {delivery.person}".encode()).hexdigest()[:32]


async def call(
    context: Context, url: str, body: Any, headers: Mapping[str, str] | None = None, method: str = "POST"
) -> Reply:
    """Send JSON. The reply holds a JSON object, by which the caller must judge it, whatever its status."""
    parts, headers = urlsplit(url), headers or {}
    host, fields = str(parts.hostname), {"content-type": "application/json; charset=utf-8", **headers}
    reply = await web.call(context, host, method, url, content=as_json(body).encode(), headers=fields)
    if reply.status >= 500 or not isinstance(reply.body.value, dict):
        if reply.status == 429:
            raise RateLimited(f"{host} asks for fewer requests", web.USUAL_WAIT_SECONDS)
        fix = " for now" if reply.status >= 500 else ", and not in JSON; check the notifier's address"
        raise Unavailable(f"{host} answers HTTP {reply.status}{fix}")
    sent = " ".join((parts.path, parts.query, *headers.values()))
    hidden = [form for part in re.findall(r"[^\s/&=]{12,}", sent) for form in (part, unquote(part))]
    return Reply(reply.status, reply.body, reply.headers, tuple(hidden))


async def receive_within(seconds: float, socket: Socket) -> str | bytes:
    """A changed network leaves a socket that looks open, and only its silence shows otherwise."""
    with trio.move_on_after(seconds):
        return await socket.receive()
    raise Unavailable(f"the connection has been silent for {seconds:.0f} s; check the network")
