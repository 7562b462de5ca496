"""The chat on stdin and stdout."""

import sys
from itertools import count

import trio

from ..host.context import Services
from ..model.chat import TERMINAL, Message, chat_of
from ..store import configs
from ..system.locks import present
from ..text.chat import line
from ..text.fitting import plain
from ..work.local_chat import LocalChat
from .output import say
from .stdin import read_line


async def serve(services: Services) -> None:
    """A second terminal is a chat of its own, and one that opens later takes the first free place."""
    for place in count(1):
        chat = chat_of(TERMINAL, str(place))
        with present(services.home, chat) as free:
            if free:
                return await _Terminal(services, chat).run()
    return None


class _Terminal:
    def __init__(self, services: Services, chat: str) -> None:
        self._services, self._chat = services, LocalChat(services, chat, self._show)
        self._interactive, self._prompting = sys.stdin.isatty() and sys.stdout.isatty(), False

    async def run(self) -> None:
        if self._interactive:
            say(line(configs.current(self._services.writer.log).language, "help") + "\n")
        await self._chat.open()
        async with trio.open_nursery() as nursery:
            nursery.start_soon(self._chat.follow)
            while typed := await self._read():
                if typed.strip():
                    await self._chat.take(typed.decode("utf-8-sig", "replace"))
                # A script's next line may depend on the reply, and a person can go on typing.
                if not self._interactive:
                    await self._chat.wait_for_replies()
            await self._chat.finish()
            nursery.cancel_scope.cancel()

    async def _read(self) -> bytes:
        self._prompt(self._interactive)
        typed = await read_line()
        self._prompting = False
        return typed

    def _prompt(self, wanted: bool) -> None:
        self._prompting = wanted
        if wanted:
            print("> ", end="", flush=True)

    async def _show(self, message: Message) -> None:
        if self._prompting:
            say()
        if message.title:
            say(message.title, "yellow" if message.ticket else None, bold=True)
        say(plain(message._replace(title="")) + "\n")
        self._prompt(self._prompting)
