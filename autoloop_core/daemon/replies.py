"""The outbox's side that faces sources: commits, pushes, drafts and comments."""

from collections.abc import Hashable
from functools import partial

import trio

from ..actions import sending
from ..host.context import PluginContext, Services
from ..host.plugins import describe
from ..model.config import Instance
from ..model.errors import BadInput, RateLimited, Unavailable
from ..model.outbox import Step
from ..store import outbox
from ..work.replies import send_reply
from .persisting import persist

SEND_SECONDS = {"commit": 600, "push": 1800, "draft": 300, "comment": 300}


async def send_replies(services: Services, instance: Instance) -> None:
    def pending() -> set[Hashable]:
        return {step.key for step, _, _ in outbox.waiting(services.writer.log, "source", instance.name)}

    context = PluginContext(services, "source", instance)
    await persist(services, context, "replies", pending, partial(_send_waiting, services, instance))


async def _send_waiting(services: Services, instance: Instance) -> None:
    """A step waits until it has arrived. A failure is raised once the other lanes have had their turn."""
    writer, failures = services.writer, dict[str, Exception]()
    for step, _, _ in outbox.waiting(writer.log, "source", instance.name):
        if step.lane in failures or not await writer.insist(sending.begin, step):
            continue
        try:
            with trio.fail_after(SEND_SECONDS[step.kind]):
                sent = await send_reply(services, instance, step)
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
    cause = services.secrets.mask(describe(error))
    if isinstance(error, BadInput) and step.run:
        await services.writer.insist(sending.give_up, step.run, cause)
        return False
    await services.writer.insist(sending.failed, step, cause)
    return True
