"""runs, why and log."""

import json
import sys
import time
from collections.abc import Iterator
from typing import TYPE_CHECKING, Annotated, Any

import typer

from ..text.terminal import minute, one_line
from .output import Json, count, say, show, table
from .session import Session, session

if TYPE_CHECKING:
    from ..store.log import Entry

View = dict[str, Any]
MOST_EVENTS_SHOWN = 5
TERMINAL_FACTS = 40
_PURPOSES = {
    "event": "started",
    "answer": "resumed with the answer",
    "repair": "was asked for the report alone",
    "interrupted": "took up the interrupted run",
    "retry": "tried again",
    "fresh": "started a fresh conversation, because the earlier one was gone",
    "again": "ran again at your word",
}


def runs(
    limit: Annotated[int, typer.Option(min=1, max=10**9, help="How many.")] = 50, as_json: Json = False
) -> None:
    """List runs, newest first."""
    from ..actions.overview import run_list

    with session() as now:
        found = run_list(now.log, limit, now.daemon)
    show(as_json, found, _print_runs if found else "Nothing has run yet.")


def _print_runs(found: list[View]) -> None:
    rows = [
        (
            run["id"],
            minute(run["started"]),
            run["rule"],
            one_line(run["subject"], 30),
            _result(run),
            run["summary"],
        )
        for run in found
    ]
    table(rows, ("run", "started", "rule", "subject", "outcome", "summary"))


def _result(run: View) -> str:
    return f"{run['outcome'] or run['state']}{f' ({late})' if (late := run['late']) else ''}"


def why(run: str, as_json: Json = False) -> None:
    """Follow a run from its event to its cost."""
    from ..actions import explaining
    from ..model.ids import number_of

    with session() as now:
        show(as_json, explaining.why(now.log, now.home, number_of("run", run), now.daemon), print_why)


def print_why(view: View) -> None:
    from ..text.views import dollars

    for ancestor in view["ancestors"]:
        _print_events(ancestor["events"])
        say(f"  ran as {ancestor['run']} under the rule {ancestor['rule']}, which emitted")
    _print_events(view["events"])
    say(f"Rule {view['rule']}", bold=True)
    before = None
    for step in view["runs"]:
        setting = ", ".join(
            filter(None, (step["agent"], step["model"], f"{step['permissions']} in {step['folder']}"))
        )
        say(f"Run {step['id']} {_PURPOSES[step['purpose']]}, {minute(step['started'])}", bold=True)
        if before != (before := (setting, step["conversation"])):
            say(f"  agent: {setting}\n  conversation: {step['conversation']}")
        _print_step(step)
    say(f"Cost {dollars(view['usd'], view['estimated'])}, in {count(len(view['runs']), 'run')}", bold=True)


def _print_events(events: list[View]) -> None:
    for event in events[:MOST_EVENTS_SHOWN]:
        about = "".join(f", {key} {event[key]}" for key in ("subject", "id", "depth") if event[key])
        say(f"Event {event['event']} {event['type']} from {event['source']}{about}", bold=True)
    if len(events) > MOST_EVENTS_SHOWN:
        say(f"  and {len(events) - MOST_EVENTS_SHOWN} more")


def _print_step(step: View) -> None:
    from ..text.views import dollars, duration

    summary = one_line(step["summary"] or "", 1000)
    say(f"  {_result(step)}: {summary}" if summary else f"  {_result(step)}")
    if step["seconds"] is not None:
        usage = step["usage"] or {}
        tokens = sum(amount for name, amount in usage.items() if name.endswith("tokens"))
        used = f", {tokens} tokens" if tokens else ""
        say(f"  took {duration(step['seconds'])}{used}, {dollars(step['usd'], step['estimated'])}")
    for card in step["cards"]:
        if card["kind"] == "question":
            say(f"  question {card['id']}: {one_line(card['title'], 500)}")
            say(
                f"  answer: {one_line(card['answer'], 500)}" if card["answer"] else f"  it is {card['state']}"
            )
    if step["emitted"]:
        say(f"  emitted: {one_line(', '.join(event['type'] for event in step['emitted']), 300)}")
    for part in step["reply"]:
        say(
            f"  {part['step']}: {part['state']}"
            + (f", {one_line(part['detail'], 500)}" if part["detail"] else "")
        )
    say(f"  output: {step['output'] or 'none is kept'}")


def log(
    follow: Annotated[bool, typer.Option("--follow", "-f", help="Go on as facts arrive.")] = False,
    limit: Annotated[
        int | None,
        typer.Option(min=1, max=10**12, help=f"Only the last ones. A terminal gets {TERMINAL_FACTS}."),
    ] = None,
    as_json: Json = False,
) -> None:
    """Show the facts, oldest first. With --follow, --json prints one object a line."""
    from ..model.calendar import stamp

    with session() as now:
        zone, terminal = now.zone, sys.stdout.isatty() and not as_json
        most = limit or (TERMINAL_FACTS if terminal else None)
        entries = _entries(now, max(0, now.log.last_seq() - most) if most else 0, follow)
        if not as_json:
            width = typer.get_terminal_size().columns if terminal else 2000
            for entry in entries:
                say(
                    one_line(
                        f"{entry.seq} {stamp(entry.at, zone)[:19]} {entry.kind} {_body(entry, False)[:4000]}",
                        width,
                    )
                )
            return
        opening = "" if follow else "["
        for entry in entries:
            head = {
                "seq": entry.seq,
                "at": stamp(entry.at, zone),
                "kind": entry.kind,
                "version": entry.version,
            }
            print(f'{opening}{json.dumps(head)[:-1]}, "fact": {_body(entry, True)}}}', flush=follow)
            opening = "" if follow else ","
        print("[]" if opening == "[" else "]", flush=True)


def _entries(now: Session, after: int, follow: bool) -> "Iterator[Entry]":
    while True:
        for entry in now.log.entries(after):
            after = entry.seq
            yield entry
        if not follow:
            return
        time.sleep(0.25)


def _body(entry: "Entry", ascii_only: bool) -> str:
    try:
        body = json.loads(entry.body)
    except ValueError:
        body = {"damaged": str(entry.body)}
    return json.dumps(body, ensure_ascii=ascii_only)
