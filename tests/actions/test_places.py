"""Trust, routes, worktrees and the outbox, with a source's word handed in."""

import pytest

from autoloop_core.actions import configuring, dispatch, screening, sending
from autoloop_core.model.config import Instance, Tree
from autoloop_core.model.errors import BadInput
from autoloop_core.model.event import Place, Sighting, Standing
from autoloop_core.model.outbox import Sent
from autoloop_core.store import configs, outbox
from tests.support.steps import DRAFT
from tests.support.systems import native
from tests.support.world import DAY, rule

TREE = Tree("/code")
FIX = rule("fix", {"label": ["Agent"]}, "edit", worktree=TREE, reply=("comment", "draft"), notify=("chat",))
LABELLED = {"label": ["bug", "agent"]}


def configure(world, *rules, sources=("gh",)):
    world.configure(*rules)
    config = configs.current(world.log)
    config = config._replace(sources=tuple(Instance(name, "github", {}) for name in sources), hosts=sources)
    configuring.adopt(world.log, repr(config), config)


def see(world, subject="a/b#1", key=None, cursor=None, **standing):
    standing = Standing(**{"actor": "ann", "trusted": True, "attributes": LABELLED} | standing)
    sighting = Sighting({"type": "seen", "subject": subject, "id": key}, standing)
    return screening.witness(world.log, "gh", [sighting], cursor)[0]


def steps(world):
    return [waiting.step for waiting in outbox.replies(world.log)]


def replied(world):
    configure(world, FIX)
    see(world)
    run = world.start()
    world.report(run, reply={"comment": "See it.", "draft": DRAFT})
    return run


def deliver(world, **made):
    for step in steps(world):
        sending.done(world.log, step, made.get(step.kind, Sent()))


@pytest.mark.parametrize(
    ("standing", "rules", "screened"),
    [
        ({}, ("fix",), []),
        ({"trusted": False}, (), ["untrusted"]),
        ({"trusted": None}, (), ["unverified"]),
        ({"automatic": True}, (), []),
        ({"trusted": False, "attributes": {"label": ["bug"]}}, (), []),
        ({"attributes": {"actor": ["agent"]}}, (), []),
        ({"attributes": None, "continues": True}, (), []),
    ],
)
def test_an_event_runs_only_if_it_is_wanted_and_trusted(world, standing, rules, screened):
    configure(world, FIX)
    assert see(world, **standing).rules == rules
    assert ([event["state"] for event in world.status()["screened"]], len(world.look())) == (
        screened,
        len(rules),
    )


def test_a_sender_cannot_give_attributes(world):
    configure(world, FIX)
    assert world.emit(data=LABELLED).rules == ()


def test_a_late_verdict_or_the_persons_word_lets_an_event_through_once(world):
    configure(world, FIX)
    for subject in "abc":
        see(world, subject, trusted=None)
    assert screening.admit(world.log, 1) == ["fix"]
    screening.judge(world.log, [1, 2], True)
    screening.judge(world.log, [3], False)
    assert [run.spec.events for run in world.drain()] == [(1,), (2,)]
    assert [(event["event"], event["state"]) for event in world.status()["screened"]] == [("e3", "untrusted")]
    world.now += 8 * DAY
    assert (world.status()["screened"], screening.admit(world.log, 3)) == ([], ["fix"])


def test_a_cursor_is_stored_with_its_events_or_not_at_all(world):
    see(world, cursor=("repo", 1))
    with pytest.raises(BadInput):
        see(world, "two\nlines", cursor=("repo", 2))
    assert world.log.mark(screening.cursor_mark("gh", "repo")) == 1


def test_a_twin_is_a_duplicate(world):
    see(world, key="x-hook-5")
    assert see(world, key="x-poll-6", twins=("x-hook-4", "x-hook-8")).duplicate
    assert not see(world, key="x-poll-9", twins=("x-hook-7", "x-hook-9")).duplicate


def test_a_step_is_recorded_before_its_effect_and_an_error_once(world):
    replied(world)
    step = steps(world)[0]
    assert [sending.begin(world.log, step) for _ in range(2)] == [True, True]
    for error in ("down", "down", "slow"):
        sending.failed(world.log, step, error)
    assert [fact.error for fact in world.facts("step.failed")] == ["down", "slow"]
    sending.done(world.log, step, Sent())
    assert (sending.begin(world.log, step), len(world.facts("step.begun"))) == (False, 1)


def test_a_thread_waits_until_its_files_are_pushed(world):
    replied(world)
    see(world)
    for step in steps(world)[:2]:
        assert world.look() == []
        sending.done(world.log, step, Sent())
    assert len(world.look()) == 1


