"""Turns what a program said into a failure of the right kind."""

from autoloop_core.api import Exit, Failure

LONGEST_MESSAGE = 400


def one_line(text: str) -> str:
    printable = "".join(c if c.isprintable() else " " for c in text[: 10 * LONGEST_MESSAGE])
    return " ".join(printable.split())[:LONGEST_MESSAGE]


def crashed(program: str, ended: Exit) -> Failure:
    last_words = one_line(ended.stderr.strip().rpartition("\n")[2])
    return Failure("error", f"{program} exited with code {ended.code}: {last_words or 'nothing on stderr'}")
