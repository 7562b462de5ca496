"""Requests to a forge's API: paging, conditional requests, size limits, and errors named for the reaction."""

import time
from collections.abc import AsyncIterator, Callable, Mapping
from contextlib import asynccontextmanager, suppress
from email.utils import parsedate_to_datetime
from typing import TYPE_CHECKING, Any
from urllib.parse import parse_qsl, urlsplit

from ...model.errors import BadInput, RateLimited, Unavailable
from ...text.terminal import one_line
from ..document import Doc
from ..sources import Unauthorized

if TYPE_CHECKING:
    import httpx

LONGEST_REPLY = 64 << 20
_LEAST_WAIT_SECONDS, _USUAL_WAIT_SECONDS, _LONGEST_WAIT_SECONDS = 1, 60, 3600


class Missing(BadInput):
    """The forge has no such thing, or hides it from this token."""


class Api:
    """One piece of work's requests. `now` is the server's time as it began, since clocks differ."""

    def __init__(self, client: "httpx.AsyncClient", root: str, token: str) -> None:
        self._client, self.root, self._token = client, root, token
        self.now = 0.0
        self.etags: dict[str, str] = {}

    async def get(self, path: str, **query: Any) -> Doc:
        return await self._json("GET", path, params=query)

    async def post(self, path: str, **fields: Any) -> Doc:
        return await self._json("POST", path, json=fields)

    async def _json(self, method: str, path: str, **options: Any) -> Doc:
        async with self._request(method, path, {}, **options) as reply:
            return await _document(reply, path)

    async def every(self, path: str, **query: Any) -> list[Doc]:
        return await self._pages(path, query, {}, "", None)

    async def news(
        self, path: str, inside: str = "", past: Callable[[Doc], bool] | None = None, **query: Any
    ) -> list[Doc]:
        """A polled list, empty while it is as `etags` knows it. Paging ends at a row that is `past`."""
        known = {"if-none-match": self.etags[path]} if path in self.etags else {}
        return await self._pages(path, query, known, inside, past, self.etags)

    async def _pages(
        self,
        path: str,
        query: dict[str, Any],
        headers: dict[str, str],
        inside: str,
        past: Callable[[Doc], bool] | None,
        etags: dict[str, str] | None = None,
    ) -> list[Doc]:
        rows: list[Doc] = []
        query, asked = {"per_page": 100, **query}, []
        while query not in asked:
            asked.append(query)
            async with self._request("GET", path, headers, params=query) as reply:
                if reply.status_code == 304:
                    break
                page = await _document(reply, path)
            if etags is not None and len(asked) == 1 and "etag" in reply.headers:
                etags[path] = reply.headers["etag"]
            rows += page[inside] if inside else page
            if "next" not in reply.links or (past and rows and past(rows[-1])):
                break
            # Only the link's query is taken, so the token goes to no address that a reply names.
            query, headers = dict(parse_qsl(urlsplit(reply.links["next"]["url"]).query)), {}
        return rows

    async def text(self, path: str, most: int, tail: bool = False, accept: str = "*/*") -> str:
        """Its start or its end: one byte more than `most`, where there is more."""
        kept, seen = bytearray(), 0
        async with self._request("GET", path, {"accept": accept}) as reply:
            async for chunk in reply.aiter_bytes():
                kept, seen = (kept + chunk)[-most - 1 :] if tail else kept + chunk, seen + len(chunk)
                if seen > (LONGEST_REPLY if tail else most):
                    break
        return kept[: most + 1].decode(errors="replace")

    @asynccontextmanager
    async def _request(
        self, method: str, path: str, headers: Mapping[str, str], **options: Any
    ) -> "AsyncIterator[httpx.Response]":
        import httpx

        if not (self._token.isascii() and self._token.isprintable()):
            raise Unauthorized("the token is not one line of ASCII; mend the source's `token`")
        headers = {"authorization": f"Bearer {self._token}", **headers}
        try:
            # httpx drops the token where a redirect leaves the host. A redirected POST would become a GET.
            async with self._client.stream(
                method, self.root + path, headers=headers, follow_redirects=method == "GET", **options
            ) as reply:
                self.now = self.now or _date(reply)
                if not reply.is_success and reply.status_code != 304:
                    raise _refusal(reply, f"{method} {path}", Doc.parse(await _body(reply, path)))
                yield reply
        except httpx.HTTPError as error:
            raise Unavailable(
                f"{self.root} cannot be reached ({type(error).__name__}); check the network"
            ) from None


async def _body(reply: "httpx.Response", path: str) -> bytes:
    body = bytearray()
    async for chunk in reply.aiter_bytes():
        body += chunk
        if len(body) > LONGEST_REPLY:
            raise BadInput(f"the reply to {path} is over {LONGEST_REPLY >> 20} MiB")
    return bytes(body)


async def _document(reply: "httpx.Response", path: str) -> Doc:
    found = Doc.parse(body := await _body(reply, path))
    if found.value is None and body.strip() != b"null":
        raise Unavailable(f"the reply to {path} is not JSON; check the source's `url`, and the network")
    return found


def _date(reply: "httpx.Response") -> float:
    with suppress(ValueError):
        return parsedate_to_datetime(reply.headers.get("date", "")).timestamp()
    return time.time()


def _refusal(reply: "httpx.Response", request: str, body: Doc) -> Exception:
    status, headers = reply.status_code, reply.headers
    said = one_line(str(body["message"].value or body["error"].value or reply.reason_phrase), 200)
    left, reset = (
        headers.get(f"x-ratelimit-{x}") or headers.get(f"ratelimit-{x}") for x in ("remaining", "reset")
    )
    throttled = "retry-after" in headers or left == "0" or "rate limit" in said.lower()
    if status == 429 or (status == 403 and throttled):
        wait: float = _USUAL_WAIT_SECONDS
        if (after := headers.get("retry-after", "")).isdecimal():
            wait = float(after)
        elif left == "0" and reset and reset.isdecimal():
            wait = float(reset) - _date(reply)
        wait = min(max(wait, _LEAST_WAIT_SECONDS), _LONGEST_WAIT_SECONDS)
        return RateLimited("the forge's rate limit is reached; poll less often, with `every`", wait)
    if status == 401:
        return Unauthorized("the forge refuses the token; make a new one, and store it where `token` points")
    if status >= 500 or status == 408:
        return Unavailable(f"the forge answers {status} for now")
    fix = "check the source's `repos`, `url` and `api`, and the token's rights"
    return (Missing if status in (404, 410) else BadInput)(f"{request} got {status} ({said}); {fix}")
