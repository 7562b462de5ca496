"""Text from agents and events, made harmless for a terminal."""

import re

# Control characters, direction overrides and lone surrogates.
_UNSAFE = re.compile("[\x00-\x08\x0b-\x1f\x7f-\x9f\u2028-\u202e\u2066-\u2069\ud800-\udfff]")
_LABEL_WIDTH = 12


def safe(text: str) -> str:
    return _UNSAFE.sub(lambda found: ascii(found[0])[1:-1], text.replace("\r\n", "\n"))


def one_line(text: str, most: int = 100) -> str:
    line = safe(" ".join(text.split()))
    return line if len(line) <= most else line[: most - 1] + "…"


def minute(stamp: str | None) -> str:
    return stamp[:16].replace("T", " ") if stamp else ""


def width(text: str) -> int:
    """The columns that text takes on a screen."""
    if text.isascii():
        return len(text)
    from rich.cells import cell_len

    return cell_len(text)


def labelled(label: str, text: str) -> str:
    return f"{label}{' ' * (_LABEL_WIDTH - width(label))} {' '.join(text.split())}"
