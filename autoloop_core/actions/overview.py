"""What `status`, `cards`, `runs` and `spend` show, as plain data."""

from ..model.calendar import day_of, month_of, stamp
from ..model.card import CardView
from ..model.config import Config, Rule
from ..model.ids import run_id
from ..model.version import __version__
from ..store import cards, configs, holds, loops, outbox, runs, spend, threads
from ..store.log import Log
from ..store.screening import count as count_screened
from ..system.build import INSTALLED
from ..text import views
from . import job_views, rules, screening, sending
from .run_views import View, run_view

MOST_LISTED = 20
STALE_SECONDS = 90
DAY = 86400
SCREENED_SECONDS = 7 * DAY


def status(log: Log, daemon_is_running: bool) -> View:
    with log.reading() as now:
        config = configs.current(log)
        zone, queued = config.timezone, threads.queued_by_rule(log)
        under_way = [run_view(row, zone, daemon_is_running) for row in runs.running(log)]
        notes = (
            (at, views.note(topic, details, zone, config.language))
            for topic, at, details in holds.notes_since(log, now - DAY)
        )
        return {
            "daemon": daemon(log, daemon_is_running, now),
            "running": under_way if daemon_is_running else [],
            "interrupted": [] if daemon_is_running else under_way,
            "queued": sum(queued.values()),
            "questions": [
                views.card_view(card, config)._asdict()
                for card in cards.open_of_kind(log, "question", MOST_LISTED)
            ],
            "open_questions": cards.count_open(log, "question"),
            "open_notices": cards.count_open(log, "notice"),
            "held": _held(log, config, queued),
            "rules": [_rule_view(log, rule, queued, zone) for rule in config.rules if not rule.kind],
            "loops": job_views.listing(log, False, daemon_is_running, MOST_LISTED),
            "live_loops": loops.live_totals(log)[0],
            "spend": _totals(log, config, now),
            "config_error": configs.file_state(log).error,
            "plugins": [{"name": name, "error": error} for name, error in holds.failed_plugins(log).items()],
            "undelivered": outbox.counts(log),
            "replies": list(map(sending.waiting_view, outbox.replies(log, MOST_LISTED))),
            "screened": screening.listing(log, now - SCREENED_SECONDS, MOST_LISTED),
            "screened_lately": count_screened(log, now - SCREENED_SECONDS),
            "notes": [{"at": stamp(at, zone), "text": text} for at, text in notes if text],
        }


def daemon(log: Log, running: bool, now: float) -> View:
    mark = log.mark("daemon") or {}
    age = max(0, now - mark["tick"]) if mark else None
    return {
        "running": running,
        "tick_age": None if age is None else round(age, 1),
        "stalled": running and age is not None and age > STALE_SECONDS,
        "outdated": running and bool(mark) and _is_outdated(mark),
        **{
            key: mark.get(key) if running else None for key in ("pid", "version", "listening", "unauthorized")
        },
    }


def _is_outdated(mark: View) -> bool:
    return bool(mark["version"] != __version__ or mark.get("installed", 0) < INSTALLED)


def may_soon_ask(log: Log) -> bool:
    """Whether no question is open, and work is running or about to."""
    with log.reading() as now:
        due = loops.next_due(log)
        waiting = bool(threads.queued_by_rule(log)) or (due is not None and due <= now)
        busy = bool(runs.running(log)) or (waiting and not holds.every(log))
        return busy and not cards.count_open(log, "question")


def held(log: Log) -> list[View]:
    return _held(log, configs.current(log), threads.queued_by_rule(log))


def _held(log: Log, config: Config, queued: dict[str, int]) -> list[View]:
    zone = config.timezone
    stored = [
        {
            "why": views.hold_reason(hold.topic, hold.details, zone, config.language),
            "threads": count if hold.scope == "thread" else None,
            "until": stamp(hold.until, zone) if hold.until else None,
            "due": hold.due(log.clock()),
            "way_out": views.way_out(hold, cards.open_with_cause(log, hold.cause)),
        }
        for hold, count in holds.one_per_cause(log)
    ]
    return stored + [
        {
            "why": views.hold_reason("rule_gone", {"rule": name}, zone, config.language),
            "threads": count,
            "until": None,
            "due": False,
            "way_out": f"put the rule back, or: autoloop drop {name}",
        }
        for name, count in queued.items()
        if rules.find(log, config, name) is None
    ]


def _rule_view(log: Log, rule: Rule, queued: dict[str, int], zone: str) -> View:
    latest = runs.latest_of(log, rule.name)
    return {
        "name": rule.name,
        "state": rules.state_of(log, rule.name, rule),
        "agent": rule.agent.name,
        "permissions": rule.access.permissions,
        "queued": queued.get(rule.name, 0),
        "last_run": latest
        and {"id": run_id(latest.id), "outcome": latest.outcome, "at": stamp(latest.started, zone)},
    }


def _totals(log: Log, config: Config, now: float) -> View:
    day = day_of(now, config.timezone)
    return {
        "today": spend.of(log, day)._asdict(),
        "month": spend.of(log, month_of(day))._asdict(),
        "limits": config.limits._asdict(),
    }


def spending(log: Log, days: int) -> View:
    with log.reading() as now:
        config = configs.current(log)
        rows = spend.by_day_and_rule(log, day_of(now - (days - 1) * DAY, config.timezone))
        return _totals(log, config, now) | {
            "days": [
                {"day": day, "rule": rule, **spent._asdict(), "estimated": spent.estimated_usd > 0}
                for day, rule, spent in rows
            ]
        }


def card_list(log: Log, every: bool, most_notices: int = -1) -> list[CardView]:
    with log.reading():
        config = configs.current(log)
        found = (
            cards.every(log)
            if every
            else cards.open_of_kind(log, "question") + cards.newest_notices(log, most_notices)
        )
        return [views.card_view(card, config) for card in found]


def one_card(log: Log, number: int) -> CardView:
    return views.card_view(cards.get(log, number), configs.current(log))


def run_list(log: Log, most: int, daemon_is_running: bool) -> list[View]:
    zone = configs.current(log).timezone
    return [run_view(row, zone, daemon_is_running) for row in runs.newest(log, most)]
