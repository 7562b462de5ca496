"""Events, threads, runs and what they spend."""

from sqlite3 import Connection

from ...model import facts
from ...model.calendar import month_of
from ...model.codec import dump
from ...model.hold import Spend
from .registry import folds, folds_in_bulk

ALL_RULES = ""


@folds_in_bulk
def _threads_opened(batch: dict[int, facts.ThreadOpened], db: Connection, at: float) -> None:
    db.executemany("insert into threads (id, rule, source, subject) values (?, ?, ?, ?)", batch.values())


@folds_in_bulk
def _events_received(batch: dict[int, facts.EventReceived], db: Connection, at: float) -> None:
    db.executemany(
        "insert into events values (?, ?, ?, ?, ?, ?, ?, ?, ?)",
        [
            (number, seq, source, event.id, event.type, event.subject, depth, chain, run)
            for seq, (number, (source, depth, chain, run), event, _, _) in batch.items()
        ],
    )
    _queue(db, [(thread, fact.id, seq) for seq, fact in batch.items() for thread in fact.threads])
    for fact in batch.values():
        if fact.standing and fact.standing.screened:
            state = "unverified" if fact.standing.trusted is None else "untrusted"
            db.execute("insert into screened values (?, ?, ?, ?)", (fact.id, fact.standing.actor, state, at))


@folds
def _event_admitted(fact: facts.EventAdmitted, db: Connection, seq: int, at: float) -> None:
    db.execute("delete from screened where event = ?", (fact.id,))
    _queue(db, [(thread, fact.id, seq) for thread in fact.threads])


@folds
def _event_distrusted(fact: facts.EventDistrusted, db: Connection, seq: int, at: float) -> None:
    db.execute("update screened set state = 'untrusted' where event = ?", fact)


@folds
def _route_added(fact: facts.RouteAdded, db: Connection, seq: int, at: float) -> None:
    db.execute("insert or ignore into leads values (?, ?, ?)", fact)


def _queue(db: Connection, arrivals: list[tuple[int, int, int]]) -> None:
    """Each is a thread, an event, and the place in the log from which it waits."""
    db.executemany("insert into queue values (?, ?)", [arrival[:2] for arrival in arrivals])
    # A thread that already waits is left alone, and so are the pages of its indexes.
    db.executemany(
        "update threads set waiting = 1, since = coalesce(since, ?3) where id = ?1 and not waiting", arrivals
    )


@folds
def _events_dropped(fact: facts.EventsDropped, db: Connection, seq: int, at: float) -> None:
    _take(db, fact.thread, fact.events, seq)


def _take(db: Connection, thread: int, events: tuple[int, ...], seq: int) -> None:
    """A thread that still has events goes to the back of its rule's queue."""
    db.executemany("delete from queue where thread = ? and event = ?", [(thread, event) for event in events])
    left = db.execute("select 1 from queue where thread = ? limit 1", (thread,)).fetchone()
    db.execute(
        "update threads set waiting = ?1, since = iif(?1 or followup not null, ?2, null) where id = ?3",
        (bool(left), seq, thread),
    )


@folds
def _run_started(fact: facts.RunStarted, db: Connection, seq: int, at: float) -> None:
    spec, rule = fact.spec, fact.spec.rule.name
    after = spec.followup.after if spec.followup else None
    db.execute(
        """insert into runs (id, thread, rule, subject, purpose, after, depth, chain, outside, conversation,
        day, started, late, missed, spec) values (?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?)""",
        (
            *(fact.id, fact.thread, rule, spec.subject, spec.purpose, after, spec.depth, spec.chain),
            *(spec.outside, spec.conversation.id, fact.day, at, *spec.lateness(at), dump(spec)),
        ),
    )
    db.execute(
        "update threads set running = 1, last_run = ?, followup = null where id = ?", (fact.id, fact.thread)
    )
    _take(db, fact.thread, spec.events, seq)
    db.execute(
        "insert into rules (name, last_run) values (?1, ?2) on conflict do update set last_run = ?2",
        (rule, fact.id),
    )
    _charge(db, fact.day, rule, Spend(runs=1))


@folds
def _conversation_opened(fact: facts.ConversationOpened, db: Connection, seq: int, at: float) -> None:
    db.execute("update runs set handle = ? where id = ?", (fact.handle, fact.run))


@folds
def _stop_requested(fact: facts.StopRequested, db: Connection, seq: int, at: float) -> None:
    db.execute("update runs set stop = ? where id = ?", (fact.how, fact.run))


@folds
def _run_ended(fact: facts.RunEnded, db: Connection, seq: int, at: float) -> None:
    ending = fact.ending
    for thread, rule, day in db.execute(
        "update runs set ended = ?, outcome = ?, ending = ? where id = ? returning thread, rule, day",
        (at, ending.outcome, dump(ending), fact.run),
    ).fetchall():
        db.execute("update threads set running = 0 where id = ?", (thread,))
        db.execute("update rules set failures = ? where name = ?", (fact.failures, rule))
        db.execute("update loops set changed = ? where name = ?", (seq, rule))
        if fact.trouble:
            db.execute("insert or ignore into troubles values (?, ?)", (thread, fact.trouble))
        elif ending.succeeded:
            db.execute("delete from troubles where thread = ?", (thread,))
        tokens = ending.usage.tokens if ending.usage else 0
        _charge(db, day, rule, Spend(0, ending.usd, ending.usd if ending.estimated else 0, tokens))


def _charge(db: Connection, day: str, rule: str, spend: Spend) -> None:
    """Totals are kept beside their parts, so a limit is checked by key however long the history."""
    db.executemany(
        """insert into spend values (?, ?, ?, ?, ?, ?) on conflict do update set runs = runs + excluded.runs,
        usd = round(usd + excluded.usd, 9), estimated_usd = round(estimated_usd + excluded.estimated_usd, 9),
        tokens = tokens + excluded.tokens""",
        [(period, name, *spend) for period in (day, month_of(day)) for name in (rule, ALL_RULES)],
    )


@folds
def _followup_set(fact: facts.FollowupSet, db: Connection, seq: int, at: float) -> None:
    db.execute(
        "update threads set followup = ?, since = ? where id = ?",
        (fact.followup and dump(fact.followup), seq, fact.thread),
    )
