"""Asks a source about the actors that it could not judge when their events came."""

from collections import defaultdict
from collections.abc import Hashable
from functools import partial

from ..actions import screening
from ..host.context import PluginContext, Services
from ..host.returns import in_time
from ..model.config import Instance
from ..model.errors import AutoloopError
from ..store.screening import unverified
from .persisting import persist


async def vet(services: Services, instance: Instance) -> None:
    def pending() -> set[Hashable]:
        return {found.event for found in unverified(services.writer.log, instance.name)}

    await persist(
        services,
        PluginContext(services, "source", instance),
        "trust",
        pending,
        partial(_ask, services, instance),
    )


async def _ask(services: Services, instance: Instance) -> None:
    """One actor's events on a subject go through together, and so into one run."""
    waiting, failures = defaultdict(list), []
    for found in unverified(services.writer.log, instance.name):
        waiting[found.actor, found.subject].append(found.event)
    for (actor, subject), numbers in waiting.items():
        source, context = services.plugins.source(instance), PluginContext(services, "source", instance)
        try:
            with in_time("to judge an actor"):
                trusted = await source.trusts(actor, subject, context)
        except AutoloopError as error:
            failures.append(error)
        else:
            await services.writer.insist(screening.judge, numbers, trusted is True)
    if failures:
        raise failures[0]
