"""From the text of a phrase's groups to facts: numbers, lengths of time, weekdays and clock times."""

import re
from collections.abc import Callable
from typing import Any, NamedTuple

from autoloop_core.api import BadInput

from .grammar import DAY, Declined, Facts, Language, Token, Words, one_of, scan

_RANGE = r"-|~|\bto\b|through|thru|から|到|至"
_HAN_DIGITS = {**{digit: n for n, digit in enumerate("零一二三四五六七八九")}, "〇": 0, "两": 2, "俩": 2}


class Clock(NamedTuple):
    hour: int
    minute: int  # Negative for "quarter to".
    part: str | None  # am, pm, morning, noon or night
    exact: bool = False  # Written on the 24-hour clock.


def read(tokens: list[Token], language: Language) -> Facts:
    """Declines where two phrases disagree."""
    stated = [(name, _value(name, text, language)) for token in tokens for name, text in token.groups.items()]
    stated += [fact for token in tokens for fact in token.phrase.constants.items()]
    facts = dict(stated)
    if "window" in facts:
        # In "every day from 9 to 5, hourly" the day adds nothing.
        stated = [fact for fact in stated if fact != ("every", DAY)]
        facts |= stated
    if any(facts[name] != value for name, value in stated):
        raise Declined
    return _without_excepted(facts) if "excepted" in facts else facts


def _without_excepted(facts: Facts) -> Facts:
    excepted = set(facts.pop("excepted"))
    days = set(facts.get("weekdays", range(7)))
    if not (facts.keys() & {"every", "repeats"} and excepted < days) or facts.get("every", DAY) > DAY:
        raise Declined
    return facts | {"weekdays": tuple(sorted(days - excepted)), "repeats": True}


def _value(name: str, text: str, language: Language) -> Any:
    if name in ("since", "until"):
        return read(scan(text, language), language)
    return _READERS[name](text, language.words)


def _number(text: str, words: Words) -> float:
    if text[0] in "0123456789":
        return float(text.rstrip("stndrh"))
    if text[0] not in _HAN_DIGITS and text[0] != "十":
        return sum(words.numbers[word] for word in re.split("[ -]", text))
    tens, ten, ones = text.removeprefix("零").rpartition("十")
    if len(tens) > 1 or len(ones) > 1:
        raise Declined  # 两三 is "two or three".
    return (_HAN_DIGITS.get(tens, 1) * 10 if ten else 0) + _HAN_DIGITS.get(ones, 0)


def _whole(text: str, words: Words) -> int:
    number = _number(text, words)
    if number % 1:
        raise Declined
    return int(number)


def _wholes(text: str, words: Words) -> tuple[int, ...]:
    items = re.findall(f"{words.number}|{one_of(words.numbers)}", text)
    return tuple(sorted({_whole(item, words) for item in items}, key=lambda n: (n < 0, n)))


def _length(text: str, words: Words) -> int:
    total, size = 0.0, 0
    amounts: list[float] = []
    pieces = f"([0-9.]+)|(?<![a-z])(?:({one_of(words.units)})|(half|半)|({words.number}))(?![a-z])"
    for digits, unit, half, number in re.findall(pieces, text):
        if unit:
            size = words.units[unit]
            total += size * (sum(amounts) if amounts else 1)
            amounts = []
        else:
            amounts.append(0.5 if half else _number(number or digits, words))
    total += size * sum(amounts)  # "an hour and a half"
    if total < 1:
        raise BadInput(f"{text!r} is no time at all; give a length such as 10 minutes")
    return round(total)


def _weekdays(text: str, words: Words) -> tuple[int, ...]:
    days: list[int] = []
    spans = False
    for name, dash in re.findall(f"({one_of(words.weekdays)})|({_RANGE})", text.replace("曜日", "")):
        if name:
            day = words.weekdays[name]
            days += [(days[-1] + n + 1) % 7 for n in range((day - days[-1]) % 7)] if spans else [day]
        spans = bool(dash)
    if len(set(days)) < len(days):
        raise Declined
    return tuple(sorted(days))


def _clocks(text: str, words: Words) -> tuple[Clock, ...]:
    return tuple(_clock(match.groupdict(), words) for match in re.finditer(words.clock, text))


def _clock(groups: dict[str, Any], words: Words) -> Clock:
    if named := groups.get("named"):
        return Clock(12, 0, "night" if named == "midnight" else "noon")
    minute = _whole(groups["minute"].removesuffix("分"), words) if groups["minute"] else 0
    if fraction := groups["fraction"]:
        minute += words.numbers[fraction] * (-1 if groups.get("before") else 1)
    part = groups["part"] or groups.get("meridiem")
    hour = _whole(groups["hour"], words)
    if hour > 12 and groups.get("meridiem") and not groups["minute"]:
        raise Declined  # "13pm" is a slip, perhaps for 12 or 3.
    exact = groups["hour"].startswith("0") or not 0 < hour <= 12
    return Clock(hour, minute, part and words.parts[part], exact)


_READERS: dict[str, Callable[[str, Words], Any]] = {
    **dict.fromkeys(("every", "delay", "span", "length"), _length),
    **dict.fromkeys(("times", "months", "month", "year"), _whole),
    **dict.fromkeys(("monthdays", "nth", "past"), _wholes),
    **dict.fromkeys(("clocks", "window"), _clocks),
    **dict.fromkeys(("agent", "model", "profile"), lambda text, _: text),
    **dict.fromkeys(("weekdays", "excepted"), _weekdays),
    "part": lambda text, words: words.parts[text],
    "zone": lambda text, words: words.zones.get(text, text),
}
