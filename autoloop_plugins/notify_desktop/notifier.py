"""Keeps questions on show until they are answered or dismissed, across restarts of daemon and desktop."""

from collections.abc import Callable
from contextlib import suppress
from hashlib import sha256
from itertools import chain, cycle, repeat
from typing import NamedTuple

import trio

from autoloop_core.api import AutoloopError, Click, Context, Delivery, Message, Notifier, Pace

from .screen import MORE, Screen, note_of, pages_of

# Each costs a task. Any further question is announced without buttons, and waits in the CLI.
MOST_KEPT = 20
_CURSOR = "questions"
_RETRY_SECONDS = (1, 2, 5, 15, 60)


class Keeper(NamedTuple):
    scope: trio.CancelScope
    gone: trio.Event


class Desktop(Notifier):
    has_buttons = True
    pace = Pace(10, 30)

    def __init__(self, screen: Screen) -> None:
        self._screen, self._turns = screen, trio.Semaphore(screen.most_questions)
        self._questions: dict[str, Message] = {}  # as stored; they outlast the tasks that keep them
        self._keepers: dict[str, Keeper] = {}
        self._nursery: trio.Nursery | None = None
        self._began = trio.Event()

    async def listen(self, context: Context) -> None:
        """Buttons die with the process that showed them, so what was on show is shown again."""
        self._questions = {
            name: Message(**fields | {"options": tuple(fields["options"])})
            for name, fields in (context.cursor(_CURSOR) or {}).items()
        }
        async with trio.open_nursery() as nursery:
            for name, message in list(self._questions.items()):
                await nursery.start(self._keep, name, message, context, True)
            self._nursery = nursery
            self._began.set()
            try:
                await trio.sleep_forever()
            finally:
                self._nursery, self._began = None, trio.Event()

    async def send(self, message: Message, delivery: Delivery, context: Context) -> str | None:
        if not message.ticket:
            await self._screen.tell(note_of(message), context)
            return None
        # A reminder has the ticket of its question, whose place it takes.
        name = sha256(message.ticket.encode()).hexdigest()[:16]
        await self._take_down(name, context)
        if crowded := len(self._keepers) >= self._screen.most_questions:
            await self._screen.tell(note_of(message), context)
        if len(self._keepers) < MOST_KEPT:
            nursery = await self._listening()
            await nursery.start(self._keep, name, message, context, crowded)
            await self._store(context)
        return name

    async def update(self, sent: str, message: Message, context: Context) -> None:
        await self._take_down(sent, context)

    async def probe(self, context: Context) -> str:
        return await self._screen.probe(context)

    async def _listening(self) -> trio.Nursery:
        while self._nursery is None:
            await self._began.wait()
        return self._nursery

    async def _take_down(self, name: str, context: Context) -> None:
        await self._listening()
        if keeper := self._keepers.get(name):
            keeper.scope.cancel()
            await keeper.gone.wait()
        await self._forget(name, context)

    async def _forget(self, name: str, context: Context) -> None:
        if self._questions.pop(name, None):
            await self._store(context)

    async def _store(self, context: Context) -> None:
        stored = {name: message._asdict() for name, message in self._questions.items()}
        await context.witness([], (_CURSOR, stored))

    async def _keep(
        self, name: str, message: Message, context: Context, told: bool, *, task_status: trio.TaskStatus[None]
    ) -> None:
        """Until the person has been `told`, `send` is waiting, and a failure is its failure."""
        started = False

        def shown() -> None:
            nonlocal started
            if not started:
                started, self._questions[name] = True, message
                task_status.started()

        keeper = self._keepers[name] = Keeper(trio.CancelScope(), trio.Event())
        if told:
            shown()
        try:
            with keeper.scope:
                for wait in chain(_RETRY_SECONDS, repeat(_RETRY_SECONDS[-1])):
                    try:
                        await self._ask(name, message, shown, context)
                        break
                    except AutoloopError:
                        if not started:
                            raise
                    await trio.sleep(wait)
            shown()
            await self._forget(name, context)
        finally:
            del self._keepers[name]
            keeper.gone.set()

    async def _ask(self, name: str, message: Message, shown: Callable[[], None], context: Context) -> None:
        async with self._turns:
            for page in cycle(pages_of(message, name, self._screen.most_buttons)):
                reply = await self._screen.ask(page, shown, context)
                if reply.button != MORE:
                    break
        option, text = int(reply.button) if reply.button else None, (reply.text or "").strip() or None
        if not (message.ticket and (option or text)):
            return
        clicked = await context.click(Click(message.ticket, option, text))
        if clicked.state != "taken" and clicked.note:
            with suppress(AutoloopError):
                told = Message(clicked.note, message.title, language=message.language)
                await self._screen.tell(note_of(told), context)
