"""Cards and the outbox."""

from sqlite3 import Connection

from ...model import facts
from ...model.codec import dump
from ...model.ids import card_id
from ...model.outbox import Sent, Step
from .registry import folds

_STEP = "via = ?1 and name = ?2 and key = ?3"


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
    _show_closed(db, fact.id, seq, 0)


def _show_closed(db: Connection, card: int, seq: int, since: int) -> None:
    """Each message from a place in the log on that shows a closed question is to be updated."""
    for name, key, message in db.execute(
        """select chat, key, message from deliveries join cards on id = deliveries.card
        where id = ? and seq >= ? and message not null and kind = 'question' and state != 'open'""",
        (card, since),
    ).fetchall():
        details = {"card": card, "message": message}
        _send(db, Step("notifier", name, f"{key}-closed", card_id(card), "update", details), seq)


@folds
def _card_reminded(fact: facts.CardReminded, db: Connection, seq: int, at: float) -> None:
    db.execute("update cards set reminders = reminders + 1, due = ? where id = ?", (fact.due, fact.id))
    _deliver(db, fact.id, fact.notify, seq)


def _deliver(db: Connection, card: int, notify: tuple[str, ...], seq: int) -> None:
    """A reminder has a new key, and takes the place of a card that has not yet arrived."""
    if not notify:
        return
    opened, reminders, kind = db.execute(
        """select opened, reminders, case when json_extract(card, '$.awaited') then 'awaited'
        when kind = 'notice' and json_extract(card, '$.urgent') then 'alarm' else kind end
        from cards where id = ?""",
        (card,),
    ).fetchone()
    key, lane = f"{opened:.0f}-{card}-{reminders}", card_id(card)
    db.execute("delete from outbox where lane = ?", (lane,))
    for name in notify:
        _send(db, Step("notifier", name, key, lane, kind, {"card": card}), seq)


def _send(db: Connection, step: Step, seq: int) -> None:
    row = (*step[:5], dump(step.details), step.run, seq)
    db.execute("insert or ignore into outbox values (?, ?, ?, ?, ?, ?, ?, ?, 0, null)", row)


@folds
def _step_queued(fact: facts.StepQueued, db: Connection, seq: int, at: float) -> None:
    _send(db, fact.step, seq)


@folds
def _step_begun(fact: facts.StepBegun, db: Connection, seq: int, at: float) -> None:
    db.execute(f"update outbox set begun = ?4 where {_STEP}", (*fact, at))


@folds
def _step_failed(fact: facts.StepFailed, db: Connection, seq: int, at: float) -> None:
    db.execute(f"update outbox set error = ?4 where {_STEP}", fact)


@folds
def _step_done(fact: facts.StepDone, db: Connection, seq: int, at: float) -> None:
    # A reply can overtake the platform's word that the card arrived, so it counts from when it was sent.
    (sent,) = db.execute(
        f"select begun from outbox where {_STEP} and error is null", fact[:3]
    ).fetchone() or (0,)
    _leave_outbox(db, fact[:3], fact.sent, None, seq)
    if fact.card:
        row = (seq, fact.card, fact.to, fact.key, fact.sent.message, sent or at)
        db.execute("insert into deliveries values (?, ?, ?, ?, ?, ?)", row)
        # It may have been answered while it was on its way.
        _show_closed(db, fact.card, seq, seq)


@folds
def _step_forwarded(fact: facts.StepForwarded, db: Connection, seq: int, at: float) -> None:
    """However many ways lead to a destination, a card arrives there once."""
    db.executemany(
        f"""insert or ignore into outbox
        select via, ?4, key, lane, kind, details, run, ?5, 0, null from outbox where {_STEP}
        and not exists (
            select 1 from deliveries where card = json_extract(details, '$.card') and chat = ?4 and key = ?3
        )""",
        [(*fact[:3], name, seq) for name in fact.destinations],
    )
    db.execute(f"delete from outbox where {_STEP}", fact[:3])


@folds
def _step_abandoned(fact: facts.StepAbandoned, db: Connection, seq: int, at: float) -> None:
    _leave_outbox(db, fact[:3], Sent(), fact.error, seq)


def _leave_outbox(db: Connection, step: tuple[str, ...], sent: Sent, error: str | None, seq: int) -> None:
    db.execute(
        f"insert into replies select ?4, run, kind, ?5, ?6, ?7 from outbox where {_STEP} and run not null",
        (*step, seq, sent.link, sent.commit, error),
    )
    db.execute(f"delete from outbox where {_STEP}", step)
