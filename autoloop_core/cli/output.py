"""Printing. Every text passes through `safe`, since most of it comes from agents and events."""

import json
import os
import sys
from collections.abc import Callable, Sequence
from contextlib import AbstractContextManager, nullcontext
from typing import Annotated, Any, TypeVar

import typer

from ..text.terminal import labelled, one_line, safe, width

T = TypeVar("T")
Json = Annotated[bool, typer.Option("--json", help="Print JSON.")]


def say(text: str = "", colour: str | None = None, bold: bool = False, err: bool = False) -> None:
    plain = bool(os.environ.get("NO_COLOR")) or not (colour or bold)
    typer.echo(safe(text) if plain else typer.style(safe(text), fg=colour, bold=bold), err=err)


def warn(text: str) -> None:
    say(f"Warning: {text}", "yellow", err=True)


def working(text: str) -> AbstractContextManager[object]:
    """Shows that something slow is under way, on a terminal only."""
    if not sys.stderr.isatty():
        return nullcontext()
    from rich.console import Console

    return Console(stderr=True).status(text)


def show(as_json: bool, value: T, render: Callable[[T], None] | str) -> None:
    if as_json:
        print(json.dumps(value, indent=1), flush=True)
    elif isinstance(render, str):
        say(render)
    else:
        render(value)


def table(rows: Sequence[Sequence[Any]], head: Sequence[str] | None = None, indent: str = "") -> None:
    """Columns are lined up by their width on screen. The last one takes the room that is left."""
    cells = [
        [one_line("" if cell is None else str(cell), 300) for cell in row]
        for row in ([head] if head else []) + [*rows]
    ]
    widths = [max(map(width, column)) for column in zip(*cells, strict=True)]
    room = typer.get_terminal_size().columns - len(indent) - sum(widths[:-1]) - 2 * len(widths)
    for position, (*first, last) in enumerate(cells):
        padded = [cell + " " * (most - width(cell)) for cell, most in zip(first, widths, strict=False)]
        line = "  ".join([*padded, one_line(last, max(room, 20)) if sys.stdout.isatty() else last])
        say(indent + line.rstrip(), bold=bool(head) and position == 0)


def fields(rows: Sequence[tuple[str, str]]) -> None:
    """Labels and their values, which are never cut: the person may be about to agree to them."""
    for label, text in rows:
        say(f"  {labelled(label, text)}")


def indented(text: str, indent: str = "    ") -> None:
    for line in text.splitlines():
        say(indent + line)


def count(number: int, noun: str) -> str:
    return f"{number} {noun}{'' if number == 1 else 's'}"