def test_a_remark_on_the_draft_continues_the_thread_but_never_bypasses_trust(world):
    first = replied(world)
    deliver(world, commit=Sent(commit="abc"), draft=Sent("a/b!2"))
    remark = {"attributes": None, "continues": True}
    assert see(world, "a/b!2", attributes=None).rules == ()
    assert see(world, "a/b!2", commit="abc").rules == ()
    assert see(world, "a/b#2", **remark).rules == ()
    assert see(world, "a/b!2", trusted=False, **remark).rules == ()
    assert see(world, "a/b!2", **remark).rules == ("fix",)
    run = world.start()
    assert (run.thread, run.spec.subject, run.spec.place) == (first.thread, "a/b#1", Place("gh", "a/b!2"))
    world.report(run, reply={"comment": "Changed.", "draft": DRAFT})
    assert [step.details["subject"] for step in steps(world)] == ["a/b#1", "a/b#1", "a/b#1", "a/b!2"]


@pytest.mark.parametrize("comment", ["See it.", ""])
def test_a_reply_that_is_given_up_is_told_once_with_its_comment(world, comment):
    configure(world, FIX._replace(tell="never"))
    see(world)
    world.report(world.start(), reply={"comment": comment, "draft": DRAFT})
    commit, *rest = steps(world)
    sending.done(world.log, commit, Sent())
    for _ in range(2):
        sending.give_up(world.log, 1, "refused")
    (card,) = world.cards()
    assert card.title == "fix (a/b#1): the reply was not delivered"
    text = "Its push for gh failed, and is not tried again: refused\n`autoloop retry r1` runs it anew."
    assert card.text == f"{text}\n\n{comment}".strip()
    assert world.facts("step.abandoned") == [("source", "gh", step.key, "refused") for step in rest]
    assert world.status()["undelivered"] == {"chat": 1}


def test_a_reply_to_a_source_that_is_gone_is_given_up(world):
    replied(world)
    configure(world, FIX, sources=())
    assert steps(world) == []
    assert "gh is no longer in the configuration" in world.notices()[-1].text


def test_a_reminder_takes_the_place_of_a_card_that_has_not_arrived(world):
    world.configure(rule(notify=("chat",)))
    world.emit()
    card = world.ask(world.start())
    (first,) = outbox.waiting(world.log, "notifier", "chat")
    world.live(DAY)
    (second,) = outbox.waiting(world.log, "notifier", "chat")
    assert first.step.key != second.step.key
    world.answer(card, 1)
    assert sending.begin(world.log, second.step) is False


def test_worktree_runs_of_one_rule_go_side_by_side_and_keep_their_folder(world):
    configure(world, FIX)
    see(world)
    see(world, "a/b!1")
    first, second = world.look()
    assert [run.spec.rule.folder for run in (first, second)] == [
        native("/home/trees/fix-1"),
        native("/home/trees/fix-2"),
    ]
    card = world.ask(first)
    configure(world, FIX._replace(worktree=None))
    world.answer(card, 1)
    resumed = world.start().spec.rule
    assert (resumed.folder, resumed.worktree) == (native("/home/trees/fix-1"), TREE)


def test_a_run_is_offered_only_the_replies_that_can_be_made(world):
    configure(world, FIX._replace(on={"type": ["*"]}), rule("talk", reply=FIX.reply))
    world.emit()
    assert [(run.spec.place, run.spec.rule.reply) for run in world.drain()] == [(None, ())] * 2
    see(world)
    assert [run.spec.rule.reply for run in world.drain()] == [("comment", "draft"), ("comment",)]


def test_an_emit_stays_at_its_runs_place_for_a_rule_that_needs_one(world):
    on = {"type": ["found"]}
    takers = (rule("code", on, worktree=TREE), rule("plain", on), rule("talk", on, reply=("comment",)))
    configure(world, FIX._replace(emits=("found",)), *takers)
    see(world)
    world.report(world.start(), emit=[{"type": "found", "subject": "x/y#9"}])
    here = ("a/b#1", Place("gh", "a/b#1"))
    assert [(run.spec.subject, run.spec.place) for run in world.drain()] == [here, ("x/y#9", None), here]


@pytest.mark.parametrize(
    ("changed", "reply", "named"),
    [
        ({}, {"comment": "Hi."}, True),
        ({}, {"draft": DRAFT}, False),
        ({"worktree": None}, {}, False),
        ({"access": rule().access}, {}, False),
    ],
)
def test_a_result_names_the_worktree_that_holds_its_changes(world, changed, reply, named):
    configure(world, FIX._replace(**changed))
    see(world)
    world.report(world.start(), summary="Mended.", reply=reply)
    assert world.cards()[0].text == "Mended." + named * "\nIts worktree is /home/trees/fix-1"


def test_a_run_waits_for_its_source_at_no_cost_and_is_never_given_up(world):
    configure(world, FIX)
    see(world)
    waits = []
    for _ in range(8):
        world.fail(world.start(opens=False), "source", "no network")
        assert [hold["why"] for hold in world.status()["held"]] == [
            "fix is tried again after an error: no network"
        ]
        waits.append(dispatch.look(world.log).next_due - world.now)
        world.now += waits[-1]
    assert waits == [30, 60, 120, 300, 600, 1800, 3600, 3600]
    assert [
        (fact.ending.outcome, fact.ending.summary, fact.ending.usd) for fact in world.facts("run.ended")
    ] == [("held", "no network", 0)] * 8
    assert (world.cards(), world.start().spec.events) == ([], (1,))
