"""Words that go to an agent: ordinary talk, and replies to results."""

from ...model.chat import CHAT_SOURCE, TALK
from ...model.event import Event, Origin
from ...model.facts import Focused, FollowupSet
from ...model.ids import card_id
from ...model.loop import QUESTION_SOURCE
from ...model.run import Answer, Followup, Run, Thread
from ...store import cards, configs, holds, loops, runs, threads
from ...store.log import Log
from ...text.chat import line
from .. import rules, steering
from ..intake import enqueue, thread_for
from . import proposing
from .chatting import tell


def talk(log: Log, chat: str, words: str, card: int | None, daemon_is_running: bool) -> int | None:
    """A reply to a result goes on in its run's conversation, and other words go to the read-only agent."""
    proposing.withdraw_order(log, chat)
    told = cards.get(log, card).card.run if card else None
    if card and told and (run := runs.get(log, told)).spec.rule.role == "work":
        # The card's own words are no part of it, since its title holds an event's subject.
        thread = _reply(
            log, chat, run, Answer(card, "", run.ending.summary if run.ending else "", words, chat)
        )
    else:
        enqueue(log, TALK, Origin(CHAT_SOURCE), Event("chat.said", subject=chat, data={"text": words}))
        thread = thread_for(log, TALK, CHAT_SOURCE, chat)
        # "Delete it" may now mean something that the agent spoke of.
        log.append(Focused(chat, ""))
    if thread and not (daemon_is_running and will_reply(log, thread)):
        why = line(configs.current(log).language, "held" if daemon_is_running else "daemon_down")
        tell(log, chat, "waits", why=why)
    return thread


def _reply(log: Log, chat: str, told: Run, reply: Answer) -> int | None:
    run, rule = runs.get(log, runs.latest_in_conversation(log, told.id)), told.spec.rule
    thread, job = threads.get(log, run.thread), loops.get(log, rule.name) if rule.kind else None
    # Rounds go on meanwhile, unless they share the conversation.
    if rule.kind == "fixed" or (rule.kind == "paced" and thread.last_run != run.id):
        thread = threads.get(log, thread_for(log, rule.name, QUESTION_SOURCE, "reply"))
    beside = threads.of_loop(log, rule.name) if job else []
    involved = [thread, *(one for one in beside if _follows(log, one) == run.id)]
    if asked := next((one.question for one in involved if one.question), None):
        tell(log, chat, "asked_first", rule=rule.name, card=card_id(asked))
    elif (
        any(one.running or one.followup for one in involved) or not run.ended or (job and job.memory.helpers)
    ):
        tell(log, chat, "busy", rule=rule.name)
    else:
        log.append(FollowupSet(thread.id, Followup("answer", run.id, reply)))
        return thread.id
    return None


def _follows(log: Log, thread: Thread) -> int | None:
    """The run that the thread waits to go on from."""
    if thread.question:
        return cards.get(log, thread.question).card.run
    return thread.followup.after if thread.followup else None


def will_reply(log: Log, number: int) -> bool:
    """Whether the thread's reply is being written, or is to come with nothing that holds it."""
    thread = threads.get(log, number)
    if _run_replying(log, thread):
        return True
    if not (_reply_owed(thread) or (thread.rule == TALK and (thread.waiting or thread.followup))):
        return False
    rule = rules.find(log, configs.current(log), thread.rule)
    free = rules.state_of(log, thread.rule, rule) == "active"
    return free and not (thread.question or holds.on(log, "thread", str(number)))


def call_off(log: Log, number: int, daemon_is_running: bool) -> None:
    """End or drop the thread's reply. A rule's events and rounds are no part of it."""
    with log.writing():
        thread = threads.get(log, number)
        if thread.rule == TALK:
            steering.drop_threads(log, [number], None)
        elif owed := _reply_owed(thread):
            steering.drop_threads(log, [number], card_id(owed.card))
        if run := _run_replying(log, thread):
            steering.stop(log, run, daemon_is_running)


def _run_replying(log: Log, thread: Thread) -> int | None:
    run = thread.last_run if thread.running else None
    return run if run and runs.get(log, run).spec.is_awaited else None


def _reply_owed(thread: Thread) -> Answer | None:
    answer = thread.followup.answer if thread.followup else None
    return answer if answer and answer.chat else None
