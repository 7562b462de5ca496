"""The one outbox: cards to their notifiers, and replies to their sources."""

from collections.abc import Awaitable, Callable, Hashable
from functools import partial

import trio

from ..actions import sending
from ..api import Notifier
from ..host.context import PluginContext, Services
from ..host.plugins import describe
from ..model.config import Instance
from ..model.errors import BadInput, RateLimited, Unavailable
from ..model.outbox import Sent, Step, Via
from ..store import outbox
from ..work.replies import send_reply
from .persisting import persist

SEND_SECONDS = {"card": 30, "commit": 600, "push": 1800, "draft": 300, "comment": 300}
Send = Callable[[Step], Awaitable[Sent]]


async def send_cards(services: Services, instance: Instance) -> None:
    notifier: Notifier = services.plugins.create("notifier", instance)
    context = PluginContext(services, "notifier", instance)

    async def send(step: Step) -> Sent:
        await notifier.send(sending.card_of(services.writer.log, step), step.key, context)
        return Sent()

    # The person is not being reached, so the first failure goes to the supervisor, which shows it.
    while True:
        changed = services.writer.bell.next
        await _send_waiting(services, "notifier", instance.name, send)
        await changed.wait()


async def send_replies(services: Services, instance: Instance) -> None:
    def pending() -> set[Hashable]:
        return {step.key for step, _, _ in outbox.waiting(services.writer.log, "source", instance.name)}

    send = partial(send_reply, services, instance)
    await persist(
        services,
        instance,
        "replies",
        pending,
        partial(_send_waiting, services, "source", instance.name, send),
    )


async def _send_waiting(services: Services, via: Via, to: str, send: Send) -> None:
    """A step waits until it has arrived. A failure is raised once the other lanes have had their turn."""
    writer, failures = services.writer, dict[str, Exception]()
    for step, _, _ in outbox.waiting(writer.log, via, to):
        if step.lane in failures or not await writer.insist(sending.begin, step):
            continue
        try:
            with trio.fail_after(SEND_SECONDS[step.kind]):
                sent = await send(step)
        except trio.TooSlowError:
            slow = Unavailable(f"it took over {SEND_SECONDS[step.kind]} s to send a {step.kind}")
            await _stays(services, step, slow)
            raise slow from None
        except Exception as error:
            if await _stays(services, step, error):
                failures[step.lane] = error
            if isinstance(error, RateLimited):
                raise
        else:
            await writer.insist(sending.done, step, sent)
    for failure in failures.values():
        raise failure


async def _stays(services: Services, step: Step, error: Exception) -> bool:
    """Record a failure. A card is never given up, since only another card could say so."""
    cause = services.secrets.mask(describe(error))
    if isinstance(error, BadInput) and step.run:
        await services.writer.insist(sending.give_up, step.run, cause)
        return False
    await services.writer.insist(sending.failed, step, cause)
    return True
