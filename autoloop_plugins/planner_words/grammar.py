"""What a language's tables hold, and the scanner that finds their phrases.

A phrase is a pattern that states facts: one for each named group, and any constants beside it.
"""

import re
from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from functools import lru_cache
from typing import Any, NamedTuple

MINUTE, HOUR, DAY, WEEK = 60, 3600, 86400, 604800
WORKDAYS, WEEKEND = (0, 1, 2, 3, 4), (5, 6)
LAST = -1
AGENT = "<any agent>"  # Stands for the names of the local agents.

TIMING = frozenset(
    {"every", "months", "repeats", "weekdays", "nth", "monthdays", "month", "year", "offset", "week"}
    | {"clocks", "part", "past", "window", "delay", "undecided", "excepted"}
)
LIMITS = frozenset({"since", "until", "span", "times"})
TELLING = frozenset({"tell", "urgent"})
Facts = dict[str, Any]


class Declined(Exception):
    """The words are not fully understood, so another planner should have them."""


class Phrase(NamedTuple):
    pattern: str
    constants: Facts
    kept: bool


class Token(NamedTuple):
    start: int
    end: int
    groups: dict[str, str]
    phrase: Phrase

    @property
    def names(self) -> set[str]:
        return {*self.groups, *self.phrase.constants}


@dataclass(frozen=True, eq=False)
class Words:
    """The words from which values are read. `clock` has the groups part, hour, minute and their kin."""

    number: str
    numbers: Mapping[str, int]
    units: Mapping[str, int]
    weekdays: Mapping[str, int]
    parts: Mapping[str, str]
    zones: Mapping[str, str]
    clock: str
    doubtful_hours: range  # With no am or pm, these could be either.
    last_hour: int = 24  # Japanese counts on into the night: 25時.


@dataclass(frozen=True, eq=False)
class Language:
    """Every string is a pattern over folded text. A run is a stretch of phrases that leave the mission."""

    words: Words
    phrases: tuple[Phrase, ...]
    mentions: str  # A time or count that describes something, if the schedule has been given already.
    edges: tuple[str, str]  # What must hold where a phrase starts and ends.
    stop: str  # Ends a clause.
    glue: str  # May stand between the phrases of a run.
    lead: str  # May stand before a run that opens a clause.
    tail: str  # Leaves with the run that it follows.
    carrier: str  # Leaves with a run if the clause holds nothing else: "every hour, please".
    inside: str  # Must follow a run in the middle of a clause.
    topic: str  # Ends a clause that only names what the next is about.
    binds_before: str  # Before a run, these make it part of the task;
    binds_after: str  # and so do these after it.
    embeds: str  # Opens a question about something, which an agent named after it may be part of.
    relative: str  # Describes a noun, and may claim the last phrase of a run: codexで作られたPR.
    described: str  # A clause whose phrase on telling, shown as NUL, is about something else's alerts.
    suspect: str  # Left in the mission, these may be scheduling that was not understood.
    watching: str  # Verbs that go on until a goal is reached.
    filler: str  # All else that a correction may say.
    probe: str  # All else that a task may say and still be only about an address
    down: str  # being up,
    changed: str  # or having changed.


def say(pattern: str, **constants: Any) -> Phrase:
    """A phrase about the loop, which leaves the mission."""
    return Phrase(pattern, constants, kept=False)


def keep(pattern: str, **constants: Any) -> Phrase:
    """A phrase that is understood, and stays in the mission."""
    return Phrase(pattern, constants, kept=True)


def one_of(words: Iterable[str]) -> str:
    return "(?:" + ("|".join(map(re.escape, sorted(words, key=len, reverse=True))) or "(?!)") + ")"


def unnamed(*patterns: str) -> str:
    """The patterns as alternatives that state no facts, for use within a larger phrase."""
    return "(?:" + re.sub(r"\(\?P<\w+>", "(?:", "|".join(patterns)) + ")"


def table(**rows: str) -> dict[str, str]:
    """Each value with its words, which are separated by `|`, turned into a look-up by word."""
    return {word: value for value, words in rows.items() for word in words.split("|")}


def numbered(rows: str, first: int) -> dict[str, int]:
    return {word: n for n, words in enumerate(rows.split(), first) for word in words.split("|")}


def only(facts: Facts, *names: str) -> None:
    """Declines if anything was said about timing beyond `names`."""
    if (facts.keys() & TIMING).difference(names):
        raise Declined


@lru_cache(maxsize=16)
def _compiled(language: Language, agents: tuple[str, ...]) -> list[tuple[re.Pattern[str], Phrase]]:
    names = one_of(agent.lower() for agent in agents)
    start, end = language.edges
    return [
        (re.compile(f"{start}(?:{phrase.pattern.replace(AGENT, names)}){end}"), phrase)
        for phrase in language.phrases
    ]


def scan(text: str, language: Language, agents: tuple[str, ...] = ()) -> list[Token]:
    """From left to right, the longest phrase at each place; of equals, the first in the table."""
    patterns, tokens, place = _compiled(language, agents), [], 0
    while place < len(text):
        matches = [(match, phrase) for pattern, phrase in patterns if (match := pattern.match(text, place))]
        if matches:
            match, phrase = max(matches, key=lambda found: found[0].end())
            groups = {name: value for name, value in match.groupdict().items() if value is not None}
            tokens.append(Token(place, match.end(), groups, phrase))
        place = tokens[-1].end if matches else place + 1
    return tokens
