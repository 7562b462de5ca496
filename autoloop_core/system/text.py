"""Text at the system's edge: a command that was written as one string, and our own standard streams."""

import io
import sys


def split_command(text: str) -> list[str]:
    """Quotes group words. A backslash escapes, except on Windows, where it is part of every path."""
    import shlex

    words = shlex.shlex(text, posix=True)
    words.whitespace_split, words.commenters = True, ""
    if sys.platform == "win32":
        words.escape = ""
    return list(words)


def use_utf8() -> None:
    """For files and pipes, which Windows would give a legacy code page. A terminal knows its own encoding."""
    # PowerShell may start what it pipes with a byte order mark.
    for stream, encoding in ((sys.stdin, "utf-8-sig"), (sys.stdout, "utf-8"), (sys.stderr, "utf-8")):
        if isinstance(stream, io.TextIOWrapper) and not stream.isatty():
            stream.reconfigure(encoding=encoding, errors=stream.errors)
