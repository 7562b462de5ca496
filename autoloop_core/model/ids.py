"""Ids as people see them: r12 is a run, c3 a card and e7 an event."""

import re

from .errors import BadInput

_LISTED_BY = {"run": "runs", "card": "cards --all", "event": "screened"}


def run_id(number: int) -> str:
    return f"r{number}"


def card_id(number: int) -> str:
    return f"c{number}"


def event_id(number: int) -> str:
    return f"e{number}"


def unknown(kind: str, name: str) -> BadInput:
    return BadInput(f"there is no {kind} {name[:40]!r}; `autoloop {_LISTED_BY[kind]}` lists them")


def number_of(kind: str, text: str) -> int:
    """Read an id with or without its letter, in either case and either width."""
    from unicodedata import normalize

    found = re.fullmatch(rf"{kind[0]}?(\d{{1,15}})", normalize("NFKC", text).strip().lower())
    if not found:
        raise unknown(kind, text)
    return int(found[1])
