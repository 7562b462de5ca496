"""doctor."""

import sys
from typing import Any

import typer

from ..model.version import __version__
from ..system.home import Home
from ..text.terminal import one_line
from .output import Json, count, say, show, working
from .session import for_the_person

_COLOURS = {"ok": None, "warning": "yellow", "failed": "red"}


def doctor(as_json: Json = False) -> None:
    """Test what the configuration names, as the daemon sees it. The output is safe to paste."""
    import platform

    from ..work.doctor.exam import examine

    for_the_person("doctor")
    with working("Testing"):
        environment, findings = examine(Home.find())
    view = {
        "ok": all(finding.state != "failed" for finding in findings),
        "version": __version__,
        "python": platform.python_version(),
        "system": sys.platform,
        "environment": environment,
        "checks": [finding._asdict() for finding in findings],
    }
    show(as_json, view, _print_exam)
    if not view["ok"]:
        raise typer.Exit(1)


def _print_exam(view: dict[str, Any]) -> None:
    say(f"autoloop {view['version']}, Python {view['python']}, {view['system']}", bold=True)
    say(f"Tested with {view['environment']} environment.\n")
    for check in view["checks"]:
        say(f"{check['state']:<8} {check['topic']}: {one_line(check['text'], 600)}", _COLOURS[check["state"]])
        if check["fix"]:
            say(f"{'':<8} Fix: {one_line(check['fix'], 600)}")
    states = [check["state"] for check in view["checks"]]
    say(f"\n{count(states.count('failed'), 'failure')}, {count(states.count('warning'), 'warning')}.")
