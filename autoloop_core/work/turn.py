"""The `Turn` that an agent plugin is handed."""

from collections.abc import AsyncIterator, Awaitable, Callable, Mapping, Sequence
from contextlib import asynccontextmanager, closing, suppress
from functools import partial
from pathlib import Path

import trio

from ..actions import finishing
from ..api import Dialogue, Exit
from ..api.agent_kit import real
from ..host import environment
from ..host.context import Services
from ..host.process import Input, run_guarded
from ..host.secrets import keys_in
from ..model.errors import Unavailable
from ..model.ids import run_id
from ..model.run import Run
from ..system.guard import COULD_NOT_START
from ..system.strays import end_strays
from ..text.terminal import one_line
from .capture import Capture

_LONGEST_HANDLE = 500
_UNREAD_LINES = 16


class _Dialogue:
    _stdin: trio.abc.SendStream
    _exit: Exit

    def __init__(self) -> None:
        self._connected = trio.Event()
        # Bounded, so a program that prints faster than it is read waits and fills no memory.
        self._heard, self._lines = trio.open_memory_channel[str](_UNREAD_LINES)

    def connect(self, stdin: trio.abc.SendStream) -> None:
        self._stdin = stdin
        self._connected.set()

    async def hear(self, line: str) -> bool:
        await self._heard.send(line)
        return False

    def end(self, ended: Exit) -> None:
        self._exit = ended
        self._heard.close()

    async def send(self, line: str) -> None:
        await self._connected.wait()
        with suppress(trio.BrokenResourceError, trio.ClosedResourceError):
            await self._stdin.send_all(f"{line}\n".encode())

    async def receive(self) -> str | Exit:
        try:
            return await self._lines.receive()
        except trio.EndOfChannel:
            return self._exit


class RunTurn:
    def __init__(self, services: Services, run: Run, prompt: str, env: Mapping[str, str]) -> None:
        home, rule, conversation = services.home, run.spec.rule, run.spec.conversation
        self._services, self._run, self._input = services, run.id, home.input_file(run.id)
        self.prompt, self.folder, self.access, self.model = prompt, real(rule.folder), rule.access, rule.model
        self.tools = rule.role != "planning"
        self.usd = rule.limits.usd_per_run
        self.conversation, self.handle, self.memo = conversation.id, conversation.handle, conversation.memo
        self.run_folder = home.run_folder(run.id)
        self.hidden = tuple(dict.fromkeys(map(real, (Path.home(), home.data, home.config.parent))))
        self.variables: Mapping[str, str] = {
            **env,
            **home.variables,
            "AUTOLOOP_RUN": run_id(run.id),
            "AUTOLOOP_CONVERSATION": conversation.id,
            "AUTOLOOP_INPUT": str(self._input),
        }

    def inherited(self, *patterns: str) -> dict[str, str]:
        session = environment.SESSION if self.access.permissions == "full" else ()
        found = environment.inherited((*patterns, *session))
        return found | {name: value for name, value in self.variables.items() if name in found}

    def conceal(self, *files: Path) -> None:
        self._services.secrets.remember(key for file in files for key in keys_in(file))

    async def opened(self, handle: str) -> None:
        if not (isinstance(handle, str) and handle.isprintable() and 0 < len(handle) <= _LONGEST_HANDLE):
            raise ValueError("the conversation's id must be one short line of text")
        if handle != self.handle:
            await self._services.writer.insist(finishing.open_conversation, self._run, handle)

    async def execute(
        self,
        argv: Sequence[str],
        env: Mapping[str, str],
        on_line: Callable[[str], Awaitable[bool]] | None = None,
        on_error_line: Callable[[str], Awaitable[bool]] | None = None,
    ) -> Exit:
        return await self._execute(argv, env, self.prompt.encode(), on_line, on_error_line)

    @asynccontextmanager
    async def converse(self, argv: Sequence[str], env: Mapping[str, str]) -> AsyncIterator[Dialogue]:
        dialogue, lifetime = _Dialogue(), trio.CancelScope(shield=True)

        async def run() -> None:
            with lifetime:
                dialogue.end(await self._execute(argv, env, dialogue.connect, dialogue.hear))

        async with trio.open_nursery() as nursery:
            nursery.start_soon(run)
            try:
                yield dialogue
            finally:
                lifetime.cancel()

    async def _execute(
        self,
        argv: Sequence[str],
        env: Mapping[str, str],
        stdin: Input,
        on_line: Callable[[str], Awaitable[bool]] | None,
        on_error_line: Callable[[str], Awaitable[bool]] | None = None,
    ) -> Exit:
        out, err = Capture(self.run_folder / "stdout.log"), Capture(self.run_folder / "stderr.log")
        full_env, code = {**self.variables, **env, "PWD": str(self.folder)}, None
        self._services.secrets.remember(env[name] for name in filter(environment.looks_secret, env))
        with closing(out), closing(err), trio.CancelScope() as scope:
            sinks = (partial(self._take, out, on_line, scope), partial(self._take, err, on_error_line, scope))
            escape = partial(end_strays, [self._input])
            code = await run_guarded(argv, self.folder, full_env, stdin, sinks, escape)
        if code == COULD_NOT_START and not out.tail():
            cause = one_line(err.tail(), 300) or f"{argv[0]} exited with code {code}"
            raise Unavailable(f"{cause}; install it, or put it on the daemon's PATH")
        return Exit(code, out.tail(), err.tail())

    async def _take(
        self,
        capture: Capture,
        on_line: Callable[[str], Awaitable[bool]] | None,
        scope: trio.CancelScope,
        lines: bytes,
    ) -> None:
        text = self._services.secrets.mask(lines.decode(errors="replace"))
        capture.add(text.encode())
        for line in filter(None, text.split("\n")) if on_line else ():
            if on_line and await on_line(line):
                scope.cancel()
                return
