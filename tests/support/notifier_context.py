"""A notifier's context without the daemon. Programs and HTTP are the real ones; the log is a few lists."""

import json
from contextlib import asynccontextmanager
from types import SimpleNamespace

import trio

from autoloop_core.api import Clicked, Delivery, Message
from autoloop_core.host.context import PluginContext
from autoloop_core.host.secrets import Secrets
from autoloop_core.system.home import Home

DELIVERY = Delivery("key-1")
NOTICE = Message("All is well.", "nightly: done", card="c1")
SIX = ("One", "Two", "Three", "Four", "Five", "Six")
LATE = "The first answer stands."


def question(number=1, **fields):
    usual = Message(
        "CI is green.",
        f"Merge {number}?",
        ("Merge", "Wait"),
        f"autoloop answer c{number}",
        f"c{number}",
        f"ticket-{number}-Zq8xK2",
        typed=True,
    )
    return usual._replace(**fields)


class NotifierContext(PluginContext):
    def __init__(self, folder, **secrets):
        self._services = SimpleNamespace(home=Home.at(folder), secrets=Secrets(folder))
        self.secrets, self.cursors, self.clicks, self.answered = secrets, {}, [], set()
        self.reports = []

    async def secret(self, reference):
        return self.secrets[reference.removeprefix("env:")]

    async def witness(self, sightings, cursor=None):
        await trio.lowlevel.checkpoint()
        self.cursors[cursor[0]] = json.dumps(cursor[1])

    def cursor(self, name):
        return json.loads(self.cursors.get(name, "null"))

    async def report(self, part, error):
        self.reports.append(error)

    async def click(self, click):
        if not click.ticket.startswith("ticket-"):
            return Clicked("stranger")
        self.clicks.append(click)
        late = click.ticket in self.answered
        self.answered.add(click.ticket)
        return Clicked("late" if late else "taken", LATE if late else "Thanks.", Message("", "Merge?"))


async def until(condition, seconds=60):
    """The condition's first true value. It may block, so it runs in a thread."""
    with trio.fail_after(seconds):
        while not (value := await trio.to_thread.run_sync(condition)):
            await trio.sleep(0.05)
    return value


@asynccontextmanager
async def listening(notifier, context):
    async with trio.open_nursery() as nursery:
        nursery.start_soon(notifier.listen, context)
        yield notifier
        nursery.cancel_scope.cancel()
