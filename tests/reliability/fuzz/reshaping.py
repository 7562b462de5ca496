"""Changes that keep an input's form. Changed bytes seldom leave JSON whole, or a sentence in known words."""

import json
import re
from contextlib import suppress

ODD_VALUES = (None, True, -1, 10**30, 1e308, "", "\ud800", "a\x00\n..", "x" * 300, "²", [], [[]], {"a": {}})
ODD_WORDS = ("", "0", "24", "31", "60", "999999999", "1.5", "²", "٣", "-", "〇", "十", "\x1b")
_WORD = re.compile(r"[A-Za-z]+|\d+|\S")


def _with_odd_value(value, odd):
    """Each copy of it in which one part is `odd`, also within JSON that a string holds."""
    yield odd
    if isinstance(value, dict):
        for key, part in value.items():
            yield from (value | {key: changed} for changed in _with_odd_value(part, odd))
    elif isinstance(value, list):
        for place, part in enumerate(value):
            yield from ([*value[:place], one, *value[place + 1 :]] for one in _with_odd_value(part, odd))
    elif isinstance(value, str) and value.startswith("{"):
        with suppress(ValueError):
            yield from map(json.dumps, _with_odd_value(json.loads(value), odd))


def with_odd_value(body, odd):
    """Each form of the lines in which one JSON value is `odd`."""
    lines = body.split(b"\n")
    for place, line in enumerate(lines):
        with suppress(ValueError, RecursionError):
            for changed in _with_odd_value(json.loads(line), odd):
                yield b"\n".join([*lines[:place], json.dumps(changed).encode(), *lines[place + 1 :]])


def words_of(body):
    return _WORD.findall(body.decode(errors="replace"))


def with_odd_word(body, odd):
    text = body.decode(errors="replace")
    return ((text[: word.start()] + odd + text[word.end() :]).encode() for word in _WORD.finditer(text))
