"""stop, retry, drop, pause and resume."""

from typing import Annotated

import typer

from ..model.ids import number_of, run_id
from .output import Json, count, show
from .session import Session, for_the_person, session

STOP_WAIT_SECONDS = 10
Rule = Annotated[str | None, typer.Argument(help="Without it, everything.")]
Until = Annotated[str | None, typer.Option(help="A duration such as 2h, or a time such as 2027-03-12T09:00.")]


def stop(run: str, as_json: Json = False) -> None:
    """End a run and every process that it started."""
    from ..actions import steering

    for_the_person("stop")
    number = number_of("run", run)
    with session() as now:
        steering.stop(now.log, number, now.daemon)
        ended = wait_for_end(now, [number])
    text = (
        f"Stopped {run_id(number)}."
        if ended
        else f"{run_id(number)} has not ended yet; see `autoloop status`."
    )
    show(as_json, {"run": run_id(number), "stopped": ended}, text)


def wait_for_end(now: Session, numbers: list[int]) -> bool:
    from ..store import runs
    from ..system.waiting import within
    from ..system.wake import wake

    patience = STOP_WAIT_SECONDS if wake(now.home) else 0
    return within(patience, lambda: all(row.id not in numbers for row in runs.running(now.log)), 0.02)


def retry(run: str, as_json: Json = False) -> None:
    """Run it again, with its events, under the rule as it is now."""
    from ..actions import steering

    for_the_person("retry")
    number = number_of("run", run)
    with session() as now:
        steering.retry(now.log, number)
        text = f"{run_id(number)} is queued again.{now.if_down('it runs')}{_still_held(now)}"
    show(as_json, {"run": run_id(number), "queued": True}, text)


def drop(
    rule: str,
    subject: Annotated[str | None, typer.Option(help="Only this subject's.")] = None,
    as_json: Json = False,
) -> None:
    """Discard a rule's queued work. The events stay in the log."""
    from ..actions import steering

    for_the_person("drop")
    with session() as now:
        threads = steering.drop(now.log, rule, subject)
    show(
        as_json, {"rule": rule, "threads": threads}, f"Dropped the queued work of {count(threads, 'thread')}."
    )


def pause(
    rule: Rule = None,
    until: Until = None,
    at_once: Annotated[bool, typer.Option("--now", help="Also end what is running, until `resume`.")] = False,
    as_json: Json = False,
) -> None:
    """Hold one rule or everything. Events are still stored."""
    from ..actions import steering
    from ..model.calendar import stamp

    for_the_person("pause")
    with session() as now:
        end = end_of_pause(now, until)
        ended = steering.pause(now.log, rule, end, at_once)
        wait_for_end(now, ended)
        shown = None if end is None else stamp(end, now.zone)
    command = f"autoloop resume {rule}" if rule else "autoloop resume"
    text = f"Paused {rule or 'everything'} until {shown or f'`{command}`'}."
    cut = f" Ended {count(len(ended), 'run')}, to go on afterwards." if ended else ""
    show(as_json, {"rule": rule, "until": shown, "ended": list(map(run_id, ended))}, text + cut)


def end_of_pause(now: Session, until: str | None) -> float | None:
    from ..decide.schedule import moment_after

    return None if until is None else moment_after(until, now.log.clock(), now.zone)


def resume(rule: Rule = None, as_json: Json = False) -> None:
    """Lift a pause, and try held agents at once."""
    from ..actions import steering

    for_the_person("resume")
    with session() as now:
        steering.resume(now.log, rule)
        text = f"Resumed{f' {rule}' if rule else ''}.{now.if_down('work goes on')}{_still_held(now)}"
    show(as_json, {"rule": rule}, text)


def _still_held(now: Session) -> str:
    from ..actions.overview import held

    waits = [hold for hold in held(now.log) if not hold["due"]]
    return "".join(f"\nStill held: {hold['why']} ({hold['way_out']})" for hold in waits[:10])
