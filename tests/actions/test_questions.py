"""Questions, answers and what resumes."""

import pytest

from autoloop_core.actions import configuring, dispatch
from autoloop_core.model.config import Access, Limits
from autoloop_core.model.errors import BadInput
from autoloop_core.model.result import Result, Usage
from autoloop_core.store import configs
from tests.support.world import ASK, DAY, agent, block, rule


@pytest.fixture
def asked(world):
    world.emit(subject="s")
    run = world.start()
    return run, world.ask(run)


def test_an_answer_resumes_the_conversation_with_the_options_text(world, asked):
    run, card = asked
    assert (card.title, card.text, card.options, card.run) == (
        ASK["title"],
        ASK["text"],
        ("keep", "drop"),
        "r1",
    )
    assert world.look() == []
    world.answer(card, 2)
    spec = world.start().spec
    assert spec.answer == (1, ASK["title"], ASK["text"], "drop", None)
    assert spec.conversation[:2] == (run.spec.conversation.id, f"handle-{run.spec.conversation.id}")
    assert (spec.purpose, spec.events, spec.depth, spec.chain) == ("answer", (1,), 0, "c1")


def test_silence_is_no_answer_and_reminders_are_bounded(world):
    world.configure(rule(notify=("chat",)))
    world.emit()
    card, days = world.ask(world.start()), []
    for day in range(1, 31):
        world.now += DAY
        world.crash()
        before = len(world.facts("card.reminded"))
        assert world.look() == []
        days += [day] * (len(world.facts("card.reminded")) - before)
    assert days == [1, 3, 7]
    assert {fact.notify for fact in world.facts("card.reminded")} == {("chat",)}
    assert world.cards() == [card]
    assert dispatch.look(world.log).next_due is None
    world.answer(card, 2)
    assert [run.spec.answer.answer for run in world.drain()] == ["drop"]


def test_the_first_answer_wins(world, asked):
    world.answer(asked[1], 1)
    with pytest.raises(BadInput, match="c1 was already answered"):
        world.answer(asked[1], 2)
    assert [run.spec.answer.answer for run in world.drain()] == ["keep"]


@pytest.mark.parametrize(
    ("option", "text", "answer"), [(None, " later ", "later"), (1, "for now", "keep\nfor now")]
)
def test_a_typed_answer_is_always_allowed(world, asked, option, text, answer):
    assert world.answer(asked[1], option, text).answer == answer


@pytest.mark.parametrize(
    ("option", "text", "cause"),
    [
        (0, None, "c1 has no option 0; give a number from 1 to 2"),
        (3, None, "no option 3"),
        (None, " ", "the answer is empty"),
        (None, "x" * 20_001, "over 20000 characters"),
    ],
)
def test_a_bad_answer_leaves_the_question_open(world, asked, option, text, cause):
    with pytest.raises(BadInput, match=cause):
        world.answer(asked[1], option, text)
    assert world.questions() == [asked[1]]


def test_events_that_wait_join_the_answers_run(world, asked):
    world.configure(rule(), events_per_run=2)
    world.emit("more", "s"), world.emit("most", "s")
    assert world.look() == []
    world.answer(asked[1], 1)
    assert [(run.spec.events, run.spec.types) for run in world.drain()] == [
        ((1, 2), ("job", "more")),
        ((3,), ("most",)),
    ]


def test_dismissing_frees_the_thread_and_resumes_nothing(world, asked):
    world.emit(subject="s")
    world.dismiss(asked[1])
    assert [(run.spec.events, run.spec.answer) for run in world.drain()] == [((2,), None)]
    with pytest.raises(BadInput, match=r"closed \(dismissed\)"):
        world.answer(asked[1], 1)


