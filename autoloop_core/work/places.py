"""What a run gets from the place that it is about: its discussion, and its code."""

from pathlib import Path
from typing import Any

from ..api import Agent, Source
from ..host.context import PluginContext, Services
from ..model.errors import BadInput
from ..model.run import Run
from ..store import configs, events
from .worktree.opening import open_worktree
from .worktree.tree import Worktree

_LATEST_EVENTS = 20


def _source(services: Services, run: Run) -> tuple[Source, PluginContext] | None:
    place, sources = run.spec.place, configs.current(services.writer.log).sources
    for instance in sources:
        if place and instance.name == place.source:
            return services.plugins.source(instance), PluginContext(services, "source", instance)
    return None


async def context_of(services: Services, run: Run) -> dict[str, Any]:
    """By subject: the thread's own, and that of its draft where the latest event came from there."""
    spec, log, found = run.spec, services.writer.log, _source(services, run)
    if not (found and spec.place) or spec.purpose == "repair":
        return {}
    (source, context), briefs = found, {}
    latest = [events.envelope(log, number) for number in spec.events[-_LATEST_EVENTS:]]
    for subject in dict.fromkeys((spec.subject, spec.place.subject)):
        own = [one for one in latest if (one.source, one.subject) == (spec.place.source, subject)]
        try:
            brief = await source.brief(subject, [events.whole(log, one) for one in own], context)
        except BadInput as error:
            brief = {"error": services.secrets.mask(str(error))}
        if brief is not None:
            briefs[subject] = brief
    return briefs


async def worktree_of(services: Services, run: Run, agent: Agent, env: dict[str, str]) -> Worktree | None:
    rule = run.spec.rule
    if rule.worktree is None:
        return None
    folder = Path(rule.folder)
    # Work that is under way goes on in the code that it began in.
    if run.spec.purpose not in ("event", "again", "retry") and (tree := Worktree.ready_at(folder)):
        await tree.show()
        return tree
    found = _source(services, run)
    checkout = await found[0].checkout(run.spec.subject, found[1]) if found else None
    return await open_worktree(rule, checkout, agent.steering_files, env, services.secrets.mask)
