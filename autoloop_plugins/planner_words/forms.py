"""What a language's table of orders holds, and the ways in which words can fill its forms.

A form is a whole sentence: patterns, with slots between them. Words that only contain one are no order.
"""

import re
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from enum import Enum, auto
from typing import Any, NamedTuple

from .grammar import Language

_LONGEST_PART = 100
_LONGEST_REASON = 200


class Slot(Enum):
    LOOP = auto()  # A loop, "it", or nothing.
    SAID = auto()  # A loop or "it".
    NAMED = auto()  # A loop by its id or its mission.
    UNTIL = auto()  # When a pause ends,
    LENGTH = auto()  # or how long it lasts.
    AGAIN = auto()  # The time of one more run.
    LATER = auto()  # The same, where only the time can show that one run is meant.
    CHANGE = auto()  # Timing or settings.
    CADENCE = auto()  # The same, with a timing that recurs.
    SETTINGS = auto()  # Settings in words that are an order by themselves.
    REASON = auto()
    MISSION = auto()


LOOP, SAID, NAMED, UNTIL, LENGTH, AGAIN, LATER, CHANGE, CADENCE, SETTINGS, REASON, MISSION = Slot
LOOP_SLOTS = (LOOP, SAID, NAMED)
Filling = dict[Slot, tuple[int, int]]


class Form(NamedTuple):
    verb: str
    parts: tuple[str | Slot, ...]
    fields: dict[str, Any]
    chatty: bool  # It may be small talk, so it is declined where "it" means no loop.
    of_things: bool  # Its verb also suits what a loop makes: "delete the report".


def form(verb: str, *parts: str | Slot, chatty: bool = False, of_things: bool = False, **fields: Any) -> Form:
    return Form(verb, parts, fields, chatty, of_things)


class Naming(NamedTuple):
    """The patterns by which a loop is referred to."""

    around: str  # Particles and the like, about the group `core`.
    it: str
    the_loop: str
    number: str  # Has the group `number`.
    described: tuple[str, ...]  # Each has `words` of the mission, and a `noun` that shows a loop is meant.
    jobs: str  # Nouns that may instead be something that the mission watches.
    products: str  # Nouns for what a loop makes, which count only if the mission has them.
    vague: str  # Words that pick a loop by something other than its mission: "the last one".


class Questions(NamedTuple):
    which: str
    no_such: str
    no_loops: str
    bad_time: str


@dataclass(frozen=True, eq=False)
class Phrasebook:
    """Every string is a pattern over folded text."""

    language: Language  # Its phrases are those of times and settings, and its glue all else in such a slot.
    forms: tuple[Form, ...]
    naming: Naming
    opening: str  # Courtesies before an order,
    closing: str  # and after it.
    request: str  # Makes a question a request: "could you".
    task: str  # What a new mission that is not in quotes must look like.
    further: str  # In a reason or a mission, this may begin a condition or another order.
    questions: Questions


def fillings(
    parts: tuple[str | Slot, ...], text: str, fits: Callable[[Slot, int, int], bool], start: int, end: int
) -> Iterator[Filling]:
    """Every way to read the text from `start` to `end` as the parts."""
    if not parts:
        if start == end:
            yield {}
        return
    if not all(re.compile(part).search(text, start, end) for part in parts if isinstance(part, str)):
        return
    part, rest = parts[0], parts[1:]
    start += text.startswith(" ", start, end)
    longest = _LONGEST_REASON if part is REASON else _LONGEST_PART
    furthest = end if part is MISSION else min(end, start + longest)
    for cut in range(start if rest else end, furthest + 1):
        if cut and re.fullmatch("[a-z0-9]{2}", text[cut - 1 : cut + 1]):
            continue
        if isinstance(part, str):
            if re.compile(part).fullmatch(text, start, cut):
                yield from fillings(rest, text, fits, cut, end)
        elif fits(part, start, cut):
            yield from ({part: (start, cut)} | others for others in fillings(rest, text, fits, cut, end))
