"""emit."""

import os
import sys
from contextlib import nullcontext
from pathlib import Path
from typing import Annotated, Any

import typer

from ..model.errors import BadInput
from ..model.event import CLI_SOURCE, RUN_SOURCE
from .output import Json, indented, say, show, table
from .session import own_run, session


def emit(
    kind: Annotated[str | None, typer.Argument(metavar="TYPE", help="Such as deploy.failed.")] = None,
    key: Annotated[
        str | None, typer.Option("--id", help="An event with a known id is not run again.")
    ] = None,
    subject: Annotated[str | None, typer.Option(help="Events on one subject share a thread.")] = None,
    link: Annotated[str | None, typer.Option(help="An http or https address.")] = None,
    data: Annotated[str | None, typer.Option(metavar="JSON", help="Anything else.")] = None,
    file: Annotated[Path | None, typer.Option(help="One JSON event or an array of them; - is stdin.")] = None,
    dry_run: Annotated[
        bool, typer.Option("--dry-run", help="Show the rule, permissions and prompt.")
    ] = False,
    as_json: Json = False,
) -> None:
    """Send an event."""
    from ..actions import intake
    from ..host.config.reload import require_config
    from ..model.ids import number_of

    given = _given({"type": kind, "id": key, "subject": subject, "link": link, "data": data}, file)
    run = number_of("run", name) if (name := own_run()) else None
    with session() as now:
        require_config(now.log)
        if dry_run:
            from ..actions.explaining import dry_run as rehearse

            return show(as_json, rehearse(now.log, now.home, CLI_SOURCE, given, run), _print_dry_run)
        receipts = intake.submit(now.log, CLI_SOURCE, given, run)
        if isinstance(receipts, BadInput):
            raise receipts
        taking = {rule for receipt in receipts for rule in receipt.rules}
        later = now.if_down("it runs") + now.if_held(taking) if taking else ""
    lines = [_receipt_line(*receipt) for receipt in receipts] or ["The file holds no events."]
    return show(as_json, {"events": [receipt._asdict() for receipt in receipts]}, "\n".join(lines) + later)


def _given(fields: dict[str, Any], file: Path | None) -> Any:
    from ..decide.envelope import parse_json
    from ..model.event import MAX_BODY_BYTES

    if file is None:
        if fields["type"] is None:
            raise BadInput("the event has no type; give a TYPE, or --file")
        data = fields["data"]
        return fields | {"data": None if data is None else parse_json(os.fsencode(data), "--data")}
    if any(value is not None for value in fields.values()):
        raise BadInput("--file holds the whole event; give it or TYPE and its options, not both")
    try:
        with nullcontext(sys.stdin.buffer) if str(file) == "-" else file.open("rb") as stream:
            return stream.read(MAX_BODY_BYTES + 1)
    except OSError as error:
        raise BadInput(f"cannot read {file} ({error.strerror}); check the path") from None


def _unwanted() -> str:
    return f"No rule takes it from the source `{RUN_SOURCE if own_run() else CLI_SOURCE}`."


def _receipt_line(event: str, duplicate: bool, rules: tuple[str, ...]) -> str:
    if duplicate:
        return f"That id is already stored, as {event}, and is not run again."
    return f"Stored {event} for {', '.join(rules)}." if rules else f"Stored {event}. {_unwanted()}"


def _print_dry_run(shown: list[dict[str, Any]]) -> None:
    for run in shown:
        say(f"{run['type']} would start the rule {run['rule']}", bold=True)
        network = "on" if run["network"] or run["permissions"] == "full" else "off"
        rows = [(key, run[key]) for key in ("agent", "model", "folder", "permissions") if run[key]]
        rows += [("worktree", "one for each thread")] if run["worktree"] else []
        table([*rows, ("network", network), ("prompt", "")], indent="  ")
        indented(run["prompt"])
    say("Nothing was stored." if shown else f"{_unwanted()} Nothing was stored.")
