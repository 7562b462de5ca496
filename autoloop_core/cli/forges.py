"""screened, admit and worktrees."""

from typing import Annotated, Any

import typer

from ..text.terminal import minute, one_line
from .output import Json, say, show, table
from .session import for_the_person, session

View = dict[str, Any]
_WHY = {"untrusted": "is not trusted", "unverified": "is not yet verified"}


def screened(
    limit: Annotated[int, typer.Option(min=1, max=10**9, help="How many.")] = 50, as_json: Json = False
) -> None:
    """List the events that a rule wants and that wait for trust, newest first."""
    from ..actions import screening

    with session() as now:
        found = screening.listing(now.log, 0, limit)
    show(as_json, found, _print_screened if found else "No event waits for trust.")


def screened_row(event: View) -> tuple[str, ...]:
    why = f"{one_line(event['actor'], 40) or 'its actor'} {_WHY[event['state']]}"
    return event["event"], minute(event["at"]), event["type"], event["subject"], why


def _print_screened(found: list[View]) -> None:
    table(list(map(screened_row, found)), ("event", "came", "type", "subject", "why"))
    say("\n`autoloop admit EVENT` lets one through.")


def admit(event: str, as_json: Json = False) -> None:
    """Let through one event whose actor is not trusted."""
    from ..actions import screening
    from ..model.ids import event_id, number_of

    for_the_person("admit")
    number = number_of("event", event)
    with session() as now:
        rules = screening.admit(now.log, number)
    taken = f" for {', '.join(rules)}.{now.if_down('it runs')}" if rules else ", but no rule wants it now."
    show(as_json, {"event": event_id(number), "rules": rules}, f"Admitted {event_id(number)}{taken}")


def worktrees(as_json: Json = False) -> None:
    """List the threads' worktrees."""
    from ..actions.worktrees import listing

    with session() as now:
        found = listing(now.log, now.home)
    show(as_json, found, _print_worktrees if found else "There are no worktrees.")


def _print_worktrees(found: list[View]) -> None:
    rows = [
        (tree["folder"], tree["last_run"], "in use" if tree["in_use"] else "idle", tree["subject"])
        for tree in found
    ]
    table(rows, ("folder", "last run", "state", "subject"))
