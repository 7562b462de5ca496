"""Work that waits for a reason, and the spend that limits are held against."""

from typing import Any, Literal, NamedTuple

Scope = Literal["all", "rule", "agent", "thread"]


class Hold(NamedTuple):
    """Holds that share a `cause` share one card, which closes when the last of them is lifted."""

    scope: Scope
    target: str
    cause: str
    topic: str
    details: dict[str, Any]
    since: float
    until: float | None = None

    def due(self, now: float) -> bool:
        # A clock set back must not stretch a wait. Only a pause means its time by the calendar.
        turned_back = now < self.since and self.topic != "paused"
        return self.until is not None and (now >= self.until or turned_back)


class Spend(NamedTuple):
    runs: int = 0
    usd: float = 0
    estimated_usd: float = 0
    tokens: int = 0


class Used(NamedTuple):
    """What has gone so far, as it bears on one run that wants to start."""

    day: Spend = Spend()
    month: Spend = Spend()
    rule_day: Spend = Spend()
    rule_month: Spend = Spend()
    subject_runs: int = 0
    subject_latest: float = 0
    chain_runs: int = 0
