"""ntfy: cards on the phone, with buttons that answer."""

import json
from contextlib import suppress
from hashlib import sha256
from typing import Any

import trio

from autoloop_core.api import (
    AutoloopError,
    Context,
    Delivery,
    Message,
    Pace,
    RateLimited,
    Unavailable,
    fitted,
    one_line,
    plain,
    safe,
)

from . import ntfy_answers
from .calling import LISTENING, Address, Format, Reply, call
from .ntfy_topics import Topics, refused, require_private, require_tappable, topics_of

_MOST_BUTTONS, _LONGEST_LABEL = 3, 32
# The server takes 4,095 bytes of text, but cuts the end off a push that is over 4,000 in all.
_MOST_BYTES = 3500
_SILENT = 2
_RETRY_SECONDS: tuple[float, ...] = (1, 5, 15, 60)
_TO_TYPE = {
    "en": "To answer in words, send to this topic: {code} your answer",
    "ja": "言葉で答えるには、このトピックに送信: {code} 回答",
    "zh": "要用文字回答，请向此主题发送: {code} 你的回答",
}


class Ntfy(Format):
    pace = Pace(12, 60)  # a server allows one request in five seconds, after a burst of 60

    def __init__(self) -> None:
        self._lock = trio.Lock()
        self._tappable: Topics | None = None

    async def send(
        self, address: Address, message: Message, delivery: Delivery, context: Context
    ) -> str | None:
        """A sequence id makes a second try or a reminder replace the first on the phone."""
        topics = await self._topics(address, context)
        name = sha256(f"{topics.answers} {message.ticket or delivery.key}".encode()).hexdigest()[:20]
        if message.ticket and message.typed:
            await ntfy_answers.remember_code(message.ticket, len(message.options), context)
            how = _TO_TYPE.get(message.language, _TO_TYPE["en"])
            lines = (how.format(code=ntfy_answers.code_of(message.ticket)), message.footer)
            message = message._replace(footer="\n".join(filter(None, lines)))
        buttons = _buttons(topics, message)
        parts = [
            buttons[start : start + _MOST_BUTTONS] for start in range(0, len(buttons), _MOST_BUTTONS)
        ] or [[]]
        for number, actions in enumerate(parts):
            # Further buttons come in a message of their own, which repeats the options.
            part = message._replace(text="", footer="") if number else message
            reply = await _publish(topics, part, context, sequence_id=f"{name}-{number}", actions=actions)
        # A server before 2.16 ignores the sequence id, and would show an update as a new message.
        return f"{name}-{len(parts)}" if "sequence_id" in reply.fields else None

    async def update(self, address: Address, sent: str, message: Message, context: Context) -> None:
        topics, (name, _, parts) = await self._topics(address, context), sent.partition("-")
        for number in range(1, int(parts or 1)):
            url = f"{topics.server}/{topics.cards}/{name}-{number}"
            if not (reply := await call(context, "DELETE", url, headers=topics.headers)).accepted:
                raise refused(reply)
        await _publish(topics, message, context, sequence_id=f"{name}-0", priority=_SILENT)

    async def listen(self, address: Address, context: Context) -> None:
        """A laptop often loses its network. That is worth a card only when it lasts, so it is not raised."""
        failures = 0
        while True:
            try:
                await self._follow(address, context)
                failures, wait = 0, _RETRY_SECONDS[1]
            except Unavailable as error:
                await context.report(LISTENING, error)
                usual = _RETRY_SECONDS[min(failures, len(_RETRY_SECONDS) - 1)]
                failures, wait = failures + 1, error.seconds if isinstance(error, RateLimited) else usual
            await trio.sleep(wait)

    async def probe(self, address: Address, context: Context) -> str:
        topics = await self._topics(address, context)
        for topic in (topics.cards, topics.answers):
            reply = await call(context, "GET", f"{topics.server}/{topic}/auth", headers=topics.headers)
            if not (reply.accepted and reply.fields.get("success")):
                raise refused(reply)
        return "ntfy lets it read both topics, and strangers cannot guess or read its cards"

    async def _follow(self, address: Address, context: Context) -> None:
        topics = await self._topics(address, context)
        if topics.headers and topics != self._tappable:
            await require_tappable(topics, context)
            self._tappable = topics

        async def tell(note: Message) -> None:
            with suppress(AutoloopError):
                await _publish(topics, note, context)

        await ntfy_answers.follow(topics, context, tell)

    async def _topics(self, address: Address, context: Context) -> Topics:
        topics = await topics_of(address, context, self._lock)
        await require_private(topics, context)
        return topics


def _buttons(topics: Topics, message: Message) -> list[dict[str, Any]]:
    if not message.ticket:
        return []
    return [
        {
            "action": "http",
            "label": one_line(f"{number}. {option}", _LONGEST_LABEL),
            "url": f"{topics.server}/{topics.answers}",
            "method": "POST",
            "body": ntfy_answers.tap(message.ticket, number),
            "clear": True,
        }
        for number, option in enumerate(message.options, 1)
    ]


async def _publish(topics: Topics, message: Message, context: Context, **more: Any) -> Reply:
    """As JSON, so that no text goes into a header. ntfy reads no markup unless it is asked to."""
    title = one_line(message.title) or "autoloop"

    def body(trial: Message) -> dict[str, Any]:
        return {"topic": topics.cards, "title": title, "message": safe(plain(trial)) or title, **more}

    def fits(trial: Message) -> bool:
        return len(json.dumps(body(trial), ensure_ascii=False).encode()) <= _MOST_BYTES

    chosen = body(fitted(message._replace(title=""), fits))
    reply = await call(context, "POST", f"{topics.server}/", json=chosen, headers=topics.headers)
    if not (reply.accepted and reply.fields.get("event") == "message" and reply.fields.get("id")):
        raise refused(reply)
    return reply
