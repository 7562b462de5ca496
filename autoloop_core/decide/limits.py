"""Limits on spend. Work over one is held, never dropped, and one card offers the ways out."""

from collections.abc import Callable, Iterator
from typing import Any, NamedTuple

from ..model.calendar import day_end, month_end
from ..model.card import Card
from ..model.config import Config, Rule
from ..model.facts import Decisions, HoldPlaced
from ..model.hold import Hold, Scope, Spend, Used
from ..model.result import Usage
from ..model.run import Run, RunSpec

# What a run that reports no cost is charged. An hour's run stays just under the default `usd_per_run`.
USD_PER_MILLION = Usage(input_tokens=3, output_tokens=15, cached_tokens=1)
USD_PER_MINUTE = 0.08
HOUR = 3600


class Gauge(NamedTuple):
    limit: str
    scope: Scope
    cause: str
    used: float
    cap: float
    until: float | None


def cost(usage: Usage | None, seconds: float) -> tuple[float, bool]:
    """In dollars, and whether it is an estimate."""
    if usage and usage.usd is not None:
        return usage.usd, False
    if usage and usage.tokens:
        rates = zip(usage[:3], USD_PER_MILLION[:3], strict=True)
        return sum(tokens * rate for tokens, rate in rates) / 1e6, True
    return seconds / 60 * USD_PER_MINUTE, True


def first_reached(
    spec: RunSpec, config: Config, used: Used, ceiling: Callable[[str, float], float], now: float
) -> Gauge | None:
    """`ceiling` gives what the person has raised a cause's limit to."""
    reached = (gauge for gauge in _gauges(spec, config, used, now) if gauge.used >= gauge.cap)
    return next((gauge for gauge in reached if gauge.used >= ceiling(gauge.cause, gauge.cap)), None)


def _gauges(spec: RunSpec, config: Config, used: Used, now: float) -> Iterator[Gauge]:
    rule, zone = spec.rule, config.timezone
    totals, own = _amounts(used.day, used.month), _amounts(used.rule_day, used.rule_month)
    for limit, amount in totals.items():
        until = month_end(now, zone) if limit == "usd_per_month" else day_end(now, zone)
        total, cap = getattr(config.limits, limit), getattr(rule.limits, limit)
        yield Gauge(limit, "all", limit, amount, total, until)
        if cap < total:
            yield Gauge(limit, "rule", f"{limit}:{rule.name}", own[limit], cap, until)
    if spec.outside:
        # The hold lasts until the hour is clear, so a steady flood raises one card an hour and not ten.
        limit, cap, until = (
            "runs_per_subject_hour",
            rule.limits.runs_per_subject_hour,
            used.subject_latest + HOUR,
        )
        yield Gauge(limit, "thread", f"{limit}:{rule.name}", used.subject_runs, cap, until)
    limit, cap = "runs_per_chain", rule.limits.runs_per_chain
    yield Gauge(limit, "thread", f"{limit}:{spec.chain}", used.chain_runs, cap, None)


def _amounts(day: Spend, month: Spend) -> dict[str, float]:
    return {"usd_per_month": month.usd, "usd_per_day": day.usd, "runs_per_day": day.runs}


def held_by(gauge: Gauge, rule: Rule, thread: int, spender: str, now: float) -> Decisions:
    target = {"all": "", "rule": rule.name, "thread": str(thread)}[gauge.scope]
    details = {**gauge._asdict(), "rule": spender if gauge.scope == "all" else rule.name}
    topic, options = {
        "runs_per_chain": ("chain_limit", ("raise_chain", "drop_chain")),
        "usd_per_run": ("run_limit", ("lift", "pause")),
    }.get(gauge.limit, ("limit", ("raise", "pause")))
    return [
        HoldPlaced(Hold(gauge.scope, target, gauge.cause, topic, details, now, gauge.until)),
        Card(topic, details, options, gauge.cause, notify=rule.notify),
    ]


def over_run_limit(run: Run, usd: float, zone: str, now: float) -> Decisions:
    """Most agents cannot stop at a price, so the rule waits after a run that cost too much."""
    rule = run.spec.rule
    cause = f"usd_per_run:{rule.name}"
    gauge = Gauge("usd_per_run", "rule", cause, usd, rule.limits.usd_per_run, day_end(now, zone))
    return held_by(gauge, rule, run.thread, rule.name, now)


def outdated(details: dict[str, Any], config: Config, rule: Rule | None) -> bool:
    """Whether the limit behind a hold has been changed since."""
    limits = config.limits if details["scope"] == "all" or rule is None else rule.limits
    return bool(getattr(limits, details["limit"]) != details["cap"])
