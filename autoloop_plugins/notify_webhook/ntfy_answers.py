"""Answers from ntfy: a tapped button, or a line typed into the cards' topic after the question's code."""

import re
import unicodedata
from collections.abc import AsyncIterator, Awaitable, Callable
from hashlib import sha256

from autoloop_core.api import Click, Context, Message, Unavailable
from autoloop_core.api.document import Doc
from autoloop_core.api.web import chunks_of, opened, read

from .calling import WHO
from .ntfy_topics import Topics, refused

_POSITION, _CODES = "ntfy position", "ntfy codes"
_MOST_CODES = 200
_LONGEST_LINE = 1 << 18
# No two of these look alike, and all are on a phone's first keyboard.
_LETTERS, _CODE_LENGTH = "abcdefghjkmnpqrstuvwxyz", 6
# The server sends a sign of life every 45 s.
_SILENCE_SECONDS = 150
Tell = Callable[[Message], Awaitable[None]]


def tap(ticket: str, option: int) -> str:
    return f"{ticket} {option}"


def code_of(ticket: str) -> str:
    """It stands for the ticket, which is too long to type."""
    return "".join(
        _LETTERS[byte % len(_LETTERS)] for byte in sha256(f"code {ticket}".encode()).digest()[:_CODE_LENGTH]
    )


async def remember_code(ticket: str, options: int, context: Context) -> None:
    """A closed question's code stays, so that a late answer is told so."""
    known, code = context.cursor(_CODES) or [], code_of(ticket)
    others = [row for row in known if row[0] != code]
    await context.witness([], (_CODES, [*others, [code, ticket, options]][-_MOST_CODES:]))


async def follow(topics: Topics, context: Context, tell: Tell) -> None:
    """It ends only by raising."""
    since, _ = context.cursor(_POSITION) or ("all", [])
    url = f"{topics.server}/{topics.answers},{topics.cards}/json?since={since}"
    async with (
        context.http() as client,
        opened(client, WHO, "GET", url, headers=topics.headers, timeout=_SILENCE_SECONDS) as stream,
    ):
        if stream.status_code != 200 or "json" not in stream.headers.get("content-type", ""):
            raise refused(await read(stream))
        await context.report("connection", None)
        async with chunks_of(stream) as chunks:
            await _take_all(chunks, topics, context, tell)
    raise Unavailable("ntfy has closed the connection")


async def _take_all(chunks: AsyncIterator[bytes], topics: Topics, context: Context, tell: Tell) -> None:
    rest = b""
    async for chunk in chunks:
        *lines, rest = (rest + chunk).split(b"\n")
        # What is left of a longer line is no JSON, and is passed over.
        rest = rest if len(rest) <= _LONGEST_LINE else b"?"
        for event in (Doc.parse(line.decode(errors="replace")) for line in lines):
            if click := _click_in(event, topics, context):
                await _take(click, event["time"].number, event["id"].text, context, tell)


async def _take(click: Click, second: int, name: str, context: Context, tell: Tell) -> None:
    """The position is a second by the server's clock, with the ids taken in it.

    An id alone would not do: once the server has forgotten it, it sends everything again.
    """
    since, taken = context.cursor(_POSITION) or (0, [])
    if name in taken:
        return
    clicked = await context.click(click)
    # Anyone may be able to write to the answer topic. Without a ticket that costs no write and no reply.
    if clicked.message is None:
        return
    await context.witness([], (_POSITION, [second, [*taken, name] if second <= since else [name]]))
    if clicked.state != "taken":
        await tell(Message(clicked.note, clicked.message.title))


def _click_in(event: Doc, topics: Topics, context: Context) -> Click | None:
    text = event["message"].text
    if not (event["event"].text == "message" and event["time"].number and event["id"].text):
        return None
    if event["topic"].text == topics.answers:
        found = re.fullmatch(r"([A-Za-z0-9-]{1,40}) ([0-9])", text)
        return Click(found[1], int(found[2])) if found else None
    # A card has a sequence id, and the person's words have none.
    return None if event["sequence_id"] else _typed(text, context)


def _typed(text: str, context: Context) -> Click | None:
    if not (found := re.fullmatch(rf"(\w{{{_CODE_LENGTH}}})[\s:：]+(.+)", text.strip(), re.DOTALL)):
        return None
    for code, ticket, options in context.cursor(_CODES) or []:
        if code == _folded(found[1]):
            option = {str(number): number for number in range(1, options + 1)}.get(_folded(found[2]))
            return Click(ticket, option, None if option else found[2])
    return None


def _folded(typed: str) -> str:
    """A phone's keyboard capitalises, and a Japanese or Chinese one may write full-width."""
    return unicodedata.normalize("NFKC", typed).lower()
