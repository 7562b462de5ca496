"""The chat as an agent of the Agent Client Protocol: JSON-RPC on stdio, one message to a line."""

import json
import re
from contextlib import ExitStack
from functools import partial
from typing import Any
from uuid import uuid4

import trio

from ..host.context import Services
from ..model.chat import EDITOR, Message, chat_of
from ..model.errors import AutoloopError, BadInput
from ..model.version import __version__
from ..system.locks import present, sweep_chats
from ..text.fitting import plain
from ..work.local_chat import LocalChat
from .stdin import read_line

_PARSE_ERROR, _INVALID_REQUEST, _NO_METHOD = -32700, -32600, -32601
_INVALID_PARAMS, _INTERNAL = -32602, -32603
_INTRODUCTION = {
    "protocolVersion": 1,
    "agentCapabilities": {"loadSession": True},
    "agentInfo": {"name": "autoloop", "version": __version__},
    "authMethods": [],
}
_COMMANDS = [
    {"name": "loop", "description": "Make a recurring job", "input": {"hint": "what to do, and when"}},
    {"name": "loops", "description": "List the loops"},
    {"name": "cards", "description": "Show the open questions"},
    {"name": "help", "description": "Show what this chat understands"},
]
Json = dict[str, Any]


async def serve(services: Services) -> None:
    sweep_chats(services.home)
    with ExitStack() as locks:
        async with trio.open_nursery() as tasks:
            server = _Server(services, tasks, locks)
            while line := await read_line():
                if line.strip():
                    server.receive(line)
            await server.finish()
            tasks.cancel_scope.cancel()


class _Server:
    """A session is a chat. The editor's folder and MCP servers are ignored: only the config chooses."""

    def __init__(self, services: Services, tasks: trio.Nursery, locks: ExitStack) -> None:
        self._services, self._tasks, self._locks = services, tasks, locks
        self._chats: dict[str, LocalChat] = {}
        self._turns: dict[str, trio.CancelScope] = {}

    def receive(self, line: bytes) -> None:
        try:
            request = json.loads(line)
        except (ValueError, RecursionError):
            return _fail(None, _PARSE_ERROR, "that is not JSON")
        if not isinstance(request, dict) or not isinstance(params := request.get("params", {}), dict):
            return _fail(None, _INVALID_REQUEST, "a request is an object, and so are its params")
        if "id" in request and "method" in request:
            self._tasks.start_soon(self._respond, request["id"], request["method"], params)
        elif request.get("method") == "session/cancel" and (
            turn := self._turns.get(str(params.get("sessionId")))
        ):
            turn.cancel()
        return None

    async def finish(self) -> None:
        """Requests that came just before the end of the input still get their replies."""
        await trio.lowlevel.checkpoint()
        with trio.move_on_after(1):
            while self._turns:
                await trio.sleep(0.05)
        for chat in list(self._chats.values()):
            await chat.finish()

    async def _respond(self, number: Any, method: Any, params: Json) -> None:
        try:
            if method == "initialize":
                _send({"id": number, "result": _INTRODUCTION})
            elif method in ("session/new", "session/load"):
                await self._open(number, str(params.get("sessionId", "")) if "load" in method else None)
            elif method == "session/prompt":
                _send({"id": number, "result": await self._prompt(params)})
            else:
                _fail(number, _NO_METHOD, "there is no such method")
        except AutoloopError as error:
            _fail(number, _INVALID_PARAMS if isinstance(error, BadInput) else _INTERNAL, str(error))

    async def _open(self, number: Any, known: str | None) -> None:
        session = uuid4().hex if known is None else known
        if not re.fullmatch("[0-9a-f]{32}", session):
            raise BadInput("that is no session of autoloop's")
        is_new, name = session not in self._chats, chat_of(EDITOR, session)
        if is_new and not self._locks.enter_context(present(self._services.home, name)):
            raise BadInput("that session is open in another editor")
        chat = self._chats.setdefault(session, LocalChat(self._services, name, partial(_show, session)))
        # An editor takes updates only for a session whose id it has been given.
        _send({"id": number, "result": {} if known else {"sessionId": session}})
        _update(session, "available_commands_update", availableCommands=_COMMANDS)
        if is_new:
            self._tasks.start_soon(chat.open)
            self._tasks.start_soon(chat.follow)

    async def _prompt(self, params: Json) -> Json:
        session, blocks = str(params.get("sessionId")), params.get("prompt")
        if session not in self._chats or not isinstance(blocks, list):
            raise BadInput("a prompt needs an open session, and a list of content")
        if session in self._turns:
            raise BadInput("the last prompt is still being answered; cancel it, or wait")
        parts = (block.get("text") or block.get("uri") for block in blocks if isinstance(block, dict))
        chat, turn = self._chats[session], self._turns.setdefault(session, trio.CancelScope())
        try:
            with turn:
                await chat.take("".join(part for part in parts if isinstance(part, str)))
                await chat.wait_for_replies()
            if turn.cancel_called:
                await chat.call_off()
        finally:
            del self._turns[session]
        return {"stopReason": "cancelled" if turn.cancel_called else "end_turn"}


async def _show(session: str, message: Message) -> None:
    """Editors render Markdown, in which an image is fetched unasked, so all its punctuation is escaped."""
    text = re.sub(r"[\\`*_\[\]<>#|~&!]|^[-+=]", r"\\\g<0>", plain(message), flags=re.MULTILINE)
    content = {"type": "text", "text": re.sub("(?<=.)\n(?=.)", "  \n", text) + "\n\n"}
    _update(session, "agent_message_chunk", content=content)


def _update(session: str, kind: str, **fields: Any) -> None:
    _send(
        {
            "method": "session/update",
            "params": {"sessionId": session, "update": {"sessionUpdate": kind, **fields}},
        }
    )


def _fail(number: Any, code: int, message: str) -> None:
    _send({"id": number, "error": {"code": code, "message": message}})


def _send(message: Json) -> None:
    print(json.dumps({"jsonrpc": "2.0", **message}), flush=True)
