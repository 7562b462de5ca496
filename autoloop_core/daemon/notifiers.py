"""The daemon's tasks for cards and chat."""

from collections.abc import Callable, Hashable
from functools import partial

import trio

from ..actions import delivering
from ..api import Notifier
from ..api.tasks import side_by_side
from ..host.context import PluginContext, Services
from ..model.chat import parts_of
from ..model.config import Instance
from ..model.errors import RateLimited, Unattended, Unavailable
from ..store import chats, holds, outbox
from ..system.locks import is_open
from ..work.delivery import Courier
from .persisting import persist

# These stay short, since some platforms lose what is said meanwhile.
_RECONNECT_SECONDS = (1, 2, 5, 15, 30)
_SETTLED_SECONDS = 60


async def send_cards(services: Services, instance: Instance) -> None:
    context = PluginContext(services, "notifier", instance)
    before = context.problem("cards")
    # It has had its card if it was due one, and this kind of error raises no other.
    standing = Unattended(before) if before else None
    courier = Courier(services, services.plugins.notifier(instance), context, _of(instance), standing)

    def pending() -> set[Hashable]:
        return {outbox.latest_queued(services.writer.log, chat) for chat in courier.chats()}

    await persist(services, context, "cards", pending, courier.deliver)


async def listen(services: Services, instance: Instance) -> None:
    """Sleep leaves a connection half open, so it is made anew on waking."""
    notifier, log = services.plugins.notifier(instance), services.writer.log

    async def end_on_waking(scope: trio.CancelScope) -> None:
        last = holds.noted_at(log, "clock_forward")
        async for _ in services.writer.bell.changes():
            if holds.noted_at(log, "clock_forward") != last:
                return scope.cancel()
        return None

    while True:
        async with trio.open_nursery() as nursery:
            nursery.start_soon(end_on_waking, nursery.cancel_scope)
            await _stay_connected(notifier, PluginContext(services, "notifier", instance))
            nursery.cancel_scope.cancel()
            return


async def _stay_connected(notifier: Notifier, context: PluginContext) -> None:
    """Connections drop all the time, so that alone gets no card. Other faults go to the supervisor."""
    failures = 0

    async def settle() -> None:
        nonlocal failures
        await trio.sleep(_SETTLED_SECONDS)
        failures = 0
        await context.report("connection", None)
        await trio.sleep_forever()

    while True:
        try:
            return await side_by_side(partial(notifier.listen, context), settle)
        except Unavailable as error:
            await context.report("connection", error)
            wait, failures = _RECONNECT_SECONDS[min(failures, len(_RECONNECT_SECONDS) - 1)], failures + 1
            await trio.sleep(error.seconds if isinstance(error, RateLimited) else wait)


async def converse(services: Services, instance: Instance) -> None:
    """Each person's chat goes at its own pace."""
    if not services.plugins.notifier(instance).converses:
        return
    from ..work.chat import attend

    busy = set[str]()

    async def serve(chat: str) -> None:
        await attend(services, chat.__eq__)
        busy.remove(chat)

    async with trio.open_nursery() as nursery:
        async for _ in services.writer.bell.changes():
            for _, chat in chats.unattended(services.writer.log):
                if chat not in busy and _of(instance)(chat):
                    busy.add(chat)
                    nursery.start_soon(serve, chat)


async def reroute(services: Services) -> None:
    async for _ in services.writer.bell.changes():
        for chat in delivering.strays(services.writer.log, partial(is_open, services.home)):
            await services.writer.insist(delivering.reroute, chat)


def _of(instance: Instance) -> Callable[[str], bool]:
    return lambda chat: parts_of(chat)[0] == instance.name
