"""Queries on runs."""

from typing import NamedTuple

from ..model import codec
from ..model.ids import run_id, unknown
from ..model.run import Ending, Run, RunSpec, Stop
from .log import Log


class Row(NamedTuple):
    """A run as lists show it. Reading one decodes nothing."""

    id: int
    thread: int
    rule: str
    subject: str
    purpose: str
    depth: int
    conversation: str
    started: float
    ended: float | None
    outcome: str | None
    stop: Stop | None
    ending: str | None
    late: float
    missed: int


_ROWS = f"select {', '.join(Row._fields)} from runs"


def get(log: Log, run: int) -> Run:
    row = log.execute(
        "select thread, spec, started, handle, stop, ended, ending from runs where id = ?", (run,)
    ).fetchone()
    if row is None:
        raise unknown("run", run_id(run))
    thread, spec, started, handle, stop, ended, ending = row
    what = f"run {run_id(run)}"
    decoded = codec.load(Ending, ending, what) if ending else None
    return Run(run, thread, codec.load(RunSpec, spec, what), started, handle, stop, ended, decoded)


def row(log: Log, run: int) -> Row:
    found = log.execute(f"{_ROWS} where id = ?", (run,)).fetchone()
    if found is None:
        raise unknown("run", run_id(run))
    return Row._make(found)


def running(log: Log) -> list[Row]:
    return list(map(Row._make, log.execute(f"{_ROWS} where ended is null order by id")))


def newest(log: Log, most: int) -> list[Row]:
    return list(map(Row._make, log.execute(f"{_ROWS} order by id desc limit ?", (most,))))


def line_of(log: Log, run: int) -> list[int]:
    """The run with all that it follows and all that follow it."""
    return log.column(
        """with recursive
            earlier (id) as (
                select ? union select after from runs join earlier using (id) where after not null
            ),
            line (id) as (
                select min(id) from earlier union select runs.id from runs join line on after = line.id
            )
        select id from line order by id""",
        run,
    )


def in_use(log: Log, run: int) -> bool:
    """Whether the run belongs to a conversation that is running, owes a run or waits for an answer."""
    return bool(
        log.value(
            """select 1 from runs join threads on threads.id = runs.thread
            join runs last on last.id = last_run
            where runs.id = ?1 and runs.conversation = last.conversation
            and (running or question not null or followup not null)
            union all select 1 from cards where run = ?1 and state = 'open' and kind = 'question'""",
            run,
        )
    )


def ended_before(log: Log, run: int, moment: float) -> bool:
    return bool(log.value("select ended < ? from runs where id = ?", moment, run))


def failures(log: Log, rule: str) -> int:
    return int(log.value("select failures from rules where name = ?", rule) or 0)


def latest_of(log: Log, rule: str) -> Row | None:
    latest = log.value("select last_run from rules where name = ?", rule)
    return None if latest is None else row(log, latest)


def with_findings(log: Log, rule: str) -> list[int]:
    """What was said in reply to a result is none."""
    return log.column(
        """select id from runs where rule = ? and outcome = 'done' and (purpose = 'event'
        or json_valid(spec) and json_extract(spec, '$.followup.answer.chat') is null)""",
        rule,
    )


def latest_trouble(log: Log, rule: str, among: int) -> Row | None:
    found = log.execute(
        f"select * from ({_ROWS} where rule = ? order by id desc limit ?)"
        " where outcome in ('failed', 'unclear', 'blocked', 'held')",
        (rule, among),
    ).fetchone()
    return found and Row._make(found)


def usual_cost(log: Log, agent: str, among: int) -> float | None:
    """What a run of the agent has lately cost, on average."""
    found: float | None = log.value(
        """select avg(json_extract(ending, '$.usd')) from (select * from runs order by id desc limit ?)
        where outcome in ('done', 'nothing', 'ask') and json_valid(spec) and json_valid(ending)
        and json_extract(spec, '$.rule.agent.name') = ?
        and json_extract(spec, '$.rule.role') != 'planning'""",
        among,
        agent,
    )
    return found


def latest_in_conversation(log: Log, run: int) -> int:
    return int(
        log.value(
            """select max(later.id) from runs given join runs later using (rule, conversation)
            where given.id = ?1 and later.id >= ?1""",
            run,
        )
    )
