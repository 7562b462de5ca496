"""What a message in a chat means, before any planner reads it.

Words answer a question only where it is plain which one they are for. An old message does nothing
but answer a card that it names.
"""

import re
from typing import Literal, NamedTuple
from unicodedata import normalize

from ..model.card import PROPOSALS, CardView
from ..model.report import MAX_OPTIONS, MAX_TEXT

OLD_SECONDS = 600
_FRESH_SECONDS = 3600
YES, NOW, NO = "yes", "yes_now", "no"
# Spaces and punctuation are left out.
_CONFIRMING = {
    YES: "y yes yep yeah ok okay sure confirm yesplease goahead doit "
    "はい うん ええ お願いします おねがいします はいお願いします okです 了解 了解です "
    "好 好的 好啊 是 是的 对 嗯 可以 行 确认 確認 确定 確定",
    NOW: "r now yesnow 今すぐ 现在 現在 立即",
    NO: "n no nope cancel cancelit nothanks nevermind "
    "いいえ いや やめる やめます キャンセル 不 不要 不用 不用了 否 取消 算了",
}
# Japanese and Chinese put no space after the id.
_CARD = re.compile(r"\s*[cCｃＣ](\d{1,15})(?:$|\.?[\s:：,，、。]+|(?=[ぁ-鿿]))")
_COMMAND = re.compile(r"\s*[/／]([A-Za-zＡ-Ｚａ-ｚ]+)(?![A-Za-z/._-])[\s:：]*")
_COMMANDS = ("loop", "loops", "cards", "help")
_HELP = ("", "help", "?", "ヘルプ", "帮助", "幫助")


class Seen(NamedTuple):
    """A card as the person saw it. `effects` are its options as they are stored."""

    number: int
    topic: str
    view: CardView
    effects: tuple[str, ...]
    rule: str | None
    age: float

    @property
    def is_open(self) -> bool:
        return self.view.state == "open"


class Situation(NamedTuple):
    """`named` is the card that the words reply to, and `arrived` those since the person last wrote.

    Words are `elsewhere` amid talk with the agent, and in reply to a message that is no card.
    """

    words: str
    age: float
    named: Seen | None = None
    arrived: tuple[Seen, ...] = ()  # newest first
    open: tuple[Seen, ...] = ()  # newest first
    elsewhere: bool = False


class Meaning(NamedTuple):
    kind: Literal[
        "long",
        "old",
        "command",
        "show",
        "unknown",  # there is no card of that id
        "answer",
        "which",  # it may be an answer, but that is not plain, or not to which question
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


def quotes(quote: str, footer: str) -> bool:
    """Without its footer, the quote only mentions the card. A platform may have changed the punctuation."""
    return _letters(footer) in _letters(quote)


def meaning(situation: Situation) -> Meaning:
    words, named = situation.words, situation.named
    if len(words) > MAX_TEXT:
        return Meaning("long")
    if not named and card_named(words)[0] is not None:
        return Meaning("unknown")
    if named and not words:
        return Meaning("show", card=named)
    command = _command(words, named is not None)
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


def _command(words: str, for_card: bool) -> Meaning | None:
    """What is meant for a card may well be a path, or a call for help."""
    if (found := _COMMAND.match(words)) and (not for_card or _tidy(found[1]) in _COMMANDS):
        return Meaning("command", words[found.end() :], command=_tidy(found[1]))
    return Meaning("command", command="help") if not for_card and _tidy(words) in _HELP else None


def _unaddressed(situation: Situation) -> Meaning:
    words, waiting, arrived = situation.words, situation.open, situation.arrived
    latest = next((card for card in arrived if card.view.kind == "question"), None)
    if latest and not latest.is_open and (late := _choice(words, latest)):
        return late
    choices = {card.number: chosen for card in waiting if (chosen := _choice(words, card))}
    proposal = next((card for card in waiting if card.topic in PROPOSALS), None)
    asked = {card.number for card in arrived if card.view.kind == "question"}
    if proposal and asked <= {proposal.number} and max(choices, default=0) <= proposal.number:
        if proposal.number in choices:
            return choices[proposal.number]
        if proposal.topic == "plan":
            return Meaning("unless_order", words, proposal)
    doubtful = len(waiting) > 1 or situation.elsewhere
    if choices:
        return Meaning("which", words) if doubtful else choices[max(choices)]
    if latest and latest.is_open and latest == arrived[0] and latest.topic == "ask":
        plain = not doubtful and latest.age < _FRESH_SECONDS
        return Meaning("unless_order", words, latest) if plain else Meaning("which", words)
    return Meaning("words", words)


def _choice(words: str, card: Seen) -> Meaning | None:
    tidy, options = _tidy(words), [_tidy(option) for option in card.view.options]
    by_text = options.index(tidy) + 1 if tidy and tidy in options else None
    # A number that no question has as an option is the person's own answer.
    number, most = re.fullmatch("#?([0-9]{1,3})", tidy), max(len(options), MAX_OPTIONS)
    if options and number and (place := int(number[1])) <= most:
        if by_text and by_text != place and 1 <= place <= len(options):
            return Meaning("numeral", tidy, card)
        return Meaning("answer", card=card, option=by_text or place)
    if card.topic in PROPOSALS and (effect := confirmation(words)):
        # What starts at once anyway has no option for that.
        by_text = card.effects.index(effect if effect in card.effects else YES) + 1
    return Meaning("answer", card=card, option=by_text) if by_text else None


def confirmation(words: str) -> str | None:
    said = "" if _tidy(words).endswith("?") else _letters(words)
    return next((effect for effect, forms in _CONFIRMING.items() if said in forms.split()), None)


def _tidy(words: str) -> str:
    return " ".join(normalize("NFKC", words).casefold().split()).rstrip(".!。")


def _letters(words: str) -> str:
    return re.sub(r"[\W_]", "", _tidy(words))
