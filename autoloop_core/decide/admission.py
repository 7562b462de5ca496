"""Whether there is room for a run just now."""

from collections.abc import Iterable, Sequence
from pathlib import PurePath

from ..model.config import Rule
from ..model.hold import Hold


def rule_has_room(rule: Rule, running: Sequence[Rule], concurrency: int) -> bool:
    """A loop never overlaps itself, and helpers leave a slot free for other work."""
    own = sum(other.name == rule.name for other in running)
    if rule.role == "helper":
        helpers = sum(other.role == "helper" for other in running)
        return own < rule.limits.concurrency and helpers < max(1, concurrency - 1)
    return own < (1 if rule.kind else rule.limits.concurrency)


def agent_is_free(rule: Rule, holds: Sequence[Hold], running: Sequence[Rule], now: float) -> bool:
    """A held agent gets one run at a time, when its next try is due."""
    if not holds:
        return True
    trying = any(other.agent.name == rule.agent.name for other in running)
    return not trying and all(hold.due(now) for hold in holds)


def folder_is_free(rule: Rule, others: Iterable[Rule]) -> bool:
    """A run that can write shares its folder, and those above and below it, with no other."""
    folder = PurePath(rule.folder)
    return not any(
        (writes(rule) or writes(other))
        and (folder.is_relative_to(other.folder) or PurePath(other.folder).is_relative_to(folder))
        for other in others
    )


def writes(rule: Rule) -> bool:
    return rule.access.permissions != "read"
