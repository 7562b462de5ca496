"""The contract of a notifier."""

import json
from collections.abc import Callable
from contextlib import suppress
from functools import partial
from itertools import count
from types import ModuleType
from urllib.parse import unquote_plus

import httpx
import trio

from ..api import Notifier
from ..model.chat import Delivery, Message
from .context import FakeContext
from .contract import Given, check_common, create, require
from .trial import SECONDS, Trial

_NOTICE = Message("Thebuildpassed <b>&</b> *all* \"its\" 'tests' 🎉", "A notice", card="c1")
_LINE = Message("Alineofchat")
_QUESTION = Message(
    "長い質問です。" * 2500,
    "A long question",
    tuple(f"Option{name}" for name in ("one", "two", "three", "four", "five", "six")),
    "Answer with a number.",
    "c2",
    "c2-ticket",
    typed=True,
)
_CLOSED = _QUESTION._replace(text="It is over.", options=(), ticket=None, footer="Answered: Optionone")
_keys = count(1)


def check_notifier(
    plugin: ModuleType,
    use: str,
    settings: Given = None,
    *,
    context: FakeContext | None = None,
    received: Callable[[], str] | None = None,
    happen: Callable[[], object] | None = None,
    seconds: float = SECONDS,
) -> FakeContext:
    """The notifier must deliver a notice and a very long question, and say so when it cannot.

    `received` gives all the text that has arrived. By default that is what went through the context.
    `happen` has someone write to it while it listens. It must hear that, and then sends to that person.
    """
    notifier: Notifier = check_common(plugin, "notifier", use, settings)
    trial, fake = Trial(seconds), context or FakeContext()
    listens = type(notifier).listen is not Notifier.listen
    require(listens or not notifier.converses, "it `converses`, and so needs a `listen`")
    sender = _Sender(trial, notifier, fake, "someone" if notifier.converses else None)

    async def check() -> None:
        await trial.probe(create(plugin, "notifier", use, settings).probe(fake))
        async with trial.beside("`listen`", sender.listen):
            await trial.rest("`listen`")
            if happen:
                await sender.check_hearing(happen)
            await sender.check_delivery(received or partial(_requested, fake))
            await sender.check_refusals()

    trial.run(check)
    return fake


class _Sender:
    def __init__(self, trial: Trial, notifier: Notifier, context: FakeContext, person: str | None) -> None:
        self._trial, self._notifier, self._context, self._person = trial, notifier, context, person

    async def listen(self) -> None:
        try:
            await self._notifier.listen(self._context)
        except Exception:
            # The daemon would start it again once the platform is back.
            if self._context.server not in (_bad_gateway, _unreachable):
                raise

    async def check_hearing(self, happen: Callable[[], object]) -> None:
        await self._trial.in_thread(happen)
        with trio.move_on_after(self._trial.seconds):
            while not self._context.heard:
                await trio.sleep(0.02)
        require(self._context.heard, "`listen` did not pass the message to `context.hear`")
        require(self._notifier.converses, "it hears people, so set `converses = True`")
        self._person = self._context.heard[-1].person

    async def _send(self, message: Message) -> str | None:
        return await self._notifier.send(
            message, Delivery(f"check-{next(_keys)}", self._person), self._context
        )

    async def check_delivery(self, received: Callable[[], str]) -> None:
        cases = [
            ("a notice", _NOTICE, ["Thebuildpassed"]),
            ("a long question", _QUESTION, [*_QUESTION.options]),
        ]
        cases += [("a line of chat", _LINE, [_LINE.text])] if self._notifier.converses else []
        for name, message, wanted in cases:
            sent = await self._trial.call(f"`send` of {name}", self._send(message))
            require(isinstance(sent, str | None), "`send` must return a string or None")
            arrived = await self._trial.in_thread(received)
            lost = [text for text in wanted if text not in arrived]
            require(not lost, f"`send` of {name} returned, and {', '.join(lost)} did not arrive")
            if sent and message.ticket:
                await self._trial.attempt("`update`", self._notifier.update(sent, _CLOSED, self._context))

    async def check_refusals(self) -> None:
        context, server = self._context, self._context.server
        try:
            for trouble, context.server in (("answers 502", _bad_gateway), ("is unreachable", _unreachable)):
                before = len(context.requests)
                ended = await self._trial.attempt("`send`", self._send(_NOTICE), Exception)
                require(
                    isinstance(ended, Exception) or len(context.requests) == before,
                    f"`send` must raise when the platform {trouble}, or the card counts as delivered",
                )
        finally:
            context.server = server


def _bad_gateway(request: httpx.Request) -> httpx.Response:
    return httpx.Response(502, text="<h1>Bad Gateway</h1>")


def _unreachable(request: httpx.Request) -> httpx.Response:
    raise httpx.ConnectError("connection refused", request=request)


def _requested(context: FakeContext) -> str:
    texts = [f"{' '.join(argv)} {stdin.decode(errors='replace')}" for argv, stdin in context.commands]
    for request in context.requests:
        text = request.content.decode(errors="replace")
        with suppress(ValueError):
            text = json.dumps(json.loads(text), ensure_ascii=False)
        texts += [unquote_plus(str(request.url)), text, *request.headers.values()]
    return "\n".join(texts)
