"""The person's end of a chat that a command serves: a terminal, and an editor on the official ACP library."""

import asyncio
import re
import subprocess
import threading
from contextlib import AsyncExitStack

from tests.support.home import AUTOLOOP, wait_for


class Route:
    """`received` grows as messages come. `expect` passes over what it has matched before."""

    def __init__(self):
        self.received, self._read = "", 0

    def text(self):
        return self.received

    def expect(self, pattern):
        try:
            found = wait_for(lambda: re.compile(pattern).search(self.text(), self._read), 60)
        except AssertionError:
            raise AssertionError(f"no {pattern!r} in {self.text()[self._read :]!r}") from None
        self._read = found.end()
        return found


class Terminal(Route):
    def __init__(self, home):
        super().__init__()
        pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "stderr": subprocess.STDOUT}
        self.process = subprocess.Popen([*AUTOLOOP, "chat"], env=home.env, encoding="utf-8", **pipes)
        self._reader = threading.Thread(target=self._collect)
        self._reader.start()

    def _collect(self):
        for line in self.process.stdout:
            self.received += line

    def say(self, words):
        print(words, file=self.process.stdin, flush=True)

    def close(self):
        self.process.stdin.close()
        self.process.wait(60)
        self._reader.join()
        self.process.stdout.close()
        assert "Traceback" not in self.received


class Editor(Route):
    def __init__(self, home, session=None):
        super().__init__()
        self.commands, self.session = [], session
        self._loop, self._stack = asyncio.new_event_loop(), AsyncExitStack()
        self._thread = threading.Thread(target=self._loop.run_forever)
        self._thread.start()
        try:
            self.call(self._connect(home)).result(60)
        except BaseException:
            self.close()
            raise

    def call(self, work):
        return asyncio.run_coroutine_threadsafe(work, self._loop)

    async def _connect(self, home):
        import acp

        spawning = acp.spawn_agent_process(self, *AUTOLOOP, "acp", env=home.env)
        self.agent, _ = await self._stack.enter_async_context(spawning)
        assert (
            await self.agent.initialize(protocol_version=acp.PROTOCOL_VERSION)
        ).agent_capabilities.load_session
        if self.session:
            await self.agent.load_session(cwd=str(home.root), session_id=self.session, mcp_servers=[])
        else:
            self.session = (await self.agent.new_session(cwd=str(home.root), mcp_servers=[])).session_id

    async def session_update(self, session_id, update, **_):
        if update.session_update == "agent_message_chunk":
            self.received += update.content.text
        else:
            self.commands += [command.name for command in update.available_commands]

    def prompt(self, words):
        from acp.schema import TextContentBlock

        content = [TextContentBlock(type="text", text=words)]
        return self.call(self.agent.prompt(session_id=self.session, prompt=content))

    def say(self, words):
        assert self.prompt(words).result(60).stop_reason == "end_turn"

    def close(self):
        self.call(self._stack.aclose()).result(60)
        self._loop.call_soon_threadsafe(self._loop.stop)
        self._thread.join()
        self._loop.close()
