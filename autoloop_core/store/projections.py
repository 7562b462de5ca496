"""How each fact changes the tables. Live writes and replays both come through here."""

from collections.abc import Callable
from sqlite3 import Connection
from typing import Any, TypeVar

from ..model import facts
from ..model.calendar import month_of
from ..model.codec import dump
from ..model.hold import Spend
from ..model.ids import card_id
from ..model.outbox import Sent, Step

ALL_RULES = ""
_STEP = "via = ?1 and name = ?2 and key = ?3"
_Fold = TypeVar("_Fold", bound=Callable[[Any, Connection, Any, float], None])
_FOLDS: dict[type, Callable[[Any, Connection, Any, float], None]] = {}


def project(fact: facts.Fact, db: Connection, seq: int | None, at: float) -> None:
    if fold := _FOLDS.get(type(fact)):
        fold(fact, db, seq, at)


def folds(fold: _Fold) -> _Fold:
    _FOLDS[fold.__annotations__["fact"]] = fold
    return fold


@folds
def _config_loaded(fact: facts.ConfigLoaded, db: Connection, seq: int, at: float) -> None:
    db.execute("insert or replace into config values (1, ?, ?, null)", (seq, fact.digest))


@folds
def _config_rejected(fact: facts.ConfigRejected, db: Connection, seq: int, at: float) -> None:
    db.execute("insert or replace into config values (1, (select fact from config), ?, ?)", fact)


@folds
def _thread_opened(fact: facts.ThreadOpened, db: Connection, seq: int, at: float) -> None:
    db.execute("insert into threads (id, rule, source, subject) values (?, ?, ?, ?)", fact)


@folds
def _event_received(fact: facts.EventReceived, db: Connection, seq: int, at: float) -> None:
    event, (source, depth, chain, run) = fact.event, fact.origin
    db.execute(
        "insert into events values (?, ?, ?, ?, ?, ?, ?, ?, ?)",
        (fact.id, seq, source, event.id, event.type, event.subject, depth, chain, run),
    )
    _queue(db, fact.id, fact.threads, seq)
    if fact.standing and fact.standing.screened:
        state = "unverified" if fact.standing.trusted is None else "untrusted"
        db.execute("insert into screened values (?, ?, ?, ?)", (fact.id, fact.standing.actor, state, at))


@folds
def _event_admitted(fact: facts.EventAdmitted, db: Connection, seq: int, at: float) -> None:
    db.execute("delete from screened where event = ?", (fact.id,))
    _queue(db, fact.id, fact.threads, seq)


@folds
def _event_distrusted(fact: facts.EventDistrusted, db: Connection, seq: int, at: float) -> None:
    db.execute("update screened set state = 'untrusted' where event = ?", fact)


@folds
def _route_added(fact: facts.RouteAdded, db: Connection, seq: int, at: float) -> None:
    db.execute("insert or ignore into leads values (?, ?, ?)", fact)


def _queue(db: Connection, event: int, threads: tuple[int, ...], seq: int) -> None:
    for thread in threads:
        db.execute("insert into queue values (?, ?)", (thread, event))
        db.execute(
            "update threads set waiting = waiting + 1, since = coalesce(since, ?) where id = ?", (seq, thread)
        )


@folds
def _events_dropped(fact: facts.EventsDropped, db: Connection, seq: int, at: float) -> None:
    _take(db, fact.thread, fact.events, seq)


