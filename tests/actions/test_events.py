"""Intake, routing, threads and the order of dispatch."""

import pytest

from autoloop_core.actions import intake, steering
from autoloop_core.model.config import Limits
from autoloop_core.model.errors import BadInput
from tests.support.world import World, rule


def test_source_and_id_deduplicate(world):
    first, again, other = world.emit(id="1"), world.emit(id="1"), world.emit(id="1", source="alerts")
    assert first == ("e1", False, ("work",))
    assert again == ("e1", True, ())
    assert other == ("e2", False, ("work",))


def test_a_batch_is_all_or_none_and_its_refusal_is_logged(world):
    refusal = intake.submit(world.log, "alerts", b'[{"type": "a"}, {"type": "a", "agent": "x"}]')
    assert "only local rules" in str(refusal)
    assert world.facts("event.received") == []
    assert world.facts("event.refused") == [("alerts", str(refusal))]


def test_every_key_of_on_must_match_by_any_pattern(world):
    world.configure(
        rule("a", {"source": ["gh"], "type": ["issue.*", "pr.opened"]}),
        rule("b", {"subject": ["[x]", "app/*"]}),
    )
    assert world.emit("issue.new", "app/1", "gh").rules == ("a", "b")
    assert world.emit("pr.opened", source="gh").rules == ("a",)
    assert world.emit("pr.opened", "[x]").rules == ("b",)
    assert world.emit("pr.closed", source="gh").rules == ()


def test_events_for_a_busy_thread_join_its_one_next_run(world):
    world.emit(subject="s")
    first = world.start()
    world.emit("b", "s"), world.emit("c", "s"), world.emit("b", "s")
    assert world.look() == []
    world.report(first)
    second = world.start()
    assert (second.spec.events, second.spec.types, second.spec.subject) == ((2, 3, 4), ("b", "c"), "s")


def test_events_past_the_limit_wait_for_the_next_run(world):
    world.configure(rule(), events_per_run=2)
    for _ in range(5):
        world.emit()
    assert [run.spec.events for run in world.drain()] == [(1, 2), (3, 4), (5,)]


@pytest.mark.parametrize(
    ("subject", "resume", "conversations"), [("s", True, 1), ("s", False, 2), ("", True, 2)]
)
def test_only_a_subject_continues_its_conversation(world, subject, resume, conversations):
    world.configure(rule(resume=resume))
    runs = [(world.emit(subject=subject), *world.drain())[1] for _ in range(2)]
    assert len({run.spec.conversation.id for run in runs}) == conversations


def test_a_subjects_conversation_rolls_over(world):
    world.configure(rule(), runs_per_subject_hour=99)
    runs = [(world.emit(subject="s"), *world.drain())[1] for _ in range(22)]
    assert [run.spec.conversation.turns for run in runs] == [*range(20), 0, 1]


@pytest.mark.parametrize("change", [{"model": "other"}, {"folder": "/elsewhere"}])
def test_a_changed_rule_starts_a_new_conversation_for_new_events(world, change):
    world.emit(subject="s"), world.drain()
    world.configure(rule(**change))
    world.emit(subject="s")
    assert world.start().spec.conversation.handle is None


def test_answers_go_first_and_then_rules_take_turns(world):
    world.configure(rule("a", {"type": ["a"]}), rule("b", {"type": ["b"]}), concurrency=1)
    world.emit("b", "asks")
    card = world.ask(world.start())
    for kind, subject in ("a1", "a2", "a3", "b1", "b2"):
        world.emit(kind, subject)
    world.answer(card, 1)
    order = [run.spec.rule.name + run.spec.subject for run in world.drain()]
    assert order == ["basks", "a1", "b1", "a2", "b2", "a3"]


def test_concurrency_holds_in_total_and_for_a_rule(world):
    world.configure(
        rule("a", {"type": ["a"]}, limits=Limits(concurrency=1)), rule("b", {"type": ["b"]}), concurrency=3
    )
    for kind, subject in ("a1", "a2", "b1", "b2", "b3"):
        world.emit(kind, subject)
    assert sorted(run.spec.rule.name for run in world.look()) == ["a", "b", "b"]
    assert world.look() == []
    assert world.status()["queued"] == 2


@pytest.mark.parametrize(
    ("first", "second", "folder", "together"),
    [
        ("read", "read", "/code", True),
        ("edit", "full", "/code", False),
        ("read", "edit", "/code/sub", False),
        ("edit", "read", "/", False),
        ("edit", "edit", "/code2", True),
    ],
)
def test_a_run_that_can_write_shares_no_folder(world, first, second, folder, together):
    world.configure(rule("a", None, first, folder="/code"), rule("b", None, second, folder=folder))
    world.emit()
    assert len(world.look()) == 1 + together


