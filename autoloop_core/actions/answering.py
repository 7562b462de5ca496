"""Answering and dismissing cards."""

from ..decide import pausing
from ..decide.cards import chosen, kept_with_mission, require_open, resumed_by
from ..decide.ending import taken_up_anew
from ..decide.telling import PROFILE
from ..model.calendar import day_of
from ..model.card import PROPOSALS, CardView, StoredCard
from ..model.facts import CardClosed, FollowupSet, LimitRaised
from ..store import cards, configs, holds, loops, runs
from ..store.log import Log
from ..text.views import card_view
from . import jobs
from .recording import record
from .steering import drop_threads, lift_pause


def answer(log: Log, number: int, option: int | None, text: str | None) -> CardView:
    with log.writing():
        stored = cards.get(log, number)
        choice = chosen(stored, option, text)
        log.append(CardClosed(number, "answered", choice))
        _carry_out(log, stored, choice)
        return card_view(cards.get(log, number), configs.current(log))


def dismiss(log: Log, numbers: list[int] | None) -> list[int]:
    """Close cards unanswered, which frees their threads. None stands for every open notice."""
    with log.writing():
        if numbers is None:
            numbers = [stored.id for stored in cards.open_of_kind(log, "notice")]
        for number in dict.fromkeys(numbers):
            require_open(cards.get(log, number))
            log.append(CardClosed(number, "dismissed"))
        return numbers


def _carry_out(log: Log, stored: StoredCard, choice: str) -> None:
    card, details = stored.card, stored.card.details
    if card.topic == "test":
        return
    if card.topic in PROPOSALS:
        from .chat.proposing import settle

        settle(log, stored, choice)
        return
    if card.thread and card.run:
        if card.topic == "ask":
            log.append(resumed_by(stored, card.thread, card.run, choice))
            if job := loops.get(log, details["rule"]):
                day = day_of(log.now, configs.current(log).timezone)
                log.append(kept_with_mission(job, details["title"], choice, day))
        elif choice == "take_up":
            log.append(FollowupSet(card.thread, taken_up_anew(runs.get(log, card.run))))
        return
    if choice.startswith(PROFILE):
        jobs.edit(log, details["rule"], None, None, None, profile=choice.removeprefix(PROFILE))
        jobs.reschedule(log, details["rule"], "now")
        lift_pause(log, details["rule"])
        return
    held = holds.with_cause(log, details["cause"])
    if choice == "pause":
        record(log, [pausing.pause(details["rule"], log.now, None)])
    elif choice == "drop_chain":
        drop_threads(log, [int(hold.target) for hold in held], details["cause"].partition(":")[2])
    else:
        if choice != "lift":
            # Threads that share a card are held until different times, and the last of them counts.
            latest = max((hold.details for hold in held), key=lambda one: one["until"] or 0, default=details)
            log.append(
                LimitRaised(latest["cause"], latest["cap"], latest["used"] + latest["cap"], latest["until"])
            )
        record(log, map(pausing.lifted, held))
