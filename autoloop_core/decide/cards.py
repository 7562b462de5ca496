"""The life of a card: reminders, expiry and answers. The first answer wins, and silence is none."""

from ..model.card import PROPOSALS, Card, StoredCard
from ..model.errors import BadInput
from ..model.facts import CardClosed, CardReminded, Fact, FollowupSet, LoopRemembered
from ..model.ids import card_id
from ..model.loop import Job, Settled
from ..model.report import MAX_LINE, MAX_TEXT
from ..model.run import Answer, Followup
from .report import shortened

DAY = 86400
REMINDER_GAPS = (DAY, 2 * DAY, 4 * DAY)
KEPT_ANSWERS = 10
RESULT_LIFETIME = 7 * DAY
# No work waits for these, and a plan's times go stale.
_PASSING = (*PROPOSALS, "test")
PASSING_LIFETIME = 3600


def first_due(card: Card, now: float) -> float | None:
    """A notice with a cause closes when that clears. One that only tells a result expires."""
    if card.topic in _PASSING:
        return now + PASSING_LIFETIME
    if card.kind == "question":
        return now + REMINDER_GAPS[0]
    return None if card.cause else now + RESULT_LIFETIME


def when_due(stored: StoredCard, now: float) -> Fact:
    if stored.card.topic == "damaged":
        return CardReminded(stored.id, (), None)
    if stored.card.kind == "notice" or stored.card.topic in _PASSING:
        return CardClosed(stored.id, "expired")
    gaps = REMINDER_GAPS[stored.reminders + 1 :]
    return CardReminded(stored.id, stored.card.notify, now + gaps[0] if gaps else None)


def require_open(stored: StoredCard) -> None:
    name = card_id(stored.id)
    if stored.state == "answered":
        raise BadInput(
            f"{name} was already answered, and the first answer stands; see `autoloop cards --all`"
        )
    if stored.state != "open":
        raise BadInput(f"{name} is closed ({stored.state}); `autoloop cards` lists the open ones")


def chosen(stored: StoredCard, number: int | None, text: str | None) -> str:
    """The option's text, the typed text, or both."""
    require_open(stored)
    card, name, typed = stored.card, card_id(stored.id), (text or "").strip()
    if card.kind == "notice":
        raise BadInput(f"{name} is a notice and takes no answer; close it with `autoloop dismiss {name}`")
    if len(typed) > MAX_TEXT:
        raise BadInput(f"the answer is over {MAX_TEXT} characters; shorten it")
    if card.topic != "ask" and (typed or number is None):
        raise BadInput(f"{name} takes one of its options; give a number from 1 to {len(card.options)}")
    if number is None:
        if not typed:
            raise BadInput("the answer is empty; give an option's number, or --text")
        return shortened(typed)
    if not 1 <= number <= len(card.options):
        choices = f"a number from 1 to {len(card.options)}" if card.options else "--text"
        raise BadInput(f"{name} has no option {number}; give {choices}")
    option = card.options[number - 1]
    return f"{option}\n{shortened(typed)}" if typed else option


def resumed_by(stored: StoredCard, thread: int, run: int, answer: str) -> FollowupSet:
    details, chat = stored.card.details, stored.card.notify[0] if stored.card.awaited else None
    given = Answer(stored.id, details["title"], details["text"], answer, chat)
    return FollowupSet(thread, Followup("answer", run, given))


def kept_with_mission(job: Job, question: str, answer: str, day: str) -> LoopRemembered:
    """A loop's later rounds are told its latest answers, so that a missing detail is asked for once."""
    earlier = [one for one in job.memory.answers if one.question != question]
    answers = [*earlier, Settled(question, shortened(answer, MAX_LINE), day)][-KEPT_ANSWERS:]
    return LoopRemembered(job.loop.name, {"answers": [one._asdict() for one in answers]})