def test_readers_do_not_starve_a_writer(world):
    world.configure(
        rule("r", {"type": ["r"]}, folder="/code"), rule("w", {"type": ["w"]}, "edit", folder="/code")
    )
    world.emit("r", "1")
    reader = world.start()
    world.emit("w"), world.emit("r", "2")
    assert world.look() == []
    world.report(reader)
    assert world.start().spec.rule.name == "w"


def test_a_chain_stops_past_depth_8_with_one_notice(world):
    world.configure(rule(emits=("job",), tell="never"))
    world.emit()
    runs = world.drain(lambda run: world.report(run, emit=[{"type": "job", "subject": s} for s in "ab"]))
    assert sorted({run.spec.depth for run in runs}) == list(range(9))
    cut = [fact for fact in world.facts("event.received") if fact.origin.depth == 9]
    assert len(cut) == 4
    assert all(fact.threads == () and fact.origin[::2] == ("run", "e1") for fact in cut)
    (notice,) = world.notices()
    assert notice.title == "A chain of events was cut off at depth 9"
    assert "emitted job, which rule work wants, but chains stop past depth 8" in notice.text


def test_an_emit_from_inside_a_run_is_that_runs(world):
    world.configure(rule(emits=("next",)))
    world.emit()
    run = world.start()
    assert "may not emit other" in str(intake.submit(world.log, "cli", {"type": "other"}, run.id))
    intake.submit(world.log, "cli", {"type": "next"}, run.id)
    assert world.facts("event.received")[-1].origin == ("run", 1, "e1", run.id)


def test_work_for_a_deleted_rule_is_kept_and_shown(world):
    world.emit()
    world.configure()
    assert world.look() == []
    assert world.status()["held"][0]["way_out"] == "put the rule back, or: autoloop drop work"
    world.configure(rule())
    assert len(world.drain()) == 1


def test_drop_discards_one_subject_or_all(world):
    for subject in "abc":
        world.emit(subject=subject)
    assert steering.drop(world.log, "work", "b") == 1
    assert world.status()["queued"] == 2
    assert steering.drop(world.log, "work", None) == 2
    assert world.look() == []
    with pytest.raises(BadInput, match="did you mean work"):
        steering.drop(world.log, "wrok", None)


def test_a_writer_that_is_held_gives_up_its_claim_on_a_folder(world):
    reader, writer = rule("r", {"type": ["r"]}, folder="/code"), rule("w", {"type": ["w"]}, "edit")
    world.configure(reader, writer)
    world.emit("w", "old")
    old = world.ask(world.start())
    writer = writer._replace(folder="/code", limits=Limits(runs_per_day=2))
    world.configure(reader, writer)
    world.emit("w", "new")
    new = world.ask(world.start())
    world.emit("r", "1")
    world.start()
    world.answer(new, 1), world.answer(old, 1), world.emit("r", "2")
    assert world.start().spec.subject == "2"


def test_a_batch_has_the_effect_of_its_events_one_by_one():
    given = [
        {"type": kind, "id": key, "subject": subject}
        for kind, key, subject in zip("abcabcaab", "123415678", "xyxxzyzxx", strict=True)
    ]
    outcomes = []
    for batches in ([given], [[event] for event in given]):
        world = World()
        with world.log as log:
            world.configure(rule("one", {"type": ["a", "b"]}), rule("two", {"type": ["b"]}), concurrency=9)
            world.emit("a", "y")
            receipts = [receipt for batch in batches for receipt in intake.submit(log, "cli", batch)]
            started = {(run.spec.rule.name, run.spec.subject): run.spec.events for run in world.look()}
            assert world.verify() == []
        outcomes.append((receipts, started))
    assert outcomes[0] == outcomes[1]
    assert outcomes[0][1] == {
        ("one", "x"): (2, 5, 8, 9),
        ("one", "y"): (1, 3),
        ("one", "z"): (7,),
        ("two", "x"): (9,),
        ("two", "y"): (3,),
    }


def test_a_configuration_that_was_undone_is_not_remembered(world):
    with world.log.rehearsing():
        world.configure(rule("undone"))
        assert world.emit().rules == ("undone",)
    world.configure(rule("kept"))
    assert world.emit().rules == ("kept",)
