"""Addresses and HTTP requests. An address may be a secret, so no error here quotes one."""

import math
import re
import time
from collections.abc import AsyncIterator, Mapping
from contextlib import asynccontextmanager, suppress
from email.utils import parsedate_to_datetime
from typing import TYPE_CHECKING, Any, NamedTuple
from urllib.parse import SplitResult, urlsplit

import trio
from pydantic import AfterValidator

from ..model.errors import BadInput, Unavailable
from .context import Context
from .document import Doc

if TYPE_CHECKING:
    import httpx

USUAL_WAIT_SECONDS = 60
_LEAST_WAIT_SECONDS, _LONGEST_WAIT_SECONDS = 1, 3600
_LONGEST_REPLY = 1 << 20


class Reply(NamedTuple):
    status: int
    headers: Mapping[str, str]
    text: str
    body: Doc

    @property
    def accepted(self) -> bool:
        return 200 <= self.status < 300


def parsed_url(text: str, scheme: str = "http") -> SplitResult | None:
    """None unless the text is one whole URL of that scheme, or of its secure twin."""
    with suppress(ValueError):
        url = urlsplit(text)
        whole = text.isprintable() and " " not in text
        if whole and url.scheme in (scheme, f"{scheme}s") and url.hostname and url.port != 0:
            return url
    return None


def address(scheme: str) -> AfterValidator:
    """For a setting that holds a service's base address. `scheme` is "http" or "ws"."""

    def checked(url: str) -> str:
        plain = re.fullmatch(r"[a-z]+://[\w.\[\]:-]+(/[\w.~/-]*)?", url, re.ASCII)
        if not (plain and parsed_url(url, scheme)):
            raise ValueError(f'give an address with no login or query, such as "{scheme}s://example.com"')
        return url.rstrip("/")

    return AfterValidator(checked)


async def call(context: Context, who: str, method: str, url: str, **options: Any) -> Reply:
    """Redirects are not followed: they would turn a POST into a GET, and take its body elsewhere."""
    async with context.http() as client, opened(client, who, method, url, **options) as response:
        return await read(response)


@asynccontextmanager
async def opened(
    client: "httpx.AsyncClient", who: str, method: str, url: str, **options: Any
) -> "AsyncIterator[httpx.Response]":
    """`who` names the other side in errors. `options` are httpx's."""
    import httpx

    try:
        async with client.stream(method, url, **options) as response:
            yield response
    except httpx.InvalidURL:
        raise BadInput(f"the address of {who} is not a valid URL; give it again") from None
    except httpx.HTTPError as error:
        raise Unavailable(f"{who} cannot be reached ({type(error).__name__}); check the network") from None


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


async def start_of(response: "httpx.Response", most: int) -> bytes:
    """The body, or one byte more than `most` where it is longer."""
    body = bytearray()
    async with chunks_of(response) as chunks:
        async for chunk in chunks:
            body += chunk
            if len(body) > most:
                break
    return bytes(body[: most + 1])


async def read(response: "httpx.Response") -> Reply:
    text = (await start_of(response, _LONGEST_REPLY)).decode("utf-8-sig", "replace").strip()
    return Reply(response.status_code, response.headers, text, Doc.parse(text))


def wait_of(stated: Any) -> float | None:
    """A wait that a server asks for, in seconds or as a date, kept between a second and an hour."""
    try:
        seconds = float(stated)
    except (ValueError, TypeError, OverflowError):
        try:
            seconds = parsedate_to_datetime(str(stated)).timestamp() - time.time()
        except (ValueError, OverflowError):
            return None
    return None if math.isnan(seconds) else min(max(seconds, _LEAST_WAIT_SECONDS), _LONGEST_WAIT_SECONDS)