@pytest.mark.parametrize(
    ("before", "after", "resumed"),
    [
        (
            Access("edit", True, ("/a", "/b")),
            Access("read", False, ("/b", "/c")),
            Access("read", False, ("/b",)),
        ),
        (Access("read"), Access("full", True, ("/c",)), Access("read")),
        (Access("full", True), Access("edit", True, ("/c",)), Access("edit", True, ("/c",))),
        (Access("read", False, ("/a",)), Access("full"), Access("read", False, ("/a",))),
    ],
)
def test_a_question_resumes_with_what_asked_and_never_wider(world, before, after, resumed):
    first = rule(access=before, model="m1", env={"A": "env:A", "B": "env:B"})
    world.configure(first)
    world.emit()
    card = world.ask(world.start())
    changed = {"agent": agent("other"), "model": "m2", "folder": "/new", "prompt": "New."}
    world.configure(rule(access=after, env={"B": "env:B2", "C": "env:C"}, tell="never", **changed))
    world.answer(card, 1)
    assert world.start().spec.rule == first._replace(access=resumed, env={"B": "env:B2"}, tell="never")


def test_a_question_outlives_its_rule(world, asked):
    world.configure()
    world.answer(asked[1], 1)
    assert world.start().spec.rule == asked[0].spec.rule


@pytest.mark.parametrize("asker", ["rule", "loop"])
def test_the_last_definition_of_a_removed_rule_bounds_what_it_owes(world, asker):
    def define(**fields):
        one = rule("own", **fields)
        world.configure(*[one] * (asker == "rule"), profiles=[one] * (asker == "loop"))

    define(access=Access("edit", True, ("/a", "/b")), env={"A": "env:A", "B": "env:B"}, emits=("next",))
    world.emit() if asker == "rule" else world.loop("@every 1d", profile="own", start_now=True)
    card = world.ask(world.start())
    define(access=Access("read", False, ("/b", "/c")), env={"B": "env:B"}, folder="/new")
    world.configure()
    world.configure(rule("other"))
    world.answer(card, 1)
    resumed = world.start().spec.rule
    assert (resumed.access, resumed.env) == (Access("read", False, ("/b",)), {"B": "env:B"})
    assert (resumed.emits, resumed.folder) == ((), "/work/own")


def test_a_loop_that_has_lost_its_agent_is_still_bounded_by_its_profile(world):
    world.loop("@every 1d", agent="second", start_now=True)
    card, config = world.ask(world.start()), configs.current(world.log)
    offline = config.loops._replace(profiles=(config.loops.profiles[0]._replace(access=Access()),))
    configuring.adopt(world.log, "changed", config._replace(agents=config.agents[:1], loops=offline))
    world.answer(card, 1)
    resumed = world.start().spec.rule
    assert (resumed.agent.name, resumed.access) == ("second", Access())


def test_a_lost_conversation_gets_one_fresh_run_and_other_events_wait(world, asked):
    world.answer(asked[1], 2)
    resumed = world.start()
    world.emit(subject="s")
    world.fail(resumed, "lost")
    fresh = world.start(opens=False)
    assert (fresh.spec.purpose, fresh.spec.answer.answer, fresh.spec.events) == ("fresh", "drop", (1,))
    assert fresh.spec.conversation.handle is None
    assert fresh.spec.conversation.id != resumed.spec.conversation.id
    world.fail(fresh, "lost")
    assert world.outcomes() == ["ask", "lost", "failed"]
    assert world.start().spec.events == (2,)


def test_the_agents_memo_comes_back_even_after_a_run_that_had_none(world):
    world.emit()
    world.end(world.start(), Result(block("ask", ask=ASK), Usage(usd=0), memo={"total": 5}))
    world.answer(world.questions()[0], 1)
    assert world.start().spec.conversation.memo == {"total": 5}
    world.crash()
    assert world.start().spec.conversation.memo == {"total": 5}


def test_owed_runs_of_a_deleted_rule_share_its_last_concurrency(world):
    for subject, most in zip("abc", (3, 3, 1), strict=True):
        world.configure(rule(limits=Limits(concurrency=most)), concurrency=3)
        world.emit(subject=subject)
        world.ask(world.start())
    world.configure(concurrency=3)
    for card in world.questions():
        world.answer(card, 1)
    assert [run.spec.subject for run in world.look()] == ["a"]
