"""The freedesktop notification server, on the session bus.

Each notification has a connection of its own, and heeds only the server that showed it. A restarted server
counts ids from the start again, but under a new name on the bus, so its buttons cannot reach an older card.
"""

import os
from collections import deque
from collections.abc import AsyncIterator, Callable
from contextlib import asynccontextmanager, suppress
from html import escape
from typing import Any
from urllib.parse import quote

import trio
from jeepney import DBusAddress, HeaderFields, MatchRule, MessageType, message_bus, new_method_call
from jeepney.io.trio import open_dbus_connection

from autoloop_core.api import Context, Unattended, Unavailable

from .screen import NO_DESKTOP, Note, Reply, Screen

_NAME, _PATH, _BUS = "org.freedesktop.Notifications", "/org/freedesktop/Notifications", "org.freedesktop.DBus"
_REPLY_SECONDS, _CLOSE_SECONDS = 10, 2
_UNTIL_CLOSED, _AS_USUAL = 0, -1
_TYPED = "inline-reply"


class Notifications(Screen):
    most_buttons = 3  # all that GNOME shows
    most_questions = 5

    async def tell(self, note: Note, context: Context) -> None:
        async with _server() as server:
            await server.show(note)

    async def ask(self, note: Note, shown: Callable[[], None], context: Context) -> Reply:
        async with _server() as server:
            number = await server.show(note)
            try:
                shown()
                return await server.reply_to(number, note)
            finally:
                with trio.move_on_after(_CLOSE_SECONDS, shield=True), suppress(Unavailable):
                    await server.call("CloseNotification", "u", number)

    async def probe(self, context: Context) -> str:
        async with _server() as server:
            return f"a notification server answers, {'with' if server.has_buttons else 'without'} buttons"


@asynccontextmanager
async def _server() -> AsyncIterator["_Server"]:
    # A service that started before the login was given no address, but the bus has a fixed place.
    runtime = os.environ.get("XDG_RUNTIME_DIR")
    address = os.environ.get("DBUS_SESSION_BUS_ADDRESS") or (runtime and f"unix:path={quote(runtime)}/bus")
    if not address:
        raise Unattended(NO_DESKTOP)
    try:
        with trio.fail_after(_REPLY_SECONDS):
            connection = await open_dbus_connection(address)
    except Exception:
        raise Unattended(NO_DESKTOP) from None
    async with connection:
        server = _Server(connection)
        await server.find()
        yield server


class _Server:
    def __init__(self, connection: Any) -> None:
        self._connection, self._owner = connection, _NAME
        self._abilities: list[str] = []
        self._signals: deque[Any] = deque()

    @property
    def has_buttons(self) -> bool:
        return "actions" in self._abilities

    async def find(self) -> None:
        leaving = MatchRule(type="signal", sender=_BUS, member="NameOwnerChanged")
        leaving.add_arg_condition(0, _NAME)
        try:
            await self._exchange(message_bus.AddMatch(leaving))
            reply = await self._exchange(new_method_call(DBusAddress(_PATH, _NAME, _NAME), "GetCapabilities"))
        except Unavailable:
            raise Unattended(NO_DESKTOP) from None
        self._owner, self._abilities = reply.header.fields[HeaderFields.sender], reply.body[0]
        await self._exchange(message_bus.AddMatch(MatchRule(type="signal", sender=self._owner, path=_PATH)))

    async def show(self, note: Note) -> int:
        buttons = dict(note.buttons) if self.has_buttons else {}
        if note.typed and _TYPED in self._abilities:
            buttons[_TYPED] = "✎"
        actions = [part for button in buttons.items() for part in button]
        body = escape(note.body, quote=False) if "body-markup" in self._abilities else note.body
        # With the tag, it replaces the dead copy that a killed daemon left.
        hints = {"x-canonical-private-synchronous": ("s", note.name)} if note.name else {}
        icon, stays = ("dialog-question", _UNTIL_CLOSED) if note.name else ("dialog-information", _AS_USUAL)
        fields = ("autoloop", 0, icon, note.title, body, actions, hints, stays)
        return int((await self.call("Notify", "susssasa{sv}i", *fields)).body[0])

    async def reply_to(self, number: int, note: Note) -> Reply:
        while True:
            signal = self._signals.popleft() if self._signals else await self._receive()
            sender, member = (
                signal.header.fields.get(key) for key in (HeaderFields.sender, HeaderFields.member)
            )
            if sender == _BUS and member == "NameOwnerChanged" and signal.body[1] == self._owner:
                raise Unattended(NO_DESKTOP)
            if sender != self._owner or len(signal.body) != 2 or signal.body[0] != number:
                continue
            if member == "ActionInvoked" and signal.body[1] in note.buttons:
                return Reply(button=signal.body[1])
            if member == "NotificationReplied":
                return Reply(text=signal.body[1])
            if member == "NotificationClosed":
                return Reply()

    async def call(self, method: str, signature: str, *fields: Any) -> Any:
        server = DBusAddress(_PATH, self._owner, _NAME)
        return await self._exchange(new_method_call(server, method, signature, fields))

    async def _exchange(self, request: Any) -> Any:
        serial = next(self._connection.outgoing_serial)
        with trio.move_on_after(_REPLY_SECONDS), suppress(trio.BrokenResourceError):
            await self._connection.send(request, serial=serial)
            while (reply := await self._receive()).header.fields.get(HeaderFields.reply_serial) != serial:
                self._signals.append(reply)
            if reply.header.message_type is MessageType.error:
                raise Unavailable(f"the desktop refused it ({reply.header.fields[HeaderFields.error_name]})")
            return reply
        raise Unavailable("the desktop's notification server does not answer")

    async def _receive(self) -> Any:
        try:
            return await self._connection.receive()
        except (trio.EndOfChannel, trio.BrokenResourceError):
            raise Unattended(NO_DESKTOP) from None
