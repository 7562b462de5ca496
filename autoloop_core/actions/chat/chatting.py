"""Reading a chat's message in its setting, and the things that it can do with cards."""

from collections.abc import Callable
from typing import NamedTuple

from ...decide import chat as decide
from ...decide.chat import Meaning, Seen, Situation
from ...model.card import PROPOSALS
from ...model.chat import Said
from ...model.facts import Attended
from ...model.ids import card_id
from ...store import cards, chats, configs, loops
from ...store.log import Log
from ...text import messages
from ...text.chat import line
from ...text.terminal import one_line
from ...text.views import card_view
from .. import answering, delivering
from ..recording import record

MOST_SHOWN = 5
_MOST_RECALLED = 20
# A platform's clock and ours may differ by this much, so within it ours counts.
_SKEW_SECONDS = 60
Deed = Callable[[Log], int | None]
"""What is done about a message. It gives the thread that will reply, if one will."""


class Reading(NamedTuple):
    """`loop` is what "it" means."""

    chat: str
    age: float
    meaning: Meaning
    loop: str | None


def read(log: Log, heard: int) -> Reading:
    with log.reading() as now:
        _, chat, written, said = chats.waiting(log, heard)
        if said.at is not None and written - said.at > _SKEW_SECONDS:
            written = said.at
        (named, words), place = _addressed(log, chat, said), chats.place(log, chat)

        def seen(numbers: list[int]) -> tuple[Seen, ...]:
            return tuple(_seen(log, number) for number in numbers)

        arrived = seen(chats.cards_since(log, chat, place.wrote, written, _MOST_RECALLED))
        recent = seen(chats.cards_since(log, chat, place.focused, written, _MOST_RECALLED))
        waiting = seen(chats.open_questions(log, chat, written, _MOST_RECALLED))
        # Talk goes on until a question has come, and for a while in any case.
        talking = place.loop == "" and (
            written - log.entry(place.focused).at < decide.OLD_SECONDS
            or all(card.view.kind == "notice" for card in recent)
        )
        elsewhere = talking or bool(said.replies_to or said.quoted)
        situation = Situation(words, now - written, named, arrived, waiting, elsewhere)
        loop = _loop_meant(log, (named,), "") if named else _loop_meant(log, recent, place.loop)
        return Reading(chat, situation.age, decide.meaning(situation), loop)


def _addressed(log: Log, chat: str, said: Said) -> tuple[Seen | None, str]:
    """The card that a message names or replies to, and the words for it."""
    number, words = decide.card_named(said.text)
    if number is None:
        replied = chats.card_sent_as(log, chat, said.replies_to) if said.replies_to else None
        number = replied or _card_quoted(log, chat, said.quoted)
    return (_seen(log, number), words) if number and number < log.next_id("cards") else (None, said.text)


def _card_quoted(log: Log, chat: str, quote: str) -> int | None:
    number = decide.card_quoted(quote)
    if number is None or chat not in chats.reached(log, number):
        return None
    stored, config = cards.get(log, number), configs.current(log)
    forms = (messages.of_card(one, config, True) for one in (stored, stored._replace(state="open")))
    return number if any(decide.quotes(quote, message.footer) for message in forms) else None


def _loop_meant(log: Log, shown: tuple[Seen, ...], before: str | None) -> str | None:
    """That of the newest card, or else the one in hand. A chat that has had none can mean the only one."""
    rule = next((card.rule for card in shown if card.rule), before)
    if rule is None:
        return live[0] if len(live := loops.names(log, False, 2)) == 1 else None
    return rule if loops.state(log, rule) else None


def _seen(log: Log, number: int) -> Seen:
    stored = cards.get(log, number)
    card, view = stored.card, card_view(stored, configs.current(log))
    return Seen(number, card.topic, view, card.options, card.details.get("rule"), log.clock() - stored.opened)


def attend(log: Log, heard: int, deed: Deed) -> int | None:
    """The message leaves the inbox together with all that it causes, so nothing is done twice."""
    with log.writing():
        log.append(Attended(heard))
        return deed(log)


def pass_over(log: Log, chat: str) -> None:
    """Nothing is done about what the chat has said so far."""
    with log.writing():
        record(log, [Attended(heard) for heard, source in chats.unattended(log) if source == chat])


def tell(log: Log, chat: str, key: str, **words: object) -> None:
    delivering.say(log, chat, line(configs.current(log).language, key, **words))


def answer(log: Log, chat: str, number: int, option: int | None, text: str | None) -> None:
    stored = cards.get(log, number)
    was_open, options = stored.state == "open", len(stored.card.options)
    if was_open and options and not (1 <= (option or 0) <= options or (text and stored.card.topic == "ask")):
        return tell(log, chat, "no_option", card=card_id(number), count=options)
    if was_open:
        answering.answer(log, number, option, text)
    if not (was_open and stored.card.topic in PROPOSALS and stored.card.notify == (chat,)):
        delivering.say(
            log, chat, messages.closing(cards.get(log, number), configs.current(log), not was_open)
        )
    return None


def ask_which(log: Log, chat: str) -> None:
    waiting = (_seen(log, card).view for card in chats.open_questions(log, chat, log.now, _MOST_RECALLED))
    tell(log, chat, "which", questions="\n".join(f"{view.id} {one_line(view.title)}" for view in waiting))


def show_questions(log: Log, chat: str) -> int:
    """Send the oldest open ones, but for other chats' proposals, and give the number that are open."""
    with log.writing():
        total = cards.count_open(log, "question")
        for stored in cards.open_of_kind(log, "question", MOST_SHOWN):
            if stored.card.topic not in PROPOSALS or stored.card.notify == (chat,):
                delivering.show(log, chat, stored.id)
        if total > MOST_SHOWN:
            tell(log, chat, "more_questions", count=total - MOST_SHOWN)
        return total
