"""Messages for a notifier, and a context for it without the daemon."""

from contextlib import asynccontextmanager

import trio

from autoloop_core.api import Clicked, Delivery, Message
from autoloop_core.testing import FakeContext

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


class NotifierContext(FakeContext):
    """It knows the tickets of `question`, and takes one answer to each."""

    def __init__(self, secrets=None):
        super().__init__(secrets)
        self.answered = set()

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
