"""Which rules want an event, and whether there is room for their runs."""

from autoloop_core.decide import routing
from autoloop_core.decide.admission import agent_is_free, folder_is_free, rule_has_room
from autoloop_core.model.card import Card
from autoloop_core.model.config import Limits
from autoloop_core.model.event import Event, Origin
from autoloop_core.model.hold import Hold
from tests.decide.scenes import NOW, OPS, RUN, WORK, run
from tests.support.world import agent, rule

OTHER = rule("other", agent=agent("second"))


def test_every_key_of_a_rule_must_match_by_one_of_its_patterns():
    picky = rule(on={"source": ["gh"], "type": ["pr.*", "issue.*"], "subject": ["bug[1]"]})
    event = Event("issue.opened", subject="bug[1]")
    assert routing.matching([picky, rule("loop")._replace(on={}), OTHER], "gh", event) == [picky, OTHER]
    assert routing.matching([picky], "cli", event) == []
    assert routing.matching([picky], "gh", event._replace(type="Issue.opened")) == []
    assert routing.matching([picky], "gh", event._replace(subject="bug")) == []


def test_an_emitted_event_is_one_deeper_in_its_runs_chain():
    assert routing.emitted_by(run()) == Origin("run", 3, "e1", RUN)


def test_a_chain_is_cut_at_depth_nine_under_one_notice():
    last, cut = Origin("run", 8, "e1", RUN), Origin("run", 9, "e1", RUN)
    assert (routing.too_deep(last), routing.too_deep(cut)) == (False, True)
    details = {"rule": "work", "type": "again", "depth": 9, "most": 8}
    notice = Card("too_deep", details, cause="depth:e1", run=RUN, notify=OPS)
    assert routing.cutoff_notice(cut, Event("again"), WORK) == notice


def test_a_rule_has_room_up_to_its_own_concurrency():
    assert rule_has_room(WORK, [WORK, OTHER, OTHER], 9)
    assert not rule_has_room(WORK, [WORK, WORK], 9)


def test_a_loop_never_overlaps_itself():
    loop = rule("j1", kind="fixed")
    assert rule_has_room(loop, [OTHER], 9)
    assert not rule_has_room(loop, [loop], 9)


def test_helpers_leave_a_slot_free_unless_there_is_only_one():
    helper = rule("j1", kind="tracker", role="helper", limits=Limits(concurrency=3))
    anothers = helper._replace(name="j2")
    assert rule_has_room(helper, [], 1)
    assert not rule_has_room(helper, [anothers], 2)
    assert rule_has_room(helper, [helper, OTHER, OTHER], 3)
    assert not rule_has_room(helper, [helper, anothers], 3)
    assert not rule_has_room(helper, [helper] * 3, 9)


def test_a_held_agent_gets_one_run_when_its_try_is_due():
    holds = [Hold("agent", "stub", "login:stub", "agent_login", {}, NOW - 30, NOW)]
    assert agent_is_free(WORK, [], [WORK], NOW)
    assert agent_is_free(WORK, holds, [OTHER], NOW)
    assert not agent_is_free(WORK, holds, [], NOW - 1)
    assert not agent_is_free(WORK, holds, [rule("third")], NOW)


def test_a_writer_shares_no_folder_above_or_below_its_own():
    writer = rule(permissions="edit", folder="/code/widget")
    for folder in ("/code", "/code/widget", "/code/widget/docs"):
        reader = rule(folder=folder)
        assert not folder_is_free(writer, [OTHER, reader])
        assert not folder_is_free(reader, [writer])
        assert folder_is_free(reader, [reader])
    assert folder_is_free(writer, [rule(permissions="full", folder="/code/widget2")])
