"""What notifiers for chat platforms share: settings, requests, tokens, heartbeats and inert Markdown."""

import json
import re
import time
from collections.abc import Awaitable, Callable, Mapping
from hashlib import sha256
from typing import Annotated, Any, ClassVar, NamedTuple, Self
from urllib.parse import unquote, urlsplit

import trio
from pydantic import AfterValidator, model_validator

from ..model.chat import Delivery
from ..model.errors import BadInput, RateLimited, Unavailable, first_of
from ..text.terminal import one_line
from .context import Context, Socket
from .document import Doc
from .settings import Secret, Settings

_LONGEST_REPLY = 1 << 20
_TOKEN_MARGIN_SECONDS = 300
_UNSEEN = "\u200b"
_FULL_WIDTH = 0xFEE0
_INLINE_MARKUP = re.compile(
    r"[*`]|<(?=\S)|\](?=\s*[(\[:])|&(?=#?\w+;)|\\(?![^\W_])|~(?=~)|(?<=[^\s/])~|(?<![^\W_])_|_(?![^\W_])"
)
_BLOCK_MARKUP = re.compile(r"^(?=[ \t#>+=|:~-]|\d+[.)])", re.MULTILINE)


def _app_id(text: str) -> str:
    if not re.fullmatch(r"[^\s:]+", text.strip()):
        raise ValueError("write the id itself, as the platform's console shows it; it is no secret")
    return text.strip()


def _is_url(text: str, scheme: str, rest: str) -> bool:
    found = re.fullmatch(rf"{scheme}s?://(?:[\w.-]+|\[[\w:]+\])(?::(\d{{1,5}}))?{rest}", text, re.ASCII)
    return found is not None and int(found[1] or 0) < 1 << 16


def address(scheme: str) -> AfterValidator:
    """For a setting that moves a platform's base address. `scheme` is "http" or "ws"."""

    def checked(url: str) -> str:
        if not _is_url(url, scheme, r"(/[\w.~/-]*)?"):
            raise ValueError(f'give an address with no login or query, such as "{scheme}s://example.com"')
        return url.rstrip("/")

    return AfterValidator(checked)


AppId = Annotated[str, AfterValidator(_app_id)]


class BotSettings(Settings):
    """Either a group's robot, which only sends, or an app, whose id and secret `app_keys` names."""

    app_keys: ClassVar[tuple[str, str]]
    robot_keys: ClassVar[tuple[str, ...]] = ("webhook",)

    webhook: Secret | None = None

    @model_validator(mode="after")
    def _robot_or_app(self) -> Self:
        robot, app = (
            [key for key in keys if getattr(self, key)] for keys in (self.robot_keys, self.app_keys)
        )
        if robot and app:
            raise ValueError(f"`{robot[0]}` is a group robot's and `{app[0]}` an app's; make two notifiers")
        if not self.webhook and len(app) < len(self.app_keys):
            both = "` and `".join(self.app_keys)
            raise ValueError(f"give `webhook` to send to a group, or `{both}` for answers and chat")
        return self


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


async def robot_url(context: Context, reference: str) -> str:
    url = await context.secret(reference)
    if not _is_url(url, "http", "/[!-~]+"):
        raise BadInput(f"{reference} does not hold a URL; store the robot's whole webhook address there")
    return url


async def probe_robot(context: Context, reference: str) -> str:
    """A robot's address does nothing but post."""
    await robot_url(context, reference)
    return "its address is well formed; only `autoloop test-card` can show more"


async def call(
    context: Context, url: str, body: Any, headers: Mapping[str, str] | None = None, method: str = "POST"
) -> Reply:
    """Send JSON. The reply holds a JSON object, by which the caller must judge it, whatever its status."""
    import httpx

    parts, headers, content = urlsplit(url), headers or {}, bytearray()
    fields = {"content-type": "application/json; charset=utf-8", **headers}
    try:
        async with (
            context.http() as client,
            client.stream(method, url, content=as_json(body).encode(), headers=fields) as reply,
        ):
            async for chunk in reply.aiter_bytes():
                content += chunk
                if len(content) > _LONGEST_REPLY:
                    break
    except (httpx.HTTPError, httpx.InvalidURL) as error:
        cause = type(error).__name__
        raise Unavailable(f"{parts.hostname} cannot be reached ({cause}); check the network") from None
    status, found = reply.status_code, Doc.parse(bytes(content))
    if status >= 500 or not isinstance(found.value, dict):
        if status == 429:
            raise RateLimited(f"{parts.hostname} asks for fewer requests", 60)
        fix = " for now" if status >= 500 else ", and not in JSON; check the notifier's address"
        raise Unavailable(f"{parts.hostname} answers HTTP {status}{fix}")
    sent = " ".join((parts.path, parts.query, *headers.values()))
    hidden = [form for part in re.findall(r"[^\s/&=]{12,}", sent) for form in (part, unquote(part))]
    return Reply(status, found, reply.headers, tuple(hidden))


class Token:
    """An access token, kept until shortly before it ends. `fetch` gives a new one, and its seconds."""

    def __init__(self, fetch: Callable[[Context], Awaitable[tuple[str, int]]]) -> None:
        self._fetch, self._lock = fetch, trio.Lock()
        self._value, self._ends = "", 0.0

    async def use(
        self, context: Context, request: Callable[[str], Awaitable[Reply]], stale: Callable[[Reply], bool]
    ) -> Reply:
        """A token that is refused before its time is renewed, once."""
        reply = await request(token := await self._get(context, None))
        return await request(await self._get(context, token)) if stale(reply) else reply

    async def _get(self, context: Context, refused: str | None) -> str:
        async with self._lock:
            # By the wall clock, since trio's stands still while the machine sleeps.
            if self._value == refused or time.time() >= self._ends:
                value, seconds = await self._fetch(context)
                if not re.fullmatch(r"[!-~]+", value):
                    raise Unavailable(
                        "the platform's reply holds no access token; check the notifier's `url`"
                    )
                self._value, self._ends = value, time.time() + seconds - _TOKEN_MARGIN_SECONDS
            return self._value


async def side_by_side(*jobs: Callable[[], Awaitable[None]]) -> None:
    """Run until one job ends. Its error is raised as it is, in no group."""

    async def run(job: Callable[[], Awaitable[None]]) -> None:
        await job()
        nursery.cancel_scope.cancel()

    try:
        async with trio.open_nursery() as nursery:
            for job in jobs:
                nursery.start_soon(run, job)
    except ExceptionGroup as errors:
        raise first_of(errors) from None


async def receive_within(seconds: float, socket: Socket) -> str | bytes:
    """A changed network leaves a socket that looks open, and only its silence shows otherwise."""
    with trio.move_on_after(seconds):
        return await socket.receive()
    raise Unavailable(f"the connection has been silent for {seconds:.0f} s; check the network")


def inert(text: str) -> str:
    """For where only Markdown can be sent.

    Chat clients do not agree on backslash escapes. So a character that could be markup becomes its
    full-width twin, and a line that could open a block begins with a space of no width.
    """
    text = _INLINE_MARKUP.sub(lambda found: widened(found[0]), "\n".join(text.splitlines()))
    return _BLOCK_MARKUP.sub(_UNSEEN, text)


def widened(marks: str) -> str:
    return "".join(chr(ord(mark) + _FULL_WIDTH) for mark in marks)
