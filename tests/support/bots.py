"""A chat notifier on a fake platform, with no daemon: the core is a stub, and trio runs in a thread."""

import importlib
import os
import queue
import subprocess
import sys
import threading
from contextlib import contextmanager
from itertools import count

import trio

from autoloop_core.api import Clicked, Delivery, Message
from autoloop_core.host import http, websocket

from .fake_dingtalk import FakeDingTalk
from .fake_feishu import FakeFeishu
from .fake_platform import APP_ID, APP_SECRET, PATIENCE_SECONDS
from .fake_wecom import FakeWeCom

FAKES = [FakeFeishu, FakeDingTalk, FakeWeCom]
QUESTION = Message(
    "CI is green.", "Merge now?", ("Merge", "Wait"), "Or send: c12 1", "c12", "c12-ticket", typed=True
)
ANSWERED = QUESTION._replace(options=(), footer="Answered: Wait", ticket=None, typed=False)


class StubContext:
    """`outcome` is what a click gets, and `storing` is called before anything counts as stored."""

    def __init__(self, env):
        self.env, self.inputs, self.reports = env, queue.Queue(), {}
        self.outcome, self.storing = Clicked("taken", "Taken.", ANSWERED), lambda: None

    http, websocket = staticmethod(http.client), staticmethod(websocket.connect)

    async def secret(self, reference):
        return self.env[reference.removeprefix("env:")]

    async def report(self, part, error):
        self.reports[part] = error

    async def hear(self, said):
        self.storing()
        self.inputs.put(said)

    async def click(self, click):
        await self.hear(click)
        return self.outcome


class Rig:
    def __init__(self, fake, robot=False):
        keys, env = fake.settings(robot)
        descriptor = importlib.import_module(f"autoloop_plugins.notify_{fake.use}").autoloop_notifiers()[0]
        self.notifier = descriptor.create(descriptor.settings(**keys))
        self.fake, self.context, self._keys, self._ends = fake, StubContext(env), count(), queue.Queue()
        self._ready = threading.Event()
        self._thread = threading.Thread(target=trio.run, args=[self._run])

    def __enter__(self):
        self._thread.start()
        self._ready.wait()
        return self

    def __exit__(self, *_):
        self._token.run_sync_soon(self._nursery.cancel_scope.cancel)
        self._thread.join()

    async def _run(self):
        async with trio.open_nursery() as self._nursery:
            self._token = trio.lowlevel.current_trio_token()
            self._ready.set()
            await trio.sleep_forever()

    def listen(self):
        async def listen():
            try:
                await self.notifier.listen(self.context)
            except Exception as error:
                self._ends.put(error)

        self._token.run_sync_soon(self._nursery.start_soon, listen)
        return self

    def failure(self):
        """Wait for what `listen` raises."""
        return self._ends.get(timeout=PATIENCE_SECONDS)

    def input(self):
        """Wait for the next message or click that reaches the core."""
        return self.context.inputs.get(timeout=PATIENCE_SECONDS)

    def send(self, message, person="alice", key=None):
        delivery = Delivery(key or f"key-{next(self._keys)}", person if self.notifier.converses else None)
        return trio.from_thread.run(
            self.notifier.send, message, delivery, self.context, trio_token=self._token
        )

    def update(self, sent, message):
        trio.from_thread.run(self.notifier.update, sent, message, self.context, trio_token=self._token)


@contextmanager
def greeted(fake):
    """A connected app to which alice has written."""
    with Rig(fake) as rig:
        earlier = fake.connections
        rig.listen()
        fake.connected(earlier + 1)
        fake.say("alice", "hello")
        rig.input()
        yield rig


_LOOPBACK_ONLY = """
import runpy, sys

def guard(event, arguments):
    if event in ("socket.connect", "socket.getaddrinfo"):
        host = arguments[1][0] if event == "socket.connect" else arguments[0]
        assert host == "127.0.0.1", host

sys.addaudithook(guard)
runpy.run_path(sys.argv.pop(1), run_name="__main__")
"""


@contextmanager
def vendor_sdk(script, url):
    """A bot on the vendor's own SDK, in a child process with no variables that reaches loopback only."""
    argv = [sys.executable, "-P", "-c", _LOOPBACK_ONLY, str(script), url, APP_ID, APP_SECRET]
    with subprocess.Popen(
        argv, env={"PYTHONUTF8": "1", "SYSTEMROOT": os.environ.get("SYSTEMROOT", "")}
    ) as child:
        try:
            yield
        finally:
            child.kill()
