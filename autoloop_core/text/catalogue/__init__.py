"""The wording of cards, plans and loops. Each language is a module with the same keys and placeholders."""

from importlib import import_module
from typing import Protocol, cast


class Wording(Protocol):
    CARDS: dict[str, tuple[str, str]]  # a title and a text, by topic
    OPTIONS: dict[str, str]  # by what choosing one does
    HOLDS: dict[str, str]  # why work waits, where no card says so
    NOTES: dict[str, str]
    PIECES: dict[str, str]  # what fills in the tables above
    NAMES: dict[str, str]  # kinds, states, outcomes and the other values that `--json` gives in English
    LABELS: dict[str, str]  # of a plan's or a loop's rows and sections
    LOOPS: dict[str, str]  # what those rows say
    CONFIRMING: dict[str, str]  # the lines around a plan
    CADENCE: dict[str, str]
    COUNTS: dict[str, tuple[str, str]]  # one, and any other number
    EVERY: dict[str, str]
    WEEKDAYS: tuple[str, ...]
    SHORT_WEEKDAYS: tuple[str, ...]
    MONTHS: tuple[str, ...]


def wording(language: str) -> Wording:
    """`language` is the configuration's. The other languages are not imported."""
    return cast(Wording, import_module(f"{__name__}.{language}"))
