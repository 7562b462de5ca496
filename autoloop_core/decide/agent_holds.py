"""Holding an agent that cannot work just now, and freeing it when it can."""

from ..model.card import Card
from ..model.facts import Decisions, HoldPlaced
from ..model.hold import Hold
from .pausing import lifted
from .report import MAX_SAID, shortened
from .scene import Scene

HOLDS_AGENT = ("usage", "network", "login", "missing")
RETRY_SECONDS = (30, 60, 120, 300, 600, 1800, 3600)
LONGEST_RESET = 8 * 86400


def after_run(scene: Scene) -> Decisions:
    """A run that was cut off says nothing about its agent."""
    if scene.result is None:
        return []
    rule, failure, now = scene.run.spec.rule, scene.result.failure, scene.now
    agent = rule.agent.name
    cause = f"{failure.kind}:{agent}" if failure and failure.kind in HOLDS_AGENT else None
    decisions: Decisions = [lifted(hold) for hold in scene.agent_holds if hold.cause != cause]
    if not (failure and cause):
        return decisions
    tries = sum(hold.details.get("tries", 0) for hold in scene.agent_holds if hold.cause == cause)
    wait: float = RETRY_SECONDS[min(tries, len(RETRY_SECONDS) - 1)]
    if failure.reset_at and failure.reset_at > now:
        wait = min(failure.reset_at - now, LONGEST_RESET)
    topic = f"agent_{failure.kind}"
    details = {"agent": agent, "error": shortened(failure.message, MAX_SAID), "tries": tries + 1}
    decisions.append(HoldPlaced(Hold("agent", agent, cause, topic, details, now, now + wait)))
    if not tries:
        decisions.append(Card(topic, details, cause=cause, run=scene.run.id, notify=rule.notify))
    return decisions
