"""Who takes a source's event, where a run works, and what follows from its reply."""

import pytest

from autoloop_core.decide import drafting, replying, routing
from autoloop_core.decide.ending import end_run
from autoloop_core.decide.loops import as_helper, planning_rule
from autoloop_core.model.card import Card
from autoloop_core.model.config import Access, Loops, Tree
from autoloop_core.model.event import Event, Place, Standing
from autoloop_core.model.facts import FollowupSet, HoldPlaced, RunEnded, StepAbandoned, StepQueued
from autoloop_core.model.hold import Hold
from autoloop_core.model.outbox import Step
from autoloop_core.model.report import Reply
from autoloop_core.model.run import Ending, Followup
from tests.decide.scenes import CONFIG, NOW, OPS, RUN, WORK, failed, only, reported, run, scene
from tests.support.steps import DRAFT
from tests.support.systems import native
from tests.support.world import rule

TREE, HERE, EVENT = Tree("/code"), Place("gh", "widget!2"), Event("seen", subject="widget")
FIX = WORK._replace(access=Access("edit"), worktree=TREE, reply=("comment", "draft"))
RULES = (rule("label", {"source": ["gh"], "label": ["Ag*"]}), rule("posted", {"type": ["other"]}))
ABOUT = {"rule": "work", "subject": "widget"}


def placed_run(of=FIX):
    found = run(of)
    return found._replace(spec=found.spec._replace(place=HERE))


def step(kind, **details):
    return Step("source", "gh", f"conv-7-{kind}", "t3", kind, details, RUN)


DRAFTING = [
    step("commit", subject="widget", **DRAFT),
    step("push", subject="widget"),
    step("draft", subject="widget", **DRAFT),
]
COMMENTING = [step("comment", subject="widget!2", text="Hi.")]


@pytest.mark.parametrize(
    ("standing", "routes", "taken"),
    [
        (Standing(attributes={"label": ["bug", "agent"]}), {"posted": 5}, {"label": None}),
        (Standing(attributes={"label": ["agent"]}), {"label": 6}, {"label": 6}),
        (Standing(attributes={"label": ["bug"], "actor": ["agent"]}), {}, {}),
        (Standing(continues=True), {"posted": 5, "gone": 8}, {"posted": 5}),
        (Standing(attributes={"label": ["agent"]}, continues=True, automatic=True), {"posted": 5}, {}),
    ],
)
def test_a_rule_takes_an_event_by_its_on_or_a_remark_by_a_route(standing, routes, taken):
    assert routing.takers(RULES, "gh", EVENT, standing, routes) == taken


@pytest.mark.parametrize(
    ("taker", "parent", "place"),
    [
        (rule(worktree=TREE), HERE, HERE),
        (rule(reply=("comment",)), HERE, HERE),
        (rule(), HERE, None),
        (FIX, None, None),
    ],
)
def test_an_emit_stays_at_its_place_for_a_rule_that_needs_one(taker, parent, place):
    assert routing.kept_place(taker, parent) == place


def test_each_thread_has_its_worktree_and_an_answer_keeps_it():
    assert drafting.in_worktree(FIX, 3, "/home") == FIX._replace(folder=native("/home/trees/work-3"))
    assert drafting.in_worktree(WORK, 3, "/home") == WORK
    assert drafting.narrowed(FIX, WORK).worktree == TREE


def test_helpers_and_planning_get_no_worktree():
    config = CONFIG._replace(loops=Loops((rule("", worktree=TREE),)))
    assert (as_helper(FIX, "1", "/home").worktree, planning_rule(config, "Plan.").worktree) == (None, None)


@pytest.mark.parametrize(
    ("tree", "place", "offered"),
    [(TREE, HERE, ("comment", "draft")), (None, HERE, ("comment",)), (TREE, None, ())],
)
def test_only_possible_replies_are_offered(tree, place, offered):
    spec = drafting.placed(run(FIX._replace(worktree=tree)).spec, place)
    assert (spec.place, spec.rule.reply) == (place, offered)


@pytest.mark.parametrize(
    ("reply", "steps"),
    [
        ({}, []),
        ({"comment": "Hi."}, COMMENTING),
        ({"draft": DRAFT}, DRAFTING),
        ({"comment": "Hi.", "draft": DRAFT}, DRAFTING + COMMENTING),
    ],
)
def test_a_reply_becomes_steps(reply, steps):
    decisions = end_run(scene(reported(reply=reply), placed_run())).decisions
    assert [fact.step for fact in only(StepQueued, decisions)] == steps


def test_a_run_with_no_place_has_no_steps():
    assert replying.steps(run(FIX), Reply("Hi.")) == []


@pytest.mark.parametrize(("left", "comment"), [(DRAFTING[1:] + COMMENTING, "Hi."), (DRAFTING[1:], "")])
def test_giving_up_drops_the_rest_and_keeps_the_comment_for_the_person(left, comment):
    details = ABOUT | {"step": "push", "to": "gh", "error": "refused", "comment": comment}
    assert replying.given_up(placed_run(), left, "refused") == [
        *(StepAbandoned("source", "gh", one.key, "refused") for one in left),
        Card("undeliverable", details, run=RUN, notify=OPS),
    ]


@pytest.mark.parametrize(
    ("of", "reply", "named"),
    [
        (FIX, {}, True),
        (FIX, {"draft": DRAFT}, False),
        (FIX._replace(worktree=None), {}, False),
        (FIX._replace(access=Access()), {}, False),
    ],
)
def test_a_result_names_the_worktree_whose_changes_go_nowhere_else(of, reply, named):
    (card,) = only(Card, end_run(scene(reported(summary="Mended.", reply=reply), placed_run(of))).decisions)
    assert card.details == ABOUT | {"summary": "Mended."} | ({"folder": "/work/work"} if named else {})


@pytest.mark.parametrize(("waits", "seconds"), [(0, 30), (1, 60), (5, 1800), (6, 3600), (50, 3600)])
def test_a_run_waits_for_its_source_at_no_cost(waits, seconds):
    decisions = end_run(
        scene(failed("source", "away"), run(followup=Followup("retry", 1, waits=waits)))
    ).decisions
    assert decisions == (
        RunEnded(RUN, Ending("held", "away", "source"), 0),
        HoldPlaced(
            Hold("thread", "3", "retry:3", "retry", {"rule": "work", "error": "away"}, NOW, NOW + seconds)
        ),
        FollowupSet(3, Followup("retry", RUN, waits=waits + 1)),
    )
