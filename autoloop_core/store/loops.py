"""Queries on loops."""

from ..model import codec
from ..model.loop import Job, Loop, Memory, Timer
from .log import Log
from .schema import BOOKED, LIVE, UNSETTLED


def get(log: Log, name: str) -> Job | None:
    row = log.execute("select loop, timer, memory from loops where name = ?", (name,)).fetchone()
    if row is None:
        return None
    loop, timer, memory = row
    what = f"loop {name}"
    return Job(codec.load(Loop, loop, what), codec.load(Timer, timer, what), codec.load(Memory, memory, what))


def names(log: Log, every: bool, most: int = -1) -> list[str]:
    return log.column(
        f"select name from loops {'' if every else f'where {LIVE}'} order by made limit ?", most
    )


def live_totals(log: Log) -> tuple[int, float]:
    """How many there are, and their runs a day together."""
    count, runs_per_day = log.execute(
        f"select count(*), total(runs_per_day) from loops where {LIVE}"
    ).fetchone()
    return count, runs_per_day


def next_name(log: Log) -> str:
    latest = log.value("select name from loops where not from_file order by rowid desc limit 1")
    return f"j{int(latest[1:]) + 1 if latest else 1}"


def from_file(log: Log) -> list[str]:
    return log.column("select name from loops where from_file")


def due(log: Log, now: float, most: int) -> list[str]:
    return log.column(f"select name from loops where {BOOKED} and due <= ? order by due limit ?", now, most)


def next_due(log: Log) -> float | None:
    found: float | None = log.value(f"select min(due) from loops where {BOOKED}")
    return found


def checking(log: Log) -> list[str]:
    return log.column("select name from loops where checking")


def idle_and_unsettled(log: Log, most: int) -> list[str]:
    """Those with nothing under way, and either nothing booked or helpers whose results are in."""
    return log.column(
        f"""select name from loops where {UNSETTLED} and checking is not 1 and not exists (
            select 1 from threads where rule = name
            and (running or question not null or followup not null or waiting > 0)
        ) limit ?""",
        most,
    )


def changed_since(log: Log, seq: int, most: int) -> list[tuple[int, str]]:
    query = "select changed, name from loops where changed > ? order by changed limit ?"
    return log.execute(query, (seq, most)).fetchall()


def skipped(log: Log, name: str) -> int:
    return int(log.value("select skipped from loops where name = ?", name))


def state(log: Log, name: str) -> str | None:
    found: str | None = log.value("select state from loops where name = ?", name)
    return found


def timed_after(log: Log, now: float) -> list[tuple[str, float]]:
    """Loops whose timer was set at a time that is still to come, and that time."""
    return log.execute("select name, timed from loops where timed > ?", (now,)).fetchall()


def agents_chosen(log: Log) -> list[tuple[str | None, str | None]]:
    """Each pair of agent and profile that a live loop names."""
    return log.execute(
        f"""select distinct json_extract(loop, '$.agent'), json_extract(loop, '$.profile') from loops
        where {LIVE} and not from_file and json_valid(loop)"""
    ).fetchall()


def newest(log: Log, most: int) -> list[str]:
    """So many of the live ones, and then those of all that changed last."""
    live = log.column(f"select name from loops where {LIVE} order by made desc limit ?", most)
    return live + log.column("select name from loops order by changed desc limit ?", most)
