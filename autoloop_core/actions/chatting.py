"""Reading a chat's message in its setting, and the things that it can do with cards and agents."""

from collections.abc import Callable
from contextlib import suppress
from typing import NamedTuple

from ..decide import chat as decide
from ..decide.chat import Meaning, Seen, Situation
from ..model.card import PROPOSALS
from ..model.chat import CHAT_SOURCE, TALK
from ..model.errors import BadInput
from ..model.event import Event, Origin
from ..model.facts import Attended, Focused, FollowupSet
from ..model.ids import card_id
from ..model.loop import QUESTION_SOURCE
from ..model.run import Answer, Followup
from ..store import cards, chats, configs, holds, loops, runs, threads
from ..store.log import Log
from ..text import messages
from ..text.chat import line
from ..text.terminal import one_line
from ..text.views import card_view
from . import answering, delivering, proposing, rules
from .intake import enqueue, thread_for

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
        number, words = decide.card_named(said.text)
        if number is None:
            replied = said.replies_to and chats.card_sent_as(log, chat, said.replies_to)
            quoted = decide.card_quoted(said.quoted)
            number = replied or (quoted if quoted and chat in chats.reached(log, quoted) else None)
        named, place = None, chats.place(log, chat)
        with suppress(BadInput):
            named = _seen(log, number) if number else None

        def since(seq: int) -> tuple[Seen, ...]:
            return tuple(
                _seen(log, card) for card in chats.cards_since(log, chat, seq, written, _MOST_RECALLED)
            )

        waiting = tuple(_seen(log, card) for card in chats.open_questions(log, chat, written, _MOST_RECALLED))
        situation = Situation(
            words if named else said.text, now - written, named, since(place.wrote), waiting
        )
        about = (card.rule for card in ([named] if named else since(place.focused)) if card.rule)
        loop = next((rule for rule in about if loops.state(log, rule)), None if named else place.loop)
        if loop is None and not named and len(live := loops.names(log, False, 2)) == 1:
            loop = live[0]
        return Reading(chat, situation.age, decide.meaning(situation), loop or None)


def _seen(log: Log, number: int) -> Seen:
    stored, config = cards.get(log, number), configs.current(log)
    view = card_view(stored, config.timezone, config.language)
    return Seen(number, stored.card.topic, view, stored.card.options, stored.card.details.get("rule"))


def attend(log: Log, heard: int, chat: str, deed: Deed) -> int | None:
    """The message leaves the inbox together with all that it causes, so nothing is done twice."""
    with log.writing():
        log.append(Attended(heard))
        try:
            with log.writing():
                return deed(log)
        except BadInput as error:
            tell(log, chat, "error", error=error)
            return None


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


def talk(log: Log, chat: str, words: str, card: Seen | None, daemon_is_running: bool) -> int | None:
    """A reply to a result goes on in its run's conversation, and other words go to the read-only agent."""
    proposing.withdraw_order(log, chat)
    stored = cards.get(log, card.number) if card else None
    if card and stored and stored.card.run and stored.card.details.get("rule") != TALK:
        thread = _reply(log, chat, words, card, stored.card.run)
    else:
        enqueue(log, TALK, Origin(CHAT_SOURCE), Event("chat.said", subject=chat, data={"text": words}))
        thread = thread_for(log, TALK, CHAT_SOURCE, chat)
        # "Delete it" may now mean something that the agent spoke of.
        log.append(Focused(chat, ""))
    if thread and not (daemon_is_running and will_reply(log, thread)):
        why = line(configs.current(log).language, "held" if daemon_is_running else "daemon_down")
        tell(log, chat, "waits", why=why)
    return thread


def _reply(log: Log, chat: str, words: str, card: Seen, number: int) -> int | None:
    run = runs.get(log, runs.latest_in_conversation(log, number))
    rule = run.spec.rule
    # A fixed loop's rounds go on meanwhile.
    own = thread_for(log, rule.name, QUESTION_SOURCE, "reply") if rule.kind == "fixed" else run.thread
    thread, job = threads.get(log, own), loops.get(log, rule.name) if rule.kind else None
    asked = thread.question or next(
        (
            one
            for one in cards.open_questions_of(log, rule.name)
            if job and cards.get(log, one).card.run == run.id
        ),
        None,
    )
    if asked:
        tell(log, chat, "asked_first", rule=rule.name, card=card_id(asked))
    elif thread.running or thread.followup or run.ended is None or (job and job.memory.helpers):
        tell(log, chat, "busy", rule=rule.name)
    else:
        reply = Answer(card.number, card.view.title, card.view.text, words, chat)
        log.append(FollowupSet(own, Followup("answer", run.id, reply)))
        return own
    return None


def will_reply(log: Log, number: int) -> bool:
    """Whether the thread is running, or has a run to come that nothing holds."""
    thread = threads.get(log, number)
    if thread.running or not (thread.waiting or thread.followup):
        return thread.running
    rule = rules.find(log, configs.current(log), thread.rule)
    free = rules.state_of(log, thread.rule, rule) == "active"
    return free and not (thread.question or holds.on(log, "thread", str(number)))
