"""What a chat asks to have confirmed. It is a card, so a button answers it too, and a restart keeps it."""

from ...decide.chat import NO, NOW, YES
from ...model import codec
from ...model.card import Card, StoredCard
from ...model.errors import BadInput
from ...model.facts import CauseCleared, Focused
from ...model.loop import Loop
from ...model.plan import Order, Proposal
from ...store import cards, configs
from ...store.log import Log
from ...text.catalogue import wording
from ...text.chat import line
from ...text.chat import loops as say
from ...text.loops import plan_title
from .. import delivering, job_views, jobs
from ..recording import record
from ..run_views import View
from . import ordering


def offer_plan(log: Log, chat: str, proposal: Proposal, loop: Loop, view: View) -> None:
    language = configs.current(log).language
    title, text = plan_title(view, language), say.plan(view, chat, language)
    if not proposal.confirm:
        withdraw(log, chat)
        delivering.say(log, chat, f"{title}\n{text}\n\n{_make(log, chat, loop, proposal.start_now)}")
        return
    details = {"title": title, "text": text, "loop": codec.plain(loop), "proposal": codec.plain(proposal)}
    runs_at_once = proposal.start_now or loop.schedule is None
    _offer(log, chat, Card("plan", details, (YES, NO) if runs_at_once else (YES, NOW, NO)))


def offer_order(log: Log, chat: str, order: Order) -> None:
    title, text = ordering.rehearse(log, chat, order)
    _offer(log, chat, Card("order", {"title": title, "text": text, "order": codec.plain(order)}, (YES, NO)))


def _offer(log: Log, chat: str, card: Card) -> None:
    withdraw(log, chat)
    record(log, [card._replace(cause=_cause(chat), notify=(chat,), awaited=True)])


def withdraw(log: Log, chat: str) -> None:
    record(log, [CauseCleared(_cause(chat))])


def withdraw_order(log: Log, chat: str) -> None:
    """Once the talk has moved on, a later "yes" must not carry it out."""
    if (card := cards.open_with_cause(log, _cause(chat))) and cards.get(log, card).card.topic == "order":
        withdraw(log, chat)


def _cause(chat: str) -> str:
    return f"proposal:{chat}"


def proposal_of(log: Log, card: int) -> Proposal:
    return codec.restore(Proposal, cards.get(log, card).card.details["proposal"])


def settle(log: Log, stored: StoredCard, choice: str) -> None:
    """The outcome goes to the chat that proposed it, wherever the answer was given."""
    (chat,), details, language = stored.card.notify, stored.card.details, configs.current(log).language
    try:
        with log.writing():
            if choice == NO:
                reply = line(language, "dropped")
            elif stored.card.topic == "order":
                reply = ordering.carry_out(log, chat, codec.restore(Order, details["order"]))
            else:
                at_once = choice == NOW or details["proposal"]["start_now"]
                reply = _make(log, chat, codec.restore(Loop, details["loop"]), at_once)
    except BadInput as error:
        reply = line(language, "error", error=error)
    delivering.say(log, chat, reply)


def _make(log: Log, chat: str, loop: Loop, at_once: bool) -> str:
    name, language = jobs.create(log, loop, at_once), configs.current(log).language
    log.append(Focused(chat, name))
    made = wording(language).CONFIRMING["made"].format(id=name)
    return f"{made} {say.following(job_views.reading(log, name, True), language)}".strip()
