"""Pauses, and the other holds that only the person can lift."""

from ..model.card import Card
from ..model.facts import Decisions, HoldLifted, HoldPlaced
from ..model.hold import Hold, Scope
from ..model.run import Run


def pause(rule: str | None, now: float, until: float | None) -> HoldPlaced:
    scope: Scope = "rule" if rule else "all"
    return HoldPlaced(Hold(scope, rule or "", f"paused:{rule or ''}", "paused", {"rule": rule}, now, until))


def for_failures(run: Run, failures: int, error: str, now: float) -> Decisions:
    rule = run.spec.rule
    cause, details = f"failing:{rule.name}", {"rule": rule.name, "count": failures, "error": error}
    return [
        HoldPlaced(Hold("rule", rule.name, cause, "failing", details, now)),
        Card("failing", details, cause=cause, run=run.id, notify=rule.notify),
    ]


def for_damage(thread: int, rule: str, error: str, notify: tuple[str, ...], now: float) -> Decisions:
    cause, details = f"damaged:{thread}", {"rule": rule, "error": error}
    return [
        HoldPlaced(Hold("thread", str(thread), cause, "damaged", details, now)),
        Card("damaged", details, cause=cause, notify=notify),
    ]


def lifted(hold: Hold) -> HoldLifted:
    return HoldLifted(hold.scope, hold.target, hold.cause)


def tried_now(hold: Hold, now: float) -> HoldPlaced:
    """An agent's hold stays, with its card, until a run shows that the cause is gone."""
    return HoldPlaced(hold._replace(until=now))


def on_resume(hold: Hold, rule: str | None, has_card: bool, now: float) -> Decisions:
    """What `resume` does to a hold. A limit whose card was dismissed is weighed again, and so asks again."""
    if hold.scope == "agent":
        return [tried_now(hold, now)]
    if hold.topic in ("paused", "failing"):
        return [lifted(hold)] if hold.target == (rule or "") else []
    concerned = rule is None or hold.details.get("rule") == rule
    asking = has_card and "limit" in hold.details
    return [lifted(hold)] if concerned and not asking else []
