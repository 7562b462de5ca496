"""What a run gets from the place that it is about: its discussion, and its code."""

from collections.abc import Sequence
from pathlib import Path
from typing import Any, NamedTuple

from ..api import Checkout, Source, Unauthorized
from ..host.context import PluginContext, Services
from ..host.returns import checked_checkout, in_time
from ..model.errors import AutoloopError, BadInput, Unavailable
from ..model.run import Run
from ..store import configs, events
from .worktree.opening import open_worktree
from .worktree.tree import Worktree

_LATEST_EVENTS = 20


class SourceAway(AutoloopError):
    """The run's source cannot be asked for now, so the run waits for it."""


class Furnished(NamedTuple):
    input: dict[str, Any]
    readable: tuple[str, ...]


async def furnish(services: Services, run: Run, steering: Sequence[str], env: dict[str, str]) -> Furnished:
    place, sources = run.spec.place, configs.current(services.writer.log).sources
    instance = next((one for one in sources if place and one.name == place.source), None)
    if instance is None:
        return _furnished({}, await _worktree(services, run, None, steering, env))
    context, subject = PluginContext(services, "source", instance), run.spec.subject
    try:
        source = services.plugins.source(instance)
        with in_time("to give a run's context"):
            briefs = await _briefs(services, run, source, context)
            checkout = (
                checked_checkout(await source.checkout(subject, context)) if _needs_fetch(run) else None
            )
        tree = await _worktree(services, run, checkout, steering, env)
    except (Unavailable, Unauthorized) as error:
        await context.report("runs", error)
        raise SourceAway(str(error)) from None
    await context.report("runs", None)
    return _furnished(briefs, tree)


def _furnished(briefs: dict[str, Any], tree: Worktree | None) -> Furnished:
    given: dict[str, Any] = {"context": briefs} if briefs else {}
    if tree is None:
        return Furnished(given, ())
    state = {key: getattr(tree.state, key) for key in ("branch", "base", "tip", "behind")}
    return Furnished(given | {"worktree": state}, (str(tree.objects),))


async def _briefs(services: Services, run: Run, source: Source, context: PluginContext) -> dict[str, Any]:
    """By subject: the thread's own, and that of its draft where the latest event came from there."""
    spec, log, briefs = run.spec, services.writer.log, {}
    if spec.place is None or spec.purpose == "repair":
        return {}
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


def _needs_fetch(run: Run) -> bool:
    """Work that is under way goes on in the code that it began in."""
    rule, begins = run.spec.rule, run.spec.purpose in ("event", "again", "retry")
    return rule.worktree is not None and (begins or Worktree.ready_at(Path(rule.folder)) is None)


async def _worktree(
    services: Services, run: Run, checkout: Checkout | None, steering: Sequence[str], env: dict[str, str]
) -> Worktree | None:
    rule = run.spec.rule
    if rule.worktree is None:
        return None
    if _needs_fetch(run):
        return await open_worktree(rule, checkout, steering, env, services.secrets.mask)
    tree = Worktree.at(Path(rule.folder))
    await tree.show()
    return tree
