"""The daemon's tasks for cards and chat."""

from collections.abc import Callable, Hashable
from functools import partial

import trio

from ..actions import delivering
from ..host.context import PluginContext, Services
from ..model.chat import parts_of
from ..model.config import Instance
from ..store import holds, outbox
from ..system.presence import is_open
from ..work.chat import attend
from ..work.delivery import Courier
from .persisting import persist


async def send_cards(services: Services, instance: Instance) -> None:
    context = PluginContext(services, "notifier", instance)
    courier = Courier(services, services.plugins.notifier(instance), context, _of(instance))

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
            await notifier.listen(PluginContext(services, "notifier", instance))
            nursery.cancel_scope.cancel()
            return


async def converse(services: Services, instance: Instance) -> None:
    if services.plugins.notifier(instance).converses:
        async for _ in services.writer.bell.changes():
            await attend(services, _of(instance))


async def reroute(services: Services) -> None:
    async for _ in services.writer.bell.changes():
        for chat in delivering.strays(services.writer.log, partial(is_open, services.home)):
            await services.writer.insist(delivering.reroute, chat)


def _of(instance: Instance) -> Callable[[str], bool]:
    return lambda chat: parts_of(chat)[0] == instance.name
