"""Cards, holds and amounts in words."""

from collections import defaultdict
from typing import Any

from ..model.calendar import local, stamp
from ..model.card import CardView, StoredCard
from ..model.hold import Hold
from ..model.ids import card_id, run_id
from .catalogue import CARDS, HOLDS, NOTES, OPTIONS

LATE_SECONDS = 60


def dollars(usd: float, estimated: bool = False) -> str:
    amount = f"${usd:.4f}" if 0 < usd < 0.01 else f"${usd:.2f}"
    return f"{amount} (estimated)" if estimated else amount


def duration(seconds: float) -> str:
    for unit, size in (("d", 86400), ("h", 3600), ("m", 60)):
        if seconds >= 2 * size:
            return f"{seconds / size:.0f}{unit}"
    return f"{seconds:.0f}s" if seconds >= 10 else f"{seconds:.1f}s"


def lateness(seconds: float, missed: int) -> str | None:
    """None for a round that is on time."""
    parts = [f"{duration(seconds)} late"] if seconds >= LATE_SECONDS else []
    return ", ".join(parts + ([f"in place of {missed + 1} slots"] if missed else [])) or None


def card_view(stored: StoredCard, zone: str) -> CardView:
    card = stored.card
    run = run_id(card.run) if card.run else None
    words = _words({**card.details, "run": run}, zone)
    title, text = (template.format_map(words).strip() for template in CARDS[card.topic])
    options, answer = card.options, stored.answer
    if card.topic != "ask":
        options = tuple(_option(option, words) for option in options)
        answer = answer and _option(answer, words)
    opened = stamp(stored.opened, zone)
    return CardView(card_id(stored.id), card.kind, title, text, options, stored.state, run, opened, answer)


def _option(option: str, words: dict[str, Any]) -> str:
    effect, _, words["choice"] = option.partition(":")
    return OPTIONS[effect].format_map(words)


def hold_reason(topic: str, details: dict[str, Any], zone: str) -> str:
    template = HOLDS.get(topic) or CARDS[topic][0]
    return template.format_map(_words({"target": details.get("rule") or "everything", **details}, zone))


def way_out(hold: Hold, card: int | None) -> str:
    """The command that ends a hold now."""
    if card and "limit" in hold.details:
        return f"autoloop answer {card_id(card)}"
    if hold.topic == "damaged":
        return "autoloop rebuild && autoloop resume"
    return f"autoloop resume {hold.target}" if hold.scope == "rule" else "autoloop resume"


def note(topic: str, details: dict[str, Any], zone: str) -> str | None:
    return NOTES[topic].format_map(_words(details, zone)) if topic in NOTES else None


def _words(details: dict[str, Any], zone: str) -> dict[str, Any]:
    words: dict[str, Any] = defaultdict(str, details)
    words["about"] = f"{words['rule']} ({words['subject']})" if words["subject"] else words["rule"]
    if points := details.get("open_points"):
        words["open"] = "\nStill open, since their helpers brought no result:" + "".join(
            f"\n- {p}" for p in points
        )
    if "folder" in details:
        words["where"] = f"\nIts worktree is {details['folder']}"
    if "seconds" in details:
        words["duration"] = duration(details["seconds"])
    if details.get("until"):
        words["until"] = f"{local(details['until'], zone):%Y-%m-%d %H:%M}"
    if "limit" in details:
        words["whose"] = "" if details["scope"] == "all" else f" for {details['rule']}"
        for key in ("used", "cap"):
            words[key] = dollars(details[key]) if details["limit"].startswith("usd") else int(details[key])
    return words
