"""Queries on spend. Each costs the same however long the history is."""

from ..model.calendar import month_of
from ..model.hold import Spend, Used
from .log import Log
from .projections.work import ALL_RULES


def of(log: Log, period: str, rule: str = ALL_RULES) -> Spend:
    row = log.execute(
        "select runs, usd, estimated_usd, tokens from spend where period = ? and rule = ?", (period, rule)
    ).fetchone()
    return Spend(*row or ())


def used(log: Log, day: str, rule: str, thread: int, chain: str, now: float) -> Used:
    subject_runs, latest = log.execute(
        "select count(*), max(started) from runs"
        " where outside and thread = ? and started > ? and started <= ?",
        (thread, now - 3600, now),
    ).fetchone()
    month = month_of(day)
    return Used(
        of(log, day),
        of(log, month),
        of(log, day, rule),
        of(log, month, rule),
        subject_runs,
        latest or 0,
        log.value("select count(*) from runs where chain = ?", chain),
    )


def ceiling(log: Log, now: float, cause: str, cap: float) -> float:
    """What the person has raised a limit to for now, or 0."""
    query = "select ceiling from ceilings where cause = ? and cap = ? and (until is null or until > ?)"
    return float(log.value(query, cause, cap, now) or 0)


def biggest(log: Log, period: str, by_runs: bool) -> str | None:
    order = "runs desc, usd desc" if by_runs else "usd desc, runs desc"
    found: str | None = log.value(
        f"select rule from spend where period = ? and rule != ? order by {order}", period, ALL_RULES
    )
    return found


def by_day_and_rule(log: Log, first_day: str) -> list[tuple[str, str, Spend]]:
    rows = log.execute(
        "select * from spend where period >= ? and length(period) = 10 and rule != ?"
        " order by period desc, rule",
        (first_day, ALL_RULES),
    )
    return [(day, rule, Spend(*rest)) for day, rule, *rest in rows]
