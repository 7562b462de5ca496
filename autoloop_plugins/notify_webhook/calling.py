"""What the formats share: the address, one request, and errors named for the reaction.

An error quotes no address and none of a server's prose, which may repeat the address. It gives codes alone.
"""

import json
import math
import time
from abc import ABC, abstractmethod
from collections.abc import AsyncIterator, Mapping
from contextlib import asynccontextmanager, suppress
from email.utils import parsedate_to_datetime
from typing import TYPE_CHECKING, Any, NamedTuple
from urllib.parse import SplitResult, urlsplit

import trio

from autoloop_core.api import (
    AutoloopError,
    BadInput,
    Context,
    Delivery,
    Message,
    Pace,
    RateLimited,
    Unavailable,
)

if TYPE_CHECKING:
    import httpx

LISTENING = "answers"
_LONGEST_REPLY = 64 << 10
_LEAST_WAIT_SECONDS, _USUAL_WAIT_SECONDS, _LONGEST_WAIT_SECONDS = 1, 60, 3600


class Address(NamedTuple):
    url: SplitResult
    headers: dict[str, str]


class Format(ABC):
    """A `Notifier`'s methods, each with the address as it is now."""

    pace: Pace

    @abstractmethod
    async def send(
        self, address: Address, message: Message, delivery: Delivery, context: Context
    ) -> str | None: ...

    async def update(self, address: Address, sent: str, message: Message, context: Context) -> None:
        raise BadInput("this webhook cannot change a message")

    async def listen(self, address: Address, context: Context) -> None:
        """Most cannot hear. The format may have been one that could, and was in trouble."""
        await context.report(LISTENING, None)

    async def probe(self, address: Address, context: Context) -> str:
        return "its address is well formed; only `autoloop test-card` can show more"


class Reply(NamedTuple):
    """`fields` is the body where that is a JSON object, and otherwise empty."""

    status: int
    headers: Mapping[str, str]
    text: str
    fields: dict[str, Any]

    @property
    def accepted(self) -> bool:
        return 200 <= self.status < 300


def address_of(webhook: str, token: str | None) -> Address:
    if token and not (token.isascii() and token.isprintable()):
        raise BadInput("`token` is not one line of ASCII; store it again")
    with suppress(ValueError):
        url = urlsplit(webhook)
        whole = webhook.isprintable() and " " not in webhook
        if whole and url.scheme in ("http", "https") and url.hostname and url.port != 0:
            return Address(url, {"authorization": f"Bearer {token}"} if token else {})
    raise BadInput("the secret that `webhook` names is not one URL; store the whole of it, from https:// on")


@asynccontextmanager
async def opened(context: Context, method: str, url: str, **options: Any) -> "AsyncIterator[httpx.Response]":
    """Redirects are not followed: they would turn a POST into a GET, and take the card elsewhere."""
    import httpx

    try:
        async with context.http() as client, client.stream(method, url, **options) as response:
            yield response
    except httpx.InvalidURL:
        raise BadInput("the secret that `webhook` names is not a valid URL; store it again") from None
    except httpx.HTTPError as error:
        raise Unavailable(
            f"the webhook cannot be reached ({type(error).__name__}); check the network"
        ) from None


async def call(context: Context, method: str, url: str, **options: Any) -> Reply:
    async with opened(context, method, url, **options) as response:
        return await read(response)


@asynccontextmanager
async def chunks_of(response: "httpx.Response") -> AsyncIterator[AsyncIterator[bytes]]:
    """httpx nests generators that only an exception closes, so one that is left early is cancelled."""
    chunks = response.aiter_bytes()
    try:
        yield chunks
    finally:
        with trio.move_on_after(0, shield=True):
            async for _ in chunks:
                pass


async def read(response: "httpx.Response") -> Reply:
    body = bytearray()
    async with chunks_of(response) as chunks:
        async for chunk in chunks:
            body += chunk
            if len(body) > _LONGEST_REPLY:
                break
    text = body.decode("utf-8-sig", "replace").strip()
    return Reply(response.status_code, response.headers, text, fields_of(text))


def fields_of(text: str) -> dict[str, Any]:
    with suppress(ValueError, RecursionError):
        if isinstance(found := json.loads(text), dict):
            return found
    return {}


def refusal(who: str, reply: Reply, code: object, fix: str) -> AutoloopError:
    """The error for a reply that is no success. `code` is the platform's own name or number for it."""
    named = isinstance(code, int) or (
        isinstance(code, str) and code.replace("_", "").isalpha() and "_" in code
    )
    said = f"{reply.status} ({str(code)[:50]})" if named else reply.status
    if reply.status == 429:
        return RateLimited(f"{who}'s rate limit is reached: {said}", _wait(reply) or _USUAL_WAIT_SECONDS)
    if reply.status >= 500 or reply.status == 408:
        error, wait = f"{who} answers {said} for now", _wait(reply)
        return RateLimited(error, wait) if wait else Unavailable(error)
    if reply.accepted:
        return Unavailable(f"{who} answers {said}, but its reply does not confirm the message")
    if reply.status < 400:
        return BadInput(f"{who} answers with a redirect ({said}); store the final address in `webhook`")
    return BadInput(f"{who} answers {said}; {fix}")


def _wait(reply: Reply) -> float | None:
    """Retry-After is seconds or a date. Discord gives a finer figure in the body."""
    header = reply.headers.get("retry-after", "")
    try:
        seconds = float(reply.fields.get("retry_after", header))
    except (ValueError, TypeError, OverflowError):
        try:
            seconds = parsedate_to_datetime(header).timestamp() - time.time()
        except ValueError:
            return None
    return None if math.isnan(seconds) else min(max(seconds, _LEAST_WAIT_SECONDS), _LONGEST_WAIT_SECONDS)
