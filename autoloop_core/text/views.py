"""Cards, holds and amounts in words."""

from collections import defaultdict
from typing import Any

from ..model.calendar import local, stamp
from ..model.card import CardView, StoredCard
from ..model.config import Config
from ..model.hold import Hold
from ..model.ids import card_id, run_id
from .catalogue import wording

LATE_SECONDS = 60


def dollars(usd: float, estimated: bool = False, language: str = "en") -> str:
    amount = f"${usd:.4f}" if 0 < usd < 0.01 else f"${usd:.2f}"
    return wording(language).PIECES["estimated"].format(amount=amount) if estimated else amount


def duration(seconds: float, language: str = "en") -> str:
    units = wording(language).PIECES
    for unit, size in (("d", 86400), ("h", 3600), ("m", 60)):
        if seconds >= 2 * size:
            return units[unit].format(n=f"{seconds / size:.0f}")
    return units["s"].format(n=f"{seconds:.0f}" if seconds >= 10 else f"{seconds:.1f}")


def named(value: str, language: str) -> str:
    """A kind, state or outcome, which `--json` gives in English."""
    return wording(language).NAMES.get(value, value)


def lateness(seconds: float, missed: int, language: str = "en") -> str | None:
    """None for a round that is on time."""
    pieces = wording(language).PIECES
    late = [pieces["late"].format(duration=duration(seconds, language))] if seconds >= LATE_SECONDS else []
    return (
        pieces["comma"].join(late + ([pieces["folded"].format(count=missed + 1)] if missed else [])) or None
    )


def card_view(stored: StoredCard, config: Config) -> CardView:
    card, zone, language = stored.card, config.timezone, config.language
    run = run_id(card.run) if card.run else None
    words = _words({**card.details, "run": run}, zone, language)
    title, text = (template.format_map(words).strip() for template in wording(language).CARDS[card.topic])
    options, answer = card.options, stored.answer
    if card.topic != "ask":
        options = tuple(_option(option, words, language) for option in options)
        answer = answer and _option(answer, words, language)
    opened = stamp(stored.opened, zone)
    return CardView(card_id(stored.id), card.kind, title, text, options, stored.state, run, opened, answer)


def _option(option: str, words: dict[str, Any], language: str) -> str:
    effect, _, words["choice"] = option.partition(":")
    return wording(language).OPTIONS[effect].format_map(words)


def hold_reason(topic: str, details: dict[str, Any], zone: str, language: str) -> str:
    says = wording(language)
    template, target = (
        says.HOLDS.get(topic) or says.CARDS[topic][0],
        details.get("rule") or says.PIECES["everything"],
    )
    return template.format_map(_words({"target": target, **details}, zone, language))


def way_out(hold: Hold, card: int | None) -> str:
    """The command that ends a hold now."""
    if card and "limit" in hold.details:
        return f"autoloop answer {card_id(card)}"
    if hold.topic == "damaged":
        return "autoloop rebuild && autoloop resume"
    return f"autoloop resume {hold.target}" if hold.scope == "rule" else "autoloop resume"


def note(topic: str, details: dict[str, Any], zone: str, language: str) -> str | None:
    template = wording(language).NOTES.get(topic)
    return template and template.format_map(_words(details, zone, language))


def _words(details: dict[str, Any], zone: str, language: str) -> dict[str, Any]:
    words: dict[str, Any] = defaultdict(str, details)
    pieces = wording(language).PIECES
    words["about"] = f"{words['rule']} ({words['subject']})" if words["subject"] else words["rule"]
    if points := details.get("open_points"):
        words["open"] = f"\n{pieces['open']}" + "".join(f"\n- {point}" for point in points)
    if "outcome" in details:
        words["outcome"] = named(details["outcome"], language)
    if "folder" in details:
        words["where"] = "\n" + pieces["where"].format_map(details)
    if "seconds" in details:
        words["duration"] = duration(details["seconds"], language)
    if details.get("until"):
        words["until"] = f"{local(details['until'], zone):%Y-%m-%d %H:%M}"
    if "limit" in details:
        words["whose"] = "" if details["scope"] == "all" else pieces["whose"].format_map(details)
        for key in ("used", "cap"):
            words[key] = dollars(details[key]) if details["limit"].startswith("usd") else int(details[key])
    return words
