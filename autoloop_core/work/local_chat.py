"""A chat that a command serves. It is a notifier like any other, for as long as that command runs."""

from collections.abc import Awaitable, Callable
from uuid import uuid4

import trio

from ..actions.chat import chatting, talking
from ..api import Context, Notifier
from ..host.context import PluginContext, Services
from ..model.chat import Delivery, Message, Pace, Said, parts_of
from ..model.config import Instance
from ..system.wake import daemon_is_running, wake
from .chat import attend
from .delivery import Courier

# The daemon has no way to wake a command.
_GLANCE_SECONDS = 0.2


class LocalChat(Notifier):
    converses = True
    pace = Pace(1000, 1)

    def __init__(self, services: Services, chat: str, show: Callable[[Message], Awaitable[None]]) -> None:
        self._services, self._chat, self._show = services, chat, show
        name, self._person = parts_of(chat)
        self._context = PluginContext(services, "notifier", Instance(name, name, {}))
        self._courier = Courier(services, self, self._context, chat.__eq__)
        self._delivering, self._replying = trio.Lock(), list[int]()

    async def send(self, message: Message, delivery: Delivery, context: Context) -> None:
        await self._show(message)

    async def follow(self) -> None:
        while True:
            await self._deliver()
            await trio.sleep(_GLANCE_SECONDS)

    async def open(self) -> None:
        await self._services.writer.do(chatting.show_questions, self._chat)
        await self._deliver()

    async def take(self, words: str) -> None:
        """Returns once the chat's own reply is shown. An agent's comes later."""
        # What is still in the inbox was cancelled, or cut off with its command.
        await self._services.writer.do(chatting.pass_over, self._chat)
        await self._context.hear(Said(self._person or "", words, uuid4().hex))
        self._replying += await attend(self._services, self._chat.__eq__)
        wake(self._services.home)
        await self._deliver()

    async def wait_for_replies(self) -> None:
        log = self._services.writer.log
        while daemon_is_running(self._services.home) and any(
            talking.will_reply(log, one) for one in self._replying
        ):
            await trio.sleep(_GLANCE_SECONDS / 4)
        self._replying.clear()
        await self._deliver()

    async def call_off(self) -> None:
        """End the runs that would reply."""
        writer, running = self._services.writer, daemon_is_running(self._services.home)
        for thread in self._replying:
            await writer.do(talking.call_off, thread, running)
        self._replying.clear()
        wake(self._services.home)

    async def finish(self) -> None:
        """A message that is shown and not yet recorded would be sent again."""
        async with self._delivering:
            pass

    async def _deliver(self) -> None:
        async with self._delivering:
            await self._courier.deliver()
