"""Hands stored cards to one notifier."""

import trio

from ..actions import health
from ..api import Notifier
from ..host.context import PluginContext, Services
from ..model.config import Instance
from ..model.errors import Unavailable

SEND_SECONDS = 30


async def deliver(services: Services, instance: Instance) -> None:
    """A card waits until it has arrived. A failure is raised once the others have had their turn."""
    notifier: Notifier = services.plugins.create("notifier", instance)
    writer, context = services.writer, PluginContext(services, instance.name)
    while True:
        changed = writer.bell.next
        failure: Exception | None = None
        for card, key, view in health.to_deliver(writer.log, instance.name):
            try:
                with trio.fail_after(SEND_SECONDS):
                    await notifier.send(view, key, context)
            except trio.TooSlowError:
                raise Unavailable(f"it took over {SEND_SECONDS} s to send a card") from None
            except Exception as error:
                failure = error
            else:
                await writer.insist(health.delivered, card, instance.name)
        if failure:
            raise failure
        await changed.wait()
