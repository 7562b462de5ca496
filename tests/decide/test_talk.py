"""Runs that a person waits for in a chat: ordinary talk, and replies to results."""

import pytest

from autoloop_core.decide import drafting
from autoloop_core.decide.cards import first_due, resumed_by, when_due
from autoloop_core.decide.ending import end_run
from autoloop_core.decide.loops import loop_from, rule_of, talk_rule
from autoloop_core.model.card import Card, StoredCard
from autoloop_core.model.config import Access
from autoloop_core.model.event import Event, Queued
from autoloop_core.model.facts import CardClosed, RunEnded, StepQueued
from autoloop_core.model.outbox import line_to
from autoloop_core.model.plan import Proposal
from autoloop_core.model.result import Result
from autoloop_core.model.run import Conversation, Followup
from tests.decide.scenes import ANSWER, CONFIG, NOW, RUN, WORK, job, only, reported, round_of, run, scene
from tests.support.world import rule

CHAT = "bot:alice"
TALK = talk_rule(CONFIG, CHAT)
REPLY = Followup("answer", 1, ANSWER._replace(chat=CHAT))


@pytest.mark.parametrize("network", [True, False])
def test_talk_only_reads_whatever_loops_may_do(network):
    wide = {
        "access": Access("edit", network, ("/notes",)),
        "env": {"A": "b"},
        "emits": ("*",),
        "worktree": ("", ()),
    }
    config = CONFIG._replace(loops=CONFIG.loops._replace(profiles=(rule("", folder="", **wide),)))
    made = talk_rule(config, CHAT)
    assert made.access[:2] == ("read", network)
    assert [folder.replace("\\", "/") for folder in made.access.readable] == ["/notes", "/home/loops"]
    assert (made.env, made.emits, made.worktree, made.kind) == ({}, (), None, None)
    assert (made.name, made.role, made.notify, made.resume, made.urgent) == (
        "(chat)",
        "talk",
        (CHAT,),
        True,
        True,
    )


def test_all_that_was_said_is_the_task_and_counts_as_no_outside_event():
    spec = drafting.talking(run(TALK).spec, [Event("chat.said", data={"text": text}) for text in ("a", "b")])
    assert (spec.rule.prompt, spec.outside) == ("a\n\nb", False)


@pytest.mark.parametrize(
    ("result", "said"),
    [
        (Result(" Plain words. "), "Plain words."),
        (reported(summary="The summary."), "The summary."),
        (
            reported("ask", summary="So.", ask={"title": "Which?", "text": "Say.", "options": ["a"]}),
            "So.\nWhich?\nSay.",
        ),
        (empty := reported(), empty.text.strip()),
    ],
)
def test_whatever_talk_says_is_one_line_of_its_chat(result, said):
    verdict = end_run(scene(result, run(TALK)))
    assert (verdict.outcome, verdict.summary, verdict.followup) == ("done", said, None)
    assert only(StepQueued | Card, verdict.decisions) == [
        StepQueued(line_to("widget", f"{NOW:.0f}-r{RUN}", said))
    ]


def test_talk_that_says_nothing_is_told_each_time_and_never_pauses_anything():
    ended, card = end_run(scene(Result(" "), run(TALK), failures=4)).decisions
    assert ended == RunEnded(
        RUN, ended.ending._replace(outcome="failed", summary="the agent said nothing"), 4
    )
    assert (card.topic, card.cause, card.notify, card.awaited) == ("failed", None, (CHAT,), True)


def test_a_reply_is_told_in_its_chat_and_takes_no_waiting_event():
    quiet = WORK._replace(tell="never")
    spec = drafting.for_followup(REPLY, quiet, run(quiet), [Queued(2, "job", 0, "e2")], Conversation("new"))
    assert (spec.rule.tell, spec.rule.notify, spec.rule.urgent, spec.events) == (
        "always",
        (CHAT,),
        True,
        (1,),
    )


def test_a_reply_is_no_round_of_its_loop():
    verdict = end_run(round_of(job("paced"), reported(finished=True, notes="new"), REPLY))
    _, card = verdict.decisions
    assert (card.topic, card.awaited) == ("done", True)


def test_a_plan_expires_in_an_hour_with_no_reminder():
    plan = Card("plan", {}, ("yes", "no"))
    assert first_due(plan, NOW) == NOW + 3600
    assert when_due(StoredCard(1, plan, "open", NOW), NOW + 3600) == CardClosed(1, "expired")


@pytest.mark.parametrize(("awaited", "chat"), [(True, CHAT), (False, None)])
def test_the_answer_to_a_replys_question_is_a_reply_too(awaited, chat):
    card = Card("ask", {"title": "Which?", "text": ""}, notify=(CHAT,), awaited=awaited)
    assert resumed_by(StoredCard(1, card, "open", NOW), 3, RUN, "a").followup.answer.chat == chat


@pytest.mark.parametrize("urgent", [True, False])
def test_a_loop_reports_to_its_chat_as_urgently_as_was_asked(urgent):
    loop = loop_from(Proposal("fixed", "Look.", "@every 1h", urgent=urgent), "j1", CONFIG, NOW)
    made = rule_of(loop._replace(chat=CHAT), CONFIG)
    assert (made.notify, made.urgent) == ((CHAT,), urgent)
