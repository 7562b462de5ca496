"""What a message in a chat means, before any planner reads it.

Words answer a question only where it is plain which one they are for. An old message does nothing
but answer a card that it names.
"""

import re
from typing import Literal, NamedTuple
from unicodedata import normalize

from ..model.card import PROPOSALS, CardView
from ..model.report import MAX_TEXT

OLD_SECONDS = 600
YES, NOW, NO = "yes", "yes_now", "no"
_CONFIRMING = {
    YES: "y yes yep yeah ok okay sure confirm "
    "はい うん ええ お願いします おねがいします 了解 好 好的 是 是的 可以 行 确认 確認",
    NOW: "r now 今すぐ 现在 現在 立即",
    NO: "n no nope cancel いいえ いや やめる キャンセル 不 不要 不用 否 取消 算了",
}
_CARD = re.compile(r"\s*[cCｃＣ](\d{1,15})(?:$|[\s:：,，、]+)")
_COMMAND = re.compile(r"\s*[/／]([A-Za-zＡ-Ｚａ-ｚ]+)(?![A-Za-z/._-])[\s:：]*")
_HELP = ("help", "?", "ヘルプ", "帮助", "幫助")


class Seen(NamedTuple):
    """A card as the person saw it. `effects` are its options as they are stored."""

    number: int
    topic: str
    view: CardView
    effects: tuple[str, ...]
    rule: str | None

    @property
    def is_open(self) -> bool:
        return self.view.state == "open"


class Situation(NamedTuple):
    """`named` is the card that the words reply to, and `arrived` those since the person last wrote."""

    words: str
    age: float
    named: Seen | None = None
    arrived: tuple[Seen, ...] = ()  # newest first
    open: tuple[Seen, ...] = ()


class Meaning(NamedTuple):
    kind: Literal[
        "long",
        "old",
        "command",
        "show",
        "answer",
        "which",  # several questions could be meant
        "numeral",  # the number is one option's place, and another's text
        "unless_order",  # an answer, or a plan's correction, unless the words plainly order something
        "words",  # an order, or else a reply to the card, or talk
    ]
    text: str = ""
    card: Seen | None = None
    option: int | None = None
    command: str = ""


def card_named(text: str) -> tuple[int | None, str]:
    """The card whose id begins the text, and the rest."""
    found = _CARD.match(text)
    return (int(found[1]), text[found.end() :].strip()) if found else (None, text.strip())


def card_quoted(quote: str) -> int | None:
    """The last id is the footer's, which no agent wrote."""
    found = re.findall(r"(?<![A-Za-z0-9])c([0-9]{1,15})(?![A-Za-z0-9])", quote)
    return int(found[-1]) if found else None


def confirmation(words: str) -> str | None:
    return next((effect for effect, forms in _CONFIRMING.items() if _tidy(words) in forms.split()), None)


def meaning(situation: Situation) -> Meaning:
    words, named = situation.words, situation.named
    if len(words) > MAX_TEXT:
        return Meaning("long")
    if named and not words:
        return Meaning("show", card=named)
    command = _command(words)
    if named and named.view.kind == "question" and not command:
        chosen = _choice(words, named)
        if chosen or named.topic not in PROPOSALS or not named.is_open:
            return chosen or Meaning("answer", words, named)
    if situation.age > OLD_SECONDS:
        return Meaning("old", words)
    if command:
        return command
    if named:
        return Meaning("unless_order" if named.topic == "plan" else "words", words, named)
    return _unaddressed(situation)


def _command(words: str) -> Meaning | None:
    if found := _COMMAND.match(words):
        return Meaning("command", words[found.end() :], command=_tidy(found[1]))
    return Meaning("command", command="help") if not words or _tidy(words) in _HELP else None


def _unaddressed(situation: Situation) -> Meaning:
    words, waiting = situation.words, situation.open
    latest = next((card for card in situation.arrived if card.view.kind == "question"), None)
    if latest and not latest.is_open and (late := _choice(words, latest)):
        return late
    proposal = next((card for card in waiting if card.topic in PROPOSALS), None)
    if proposal and all(card == proposal or card.view.kind == "notice" for card in situation.arrived):
        if chosen := _choice(words, proposal):
            return chosen
        if proposal.topic == "plan":
            return Meaning("unless_order", words, proposal)
    choices = [chosen for card in waiting if (chosen := _choice(words, card))]
    follows = bool(latest and latest.is_open and latest == situation.arrived[0])
    if len(waiting) > 1 and (choices or follows):
        return Meaning("which", words)
    if choices:
        return choices[0]
    if latest and follows and latest.topic == "ask":
        return Meaning("unless_order", words, latest)
    return Meaning("words", words)


def _choice(words: str, card: Seen) -> Meaning | None:
    tidy, options = _tidy(words), [_tidy(option) for option in card.view.options]
    by_text = options.index(tidy) + 1 if tidy and tidy in options else None
    if options and (number := re.fullmatch(r"(#?)([0-9]{1,3})", tidy)):
        place = int(number[2])
        if by_text and by_text != place and 1 <= place <= len(options):
            return Meaning("numeral", tidy, card)
        return Meaning("answer", card=card, option=by_text or place)
    if card.topic in PROPOSALS and (effect := confirmation(words)) in card.effects:
        by_text = card.effects.index(effect) + 1
    return Meaning("answer", card=card, option=by_text) if by_text else None


def _tidy(words: str) -> str:
    return " ".join(normalize("NFKC", words).casefold().split()).rstrip(".!。")
