"""Carrying out one step of a reply. Each can be done again after a crash, and has its effect once."""

from pathlib import Path

from ..host.context import PluginContext, Services
from ..host.returns import checked_checkout, checked_sent
from ..model.config import Instance
from ..model.errors import BadInput
from ..model.outbox import Sent, Step
from ..model.report import Draft
from ..store import runs
from .worktree.tree import Worktree


async def send_reply(services: Services, instance: Instance, step: Step) -> Sent:
    details, subject = step.details, step.details["subject"]
    source, context = services.plugins.source(instance), PluginContext(services, "source", instance)
    if step.kind == "comment":
        return checked_sent(await source.comment(subject, details["text"], step.key, context))
    assert step.run
    tree = Worktree.at(Path(runs.get(services.writer.log, step.run).spec.rule.folder))
    if step.kind == "commit":
        return Sent(commit=await tree.commit(details["title"], details["body"]))
    if step.kind == "draft":
        draft = Draft(details["title"], details["body"])
        return checked_sent(await source.propose(subject, tree.state.branch, draft, step.key, context))
    checkout = checked_checkout(await source.checkout(subject, context))
    if checkout is None:
        raise BadInput(f"the source {instance.name} has nowhere to push to; give it a token")
    return Sent(commit=await tree.push(checkout))
