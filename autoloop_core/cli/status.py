"""status and spend."""

import time
from typing import Annotated, Any

import typer

from ..system.home import Home
from ..system.service.advice import to_restart, to_start
from ..text.terminal import minute, one_line
from .forges import screened_row
from .jobs import loop_row
from .output import Json, count, say, show, table
from .session import session

View = dict[str, Any]
MOST_SHOWN = 10


def status(
    watch: Annotated[bool, typer.Option("--watch", help="Show it anew every two seconds.")] = False,
    as_json: Json = False,
) -> None:
    """Show everything at a glance."""
    from ..actions import overview

    while True:
        with session() as now:
            view = overview.status(now.log, now.daemon)
        if watch and not as_json:
            typer.echo("\x1b[H\x1b[2J", nl=False)
        show(as_json, view, _print_status)
        if not watch:
            return
        time.sleep(2)


def _print_status(view: View) -> None:
    _print_daemon(view["daemon"])
    for problem in _problems(view):
        say(f"Problem: {one_line(problem, 1000)}", "red")
    for note in view["notes"]:
        say(f"Note: at {minute(note['at'])}, {note['text']}")
    say(_spend_line(view["spend"]))
    say(f"{len(view['running'])} running, {view['queued']} queued, {count(view['open_notices'], 'notice')}")
    for title, key in (
        ("Running", "running"),
        ("Interrupted, and taken up at the next start", "interrupted"),
    ):
        _section(
            title,
            [
                (run["id"], run["rule"], f"since {minute(run['started'])}", run["subject"])
                for run in view[key]
            ],
        )
    questions = [(card["id"], card["title"]) for card in view["questions"]]
    _section("Questions (autoloop answer)", questions, view["open_questions"])
    _section("Screened (autoloop admit)", list(map(screened_row, view["screened"])), view["screened_lately"])
    replies = [
        (step["run"], step["step"], step["to"], step["error"] or "waiting") for step in view["replies"]
    ]
    _section("Replies not yet delivered", replies)
    if view["held"]:
        say("\nHeld", bold=True)
    for hold in view["held"][:MOST_SHOWN]:
        until = f", until {minute(hold['until'])}" if hold["until"] else ""
        say(f"  {one_line(hold['why'], 200)}{until}\n    {hold['way_out']}")
    _more(len(view["held"]))
    _section("Rules", [_rule_row(rule) for rule in view["rules"]])
    _section("Loops (autoloop job list)", list(map(loop_row, view["loops"])), view["live_loops"])
    if view["rules"] or view["loops"]:
        say("\nThese are all that can spend. `autoloop pause` holds them all.")


def _print_daemon(daemon: View) -> None:
    from ..text.views import duration

    home = Home.find()
    tick = "" if daemon["tick_age"] is None else f", last tick {duration(daemon['tick_age'])} ago"
    if not daemon["running"]:
        say(f"The daemon is not running{tick}. Nothing runs until {to_start(home)}.", "red")
    elif daemon["stalled"]:
        say(f"The daemon is stalled{tick}. Check the disk, or run {to_restart(home)}.", "red")
    else:
        listening = f", listening on {daemon['listening']}" if daemon["listening"] else ""
        say(f"The daemon is running (pid {daemon['pid']}){tick}{listening}.", "green")
    if daemon["outdated"]:
        say(f"It started before this version was installed. Run {to_restart(home)}.", "yellow")
    if daemon["unauthorized"]:
        say(f"It has turned away {count(daemon['unauthorized'], 'request')} with a wrong token.")


def _problems(view: View) -> list[str]:
    return [
        *([view["config_error"]] if view["config_error"] else []),
        *(f"{plugin['name']}: {plugin['error']}" for plugin in view["plugins"]),
        *(f"{count(number, 'item')} not delivered to {name}" for name, number in view["undelivered"].items()),
    ]


def _rule_row(rule: View) -> tuple[str, ...]:
    last = rule["last_run"]
    latest = f"{last['id']} {last['outcome'] or 'started'}, {minute(last['at'])}" if last else "not run yet"
    return rule["name"], rule["state"], rule["agent"], rule["permissions"], f"{rule['queued']} queued", latest


def _section(title: str, rows: list[Any], total: int | None = None) -> None:
    if rows:
        say(f"\n{title}", bold=True)
        table(rows[:MOST_SHOWN], indent="  ")
        _more(total or len(rows))


def _more(total: int) -> None:
    if total > MOST_SHOWN:
        say(f"  and {total - MOST_SHOWN} more")


def _spend_line(totals: View) -> str:
    from ..text.views import dollars

    today, month, limits = totals["today"], totals["month"], totals["limits"]
    return (
        f"Today {_amount(today)} of {dollars(limits['usd_per_day'])}, in {today['runs']} of "
        f"{limits['runs_per_day']} runs. This month {_amount(month)} of {dollars(limits['usd_per_month'])}."
    )


def _amount(spent: View) -> str:
    from ..text.views import dollars

    if 0 < spent["estimated_usd"] < spent["usd"]:
        return f"{dollars(spent['usd'])} ({dollars(spent['estimated_usd'])} of it estimated)"
    return dollars(spent["usd"], spent["estimated_usd"] > 0)


def spend(
    days: Annotated[int, typer.Option(min=1, max=3660, help="How far back.")] = 30, as_json: Json = False
) -> None:
    """Show usage by day and rule."""
    from ..actions import overview

    with session() as now:
        show(as_json, overview.spending(now.log, days), _print_spend)


def _print_spend(view: View) -> None:
    rows = [(row["day"], row["rule"], row["runs"], row["tokens"], _amount(row)) for row in view["days"]]
    if rows:
        table(rows, ("day", "rule", "runs", "tokens", "cost"))
        say()
    say(_spend_line(view))
    say("The caps for a day and a month act between runs, so a run under way can pass them.")