def _take(db: Connection, thread: int, events: tuple[int, ...], seq: int) -> None:
    """A thread that still has events goes to the back of its rule's queue."""
    taken = db.executemany(
        "delete from queue where thread = ? and event = ?", [(thread, event) for event in events]
    ).rowcount
    db.execute(
        "update threads set waiting = waiting - ?1, since = iif(waiting > ?1 or followup not null, ?2, null)"
        " where id = ?3",
        (taken, seq, thread),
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


@folds
def _card_opened(fact: facts.CardOpened, db: Connection, seq: int, at: float) -> None:
    card = fact.card
    db.execute(
        "insert into cards values (?, ?, 'open', ?, ?, ?, ?, ?, 0, null, ?)",
        (fact.id, card.kind, card.cause, card.run, card.thread, at, fact.due, dump(card)),
    )
    db.execute("update threads set question = ? where id = ?", (fact.id, card.thread))
    _deliver(db, fact.id, card.notify, seq)


@folds
def _card_closed(fact: facts.CardClosed, db: Connection, seq: int, at: float) -> None:
    db.execute(
        "update cards set state = ?, answer = ?, due = null where id = ?", (fact.state, fact.answer, fact.id)
    )
    db.execute(
        "update threads set question = null where id = (select thread from cards where id = ?)", (fact.id,)
    )
    db.execute("delete from outbox where lane = ?", (card_id(fact.id),))


@folds
def _card_reminded(fact: facts.CardReminded, db: Connection, seq: int, at: float) -> None:
    db.execute("update cards set reminders = reminders + 1, due = ? where id = ?", (fact.due, fact.id))
    _deliver(db, fact.id, fact.notify, seq)


def _deliver(db: Connection, card: int, notify: tuple[str, ...], seq: int) -> None:
    """A reminder has a new key, and takes the place of a card that has not yet arrived."""
    for name in notify:
        opened, reminders = db.execute("select opened, reminders from cards where id = ?", (card,)).fetchone()
        key, lane = f"{opened:.0f}-{card}-{reminders}", card_id(card)
        db.execute("delete from outbox where lane = ? and name = ?", (lane, name))
        _send(db, Step("notifier", name, key, lane, "card", {"card": card}), seq)


def _send(db: Connection, step: Step, seq: int) -> None:
    row = (*step[:5], dump(step.details), step.run, seq)
    db.execute("insert into outbox values (?, ?, ?, ?, ?, ?, ?, ?, 0, null)", row)


@folds
def _step_queued(fact: facts.StepQueued, db: Connection, seq: int, at: float) -> None:
    _send(db, fact.step, seq)


@folds
def _step_begun(fact: facts.StepBegun, db: Connection, seq: int, at: float) -> None:
    db.execute(f"update outbox set begun = 1 where {_STEP}", fact)


@folds
def _step_failed(fact: facts.StepFailed, db: Connection, seq: int, at: float) -> None:
    db.execute(f"update outbox set error = ?4 where {_STEP}", fact)


@folds
def _step_done(fact: facts.StepDone, db: Connection, seq: int, at: float) -> None:
    _leave_outbox(db, fact[:3], fact.sent, None, seq)


@folds
def _step_abandoned(fact: facts.StepAbandoned, db: Connection, seq: int, at: float) -> None:
    _leave_outbox(db, fact[:3], Sent(), fact.error, seq)


def _leave_outbox(db: Connection, step: tuple[str, ...], sent: Sent, error: str | None, seq: int) -> None:
    db.execute(
        f"insert into replies select ?4, run, kind, ?5, ?6, ?7 from outbox where {_STEP} and run not null",
        (*step, seq, sent.link, sent.commit, error),
    )
    db.execute(f"delete from outbox where {_STEP}", step)


@folds
def _hold_placed(fact: facts.HoldPlaced, db: Connection, seq: int, at: float) -> None:
    hold = fact.hold
    db.execute(
        "insert or replace into holds values (?, ?, ?, ?, ?, ?)",
        (hold.scope, hold.target, hold.cause, hold.since, hold.until, dump(hold)),
    )
    if hold.scope == "thread":
        db.execute("update threads set held = 1 where id = ?", (int(hold.target),))


@folds
def _hold_lifted(fact: facts.HoldLifted, db: Connection, seq: int, at: float) -> None:
    db.execute("delete from holds where scope = ? and target = ? and cause = ?", fact)
    if fact.scope == "thread":
        db.execute(
            "update threads set held = exists (select 1 from holds where scope = 'thread' and target = ?)"
            " where id = ?",
            (fact.target, int(fact.target)),
        )


@folds
def _limit_raised(fact: facts.LimitRaised, db: Connection, seq: int, at: float) -> None:
    db.execute("insert or replace into ceilings values (?, ?, ?, ?)", fact)


@folds
def _failures_forgiven(fact: facts.FailuresForgiven, db: Connection, seq: int, at: float) -> None:
    db.execute("update rules set failures = 0 where name = ?", fact)


@folds
def _loop_set(fact: facts.LoopSet, db: Connection, seq: int, at: float) -> None:
    loop = fact.loop
    db.execute(
        """insert into loops (name, made, changed, from_file, runs_per_day, loop)
        values (?1, ?2, ?2, ?3, ?4, ?5)
        on conflict do update set changed = ?2, runs_per_day = ?4, loop = ?5""",
        (loop.name, seq, loop.mission is None, loop.runs_per_day, dump(loop)),
    )


@folds
def _loop_timed(fact: facts.LoopTimed, db: Connection, seq: int, at: float) -> None:
    db.execute(
        "update loops set changed = ?, state = ?, due = ?, timed = ?, timer = ? where name = ?",
        (seq, fact.timer.state, fact.timer.due, at, dump(fact.timer), fact.name),
    )


@folds
def _loop_remembered(fact: facts.LoopRemembered, db: Connection, seq: int, at: float) -> None:
    # In a merge patch null removes a key, which leaves that field at its default.
    db.execute(
        "update loops set changed = ?, memory = json_patch(memory, ?) where name = ?",
        (seq, dump(fact.changes), fact.name),
    )
    db.execute(
        """update loops set checking = json_extract(memory, '$.checking'),
        helping = json_array_length(memory, '$.helpers') where name = ?""",
        (fact.name,),
    )


@folds
def _slots_skipped(fact: facts.SlotsSkipped, db: Connection, seq: int, at: float) -> None:
    db.execute("update loops set skipped = skipped + ?2 where name = ?1", fact)


@folds
def _plugin_failed(fact: facts.PluginFailed, db: Connection, seq: int, at: float) -> None:
    db.execute("insert or replace into plugins values (?, ?)", fact)


@folds
def _plugin_recovered(fact: facts.PluginRecovered, db: Connection, seq: int, at: float) -> None:
    db.execute("delete from plugins where name = ?", fact)


@folds
def _noted(fact: facts.Noted, db: Connection, seq: int, at: float) -> None:
    db.execute("insert or replace into notes values (?, ?, ?)", (fact.topic, at, dump(fact.details)))
