"""The entry point, and the one place where an error becomes a line and an exit code."""

import gc
import os
import re
import sqlite3
import sys
from importlib import import_module
from typing import Annotated

import typer

from ..model.errors import AutoloopError, BadInput, Declined
from ..model.version import __version__
from ..system.text import use_utf8
from ..text.terminal import one_line

# Each command is the function of its name, with a trailing _ where that name is taken.
MODULES = {
    "tryout": ("try",),
    "init": ("init",),
    "check": ("check",),
    "serve": ("serve",),
    "service": ("service",),
    "secret": ("secret",),
    "doctor": ("doctor",),
    "status": ("status", "spend"),
    "emit": ("emit",),
    "loop": ("loop", "schedule"),
    "jobs": ("job",),
    "cards": ("cards", "answer", "dismiss"),
    "chat": ("chat", "acp"),
    "reaching": ("pair", "test-card"),
    "history": ("runs", "why", "log"),
    "steering": ("stop", "retry", "drop", "pause", "resume"),
    "forges": ("screened", "admit", "worktrees"),
    "storage": ("verify", "rebuild", "backup", "restore"),
    "plugins": ("plugins",),
    "mcp": ("mcp",),
    "completion": ("completion",),
}
COMPLETING = "_AUTOLOOP_COMPLETE"


def _show_version(wanted: bool) -> None:
    if wanted:
        print(f"autoloop {__version__}")
        raise typer.Exit


def _root(
    version: Annotated[
        bool, typer.Option("--version", callback=_show_version, is_eager=True, help="Show the version.")
    ] = False,
) -> None:
    """Hand events to a command-line agent, and come back only for a decision. Start with `autoloop try`."""


def build(wanted: str | None = None) -> typer.Typer:
    """Building a command costs time, so one that is named is built alone."""
    app = typer.Typer(
        callback=_root,
        add_completion=COMPLETING in os.environ,
        rich_markup_mode=None,
        pretty_exceptions_enable=False,
        context_settings={"help_option_names": ["-h", "--help"]},
    )
    commands = {name: module for module, names in MODULES.items() for name in names}
    for name in [wanted] if wanted in commands else commands:
        members = vars(import_module(f"{__package__}.{commands[name]}"))
        command = members.get(f"{name}_") or members[name.replace("-", "_")]
        if isinstance(command, typer.Typer):
            app.add_typer(command, name=name)
        else:
            app.command(name)(command)
    return app


def run(arguments: list[str]) -> int:
    if re.search("[\ud800-\udfff]", "".join(arguments)):
        return _fail("an argument is not valid text in this terminal's encoding; type it again", 2)
    try:
        code = build(next(iter(arguments), None))(arguments or ["--help"], "autoloop", standalone_mode=False)
    except typer.TyperException as error:
        return _fail(f"{error.format_message()} See --help.", 2)
    except typer.Abort:
        return _fail("stopped", 1)
    except (AutoloopError, OSError) as error:
        return _fail(
            str(error), 2 if isinstance(error, BadInput) else 3 if isinstance(error, Declined) else 1
        )
    except sqlite3.Error as error:
        from ..store.log import trouble

        return _fail(str(trouble(error)), 1)
    return code if isinstance(code, int) else 0


def _fail(message: str, code: int) -> int:
    print(f"autoloop: {one_line(message, 2000)}", file=sys.stderr)
    return code


def main() -> None:
    use_utf8()
    code = run(sys.argv[1:])
    # Python would otherwise search every imported module for garbage as it exits: a tenth of a command.
    gc.freeze()
    sys.exit(code)
