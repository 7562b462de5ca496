"""Text that stays text where a platform reads Markdown."""

import re

_UNSEEN = "\u200b"
_FULL_WIDTH = 0xFEE0
_INLINE_MARKUP = re.compile(
    r"[*`]|<(?=\S)|\](?=\s*[(\[:])|&(?=#?\w+;)|\\(?![^\W_])|~(?=~)|(?<=[^\s/])~|(?<![^\W_])_|_(?![^\W_])"
)
_BLOCK_MARKUP = re.compile(r"^(?=[ \t#>+=|:~-]|\d+[.)])", re.MULTILINE)


def inert(text: str) -> str:
    """For where only Markdown can be sent.

    Chat clients do not agree on backslash escapes. So a character that could be markup becomes its
    full-width twin, and a line that could open a block begins with a space of no width.
    """
    text = _INLINE_MARKUP.sub(lambda found: widened(found[0]), "\n".join(text.splitlines()))
    return _BLOCK_MARKUP.sub(_UNSEEN, text)


def widened(marks: str) -> str:
    return "".join(chr(ord(mark) + _FULL_WIDTH) for mark in marks)
