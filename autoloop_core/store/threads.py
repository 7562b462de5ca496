"""Queries on threads."""

from collections.abc import Collection, Iterator

from ..model import codec
from ..model.errors import Damaged
from ..model.loop import QUESTION_SOURCE
from ..model.run import Followup, Thread
from .log import Log
from .schema import HAS_EVENTS, HAS_WORK, OWES_FOLLOWUP

_PAGE = 32


def routed(log: Log, rule: str, source: str, subjects: Collection[str]) -> dict[str, int]:
    """By subject, the threads that there are."""
    among = ", ".join("?" * len(subjects))
    query = f"select subject, id from threads where rule = ? and source = ? and subject in ({among})"
    return dict(log.execute(query, (rule, source, *subjects)))


def led_to(log: Log, source: str, subject: str) -> dict[str, int]:
    """By rule, the thread that has posted on the subject."""
    query = (
        "select rule, id from leads join threads on id = thread where leads.source = ? and leads.subject = ?"
    )
    return dict(log.execute(query, (source, subject)))


def has_plans(log: Log, thread: int) -> bool:
    """Whether a run is under way or to come. A fixed loop's question waits on a thread beside its rounds'."""
    return bool(
        log.value(
            f"""select 1 from threads where rule = (select rule from threads where id = ?1)
            and (id = ?1 or source = ?2) and (running or question not null or {HAS_WORK})""",
            thread,
            QUESTION_SOURCE,
        )
    )


def get(log: Log, thread: int) -> Thread:
    row = log.execute(
        "select rule, subject, last_run, running, question, followup, waiting, source from threads"
        " where id = ?",
        (thread,),
    ).fetchone()
    if row is None:
        raise Damaged(f"thread {thread} is missing; run `autoloop verify`")
    rule, subject, last_run, running, question, owed, waiting, source = row
    followup = codec.load(Followup, owed, f"thread {thread}") if owed else None
    return Thread(thread, rule, subject, last_run, bool(running), question, followup, bool(waiting), source)


def ready_rules(log: Log, owing: bool) -> list[str]:
    """Rules with a thread that could start, the longest unserved first.

    The recursion hops from rule to rule in the index, so a long queue costs nothing.
    """
    ready = OWES_FOLLOWUP if owing else HAS_EVENTS
    return log.column(
        f"""with recursive found (name) as (
            select min(rule) from threads where {ready}
            union all
            select (select min(rule) from threads where {ready} and rule > name)
            from found where name not null
        )
        select name from found left join rules using (name) where name not null order by last_run, name"""
    )


def ready(log: Log, rule: str, owing: bool) -> Iterator[int]:
    """A rule's threads that could start, oldest first. They are read by pages, as the caller writes."""
    query = (
        f"select since, id from threads where {OWES_FOLLOWUP if owing else HAS_EVENTS}"
        f" and rule = ? and (since, id) > (?, ?) order by since, id limit {_PAGE}"
    )
    last = (0, 0)
    while page := log.execute(query, (rule, *last)).fetchall():
        yield from (thread for _, thread in page)
        last = page[-1]


def with_work(log: Log, rule: str) -> list[tuple[int, str]]:
    """Each id and subject. Nothing is decoded, so a damaged thread's work can be dropped too."""
    return log.execute(f"select id, subject from threads where {HAS_WORK} and rule = ?", (rule,)).fetchall()


def owes_run(log: Log, thread: int) -> bool:
    return bool(log.value("select followup is not null from threads where id = ?", thread))


def queued_by_rule(log: Log) -> dict[str, int]:
    return dict(log.execute(f"select rule, count(*) from threads where {HAS_WORK} group by rule"))


def troubles(log: Log, thread: int) -> list[str]:
    return log.column("select cause from troubles where thread = ?", thread)


def of_loop(log: Log, name: str) -> list[Thread]:
    """A loop has few: one for its rounds, one for its question, and its helpers'."""
    return [get(log, thread) for thread in log.column("select id from threads where rule = ?", name)]
