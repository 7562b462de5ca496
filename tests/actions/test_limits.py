"""Limits and pauses: work is held, never dropped, and every hold has a way out."""

import pytest

from autoloop_core.actions import overview, steering
from autoloop_core.model.config import Limits
from autoloop_core.model.errors import BadInput
from autoloop_core.model.result import Failure, Result, Usage
from tests.support.world import DAY, HOUR, MINUTE, block, rule

QUIET = rule(tell="never")
TO_MIDNIGHT = 14 * HOUR


def flood(world, count, kind="job"):
    for subject in range(count):
        world.emit(kind, str(subject))


def at_a_dollar(world):
    return len(world.drain(lambda run: world.report(run, usd=1)))


@pytest.mark.parametrize(
    ("limit", "title", "wait"),
    [
        ("usd_per_day", "usd_per_day is reached: $3.00 of $3.00", TO_MIDNIGHT),
        ("runs_per_day", "runs_per_day is reached: 3 of 3", TO_MIDNIGHT),
        ("usd_per_month", "usd_per_month is reached: $3.00 of $3.00", TO_MIDNIGHT + 21 * DAY),
    ],
)
def test_work_over_a_limit_waits_under_one_card_until_the_window_ends(world, limit, title, wait):
    world.configure(QUIET, concurrency=1, **{limit: 3})
    flood(world, 5)
    assert at_a_dollar(world) == 3
    world.now += wait - 1
    assert at_a_dollar(world) == 0
    assert [card.title for card in world.cards(every=True)] == [title]
    assert (world.status()["queued"], world.status()["held"][0]["way_out"]) == (2, "autoloop answer c1")
    world.now += 1
    assert at_a_dollar(world) == 2
    assert world.cards() == []


def test_a_limit_is_raised_for_now_only(world):
    world.configure(QUIET, concurrency=1, usd_per_day=2)
    flood(world, 9)
    at_a_dollar(world)
    (card,) = world.questions()
    assert card.options == ("Allow $2.00 more until 2027-03-11 00:00", "Pause work")
    with pytest.raises(BadInput, match="takes one of its options"):
        world.answer(card, text="yes")
    world.answer(card, 1)
    assert at_a_dollar(world) == 2
    world.now += DAY
    assert at_a_dollar(world) == 2


def test_the_card_offers_to_pause_the_biggest_spender(world):
    world.configure(
        rule("big", {"type": ["big"]}, tell="never"), QUIET._replace(on={"type": ["job"]}), usd_per_day=4
    )
    world.emit("big")
    world.report(world.start(), usd=4)
    world.emit("job"), world.look(), world.emit("big")
    assert world.answer(world.questions()[0], 2).answer == "Pause big"
    world.now += DAY
    assert [run.spec.rule.name for run in world.drain()] == ["work"]


def test_a_rules_own_limit_holds_that_rule_alone(world):
    small = rule("small", {"type": ["small"]}, tell="never", limits=Limits(concurrency=1, runs_per_day=1))
    world.configure(small, QUIET._replace(on={"type": ["job"]}))
    flood(world, 3, "small"), flood(world, 3)
    assert sorted(run.spec.rule.name for run in world.drain()) == ["small", "work", "work", "work"]
    assert [card.title for card in world.cards()] == ["runs_per_day is reached for small: 1 of 1"]


def test_raising_a_limit_in_the_file_frees_the_work_and_other_edits_do_not(world):
    world.configure(QUIET, concurrency=1, runs_per_day=1)
    flood(world, 2), world.drain()
    world.configure(QUIET, runs_per_day=1)
    assert (world.drain(), len(world.cards(every=True))) == ([], 1)
    world.configure(QUIET, runs_per_day=2)
    assert (len(world.drain()), world.cards()) == (1, [])


def test_a_dismissed_limit_still_holds_and_resume_asks_again(world):
    world.configure(QUIET, concurrency=1, runs_per_day=1)
    flood(world, 2), world.drain()
    steering.resume(world.log, None)
    assert (world.drain(), len(world.cards(every=True))) == ([], 1)
    world.dismiss(world.questions()[0])
    assert (world.drain(), world.cards(), world.status()["held"][0]["way_out"]) == ([], [], "autoloop resume")
    steering.resume(world.log, None)
    assert (world.drain(), len(world.questions())) == ([], 1)


def test_one_subject_cannot_run_all_night_and_answers_do_not_count(world):
    world.configure(QUIET, runs_per_subject_hour=2)
    world.emit(subject="s")
    world.answer(world.ask(world.start()), 1)
    world.drain()
    world.now += 10 * MINUTE
    assert [(world.emit(subject="s"), len(world.drain()))[1] for _ in range(4)] == [1, 0, 0, 0]
    assert [card.title for card in world.cards()] == ["runs_per_subject_hour is reached for work: 2 of 2"]
    world.emit(subject="other")
    assert len(world.drain()) == 1
    world.now += HOUR - 1
    assert world.drain() == []
    world.now += 1
    assert [run.spec.events for run in world.drain()] == [(3, 4, 5)]


def test_a_chain_at_its_cap_asks_whether_to_go_on(world):
    world.configure(rule(emits=("job",), tell="never"), runs_per_chain=5)
    world.emit()

    def fan_out(run):
        world.report(run, emit=[{"type": "job", "subject": f"{run.id}.{n}"} for n in range(3)])

    assert len(world.drain(fan_out)) == 5
    world.now += 2 * DAY
    (card,) = world.cards()
    assert (card.title, card.options) == (
        "A chain has reached runs_per_chain: 5 runs",
        ("Go on for 5 more runs", "End the chain"),
    )
    world.answer(card, 1)
    assert len(world.drain(fan_out)) == 5
    world.answer(world.questions()[0], 2)
    assert (world.drain(), world.status()["queued"], world.status()["held"]) == ([], 0, [])


def test_a_run_that_cost_too_much_holds_its_rule(world):
    world.configure(QUIET, concurrency=1)
    flood(world, 3)
    world.report(world.start(), usd=5)
    world.report(world.start(), usd=5.5)
    assert world.look() == []
    (card,) = world.cards()
    assert card.title == "A run of work reached usd_per_run: $5.50 of $5.00"
    world.answer(card, 1)
    assert world.start()


def test_a_run_that_stopped_at_its_budget_is_kept_but_not_for_ever(world):
    world.emit()
    for _ in range(4):
        world.fail(world.start(), "budget")
        assert world.look() == []
        world.now += DAY
    assert (world.look(), world.outcomes()) == ([], ["held", "held", "held", "failed"])


def test_a_stub_that_never_gives_an_outcome_is_bounded(world):
    world.configure(QUIET, concurrency=1, usd_per_day=5)
    flood(world, 50)
    assert len(world.drain(lambda run: world.end(run, Result("Working on it.", Usage(usd=1))))) == 5
    assert len(world.questions()) == 1


@pytest.mark.parametrize(
    ("usage", "usd", "estimated"),
    [
        (Usage(9, 9, 9, 0.25), 0.25, False),
        (Usage(100_000, 10_000, 50_000), 0.5, True),
        (None, 0.8, True),
        (Usage(), 0.8, True),
    ],
)
def test_a_cost_that_is_not_reported_is_estimated_and_marked(world, usage, usd, estimated):
    world.emit()
    world.end(world.start(), Result(block(), usage), seconds=10 * MINUTE)
    (day,) = overview.spending(world.log, 1)["days"]
    assert (day["day"], day["rule"], day["runs"]) == ("2027-03-10", "work", 1)
    assert (day["usd"], day["estimated"]) == (pytest.approx(usd), estimated)


def test_a_pause_survives_a_restart_and_ends_at_its_time(world):
    steering.pause(world.log, None, world.now + HOUR)
    world.emit(), world.crash()
    world.now -= DAY
    assert (world.look(), world.status()["queued"], world.status()["rules"][0]["state"]) == ([], 1, "paused")
    world.now += DAY + HOUR
    assert world.start()


def test_resuming_everything_leaves_a_rules_own_pause(world):
    steering.pause(world.log, "work", None), steering.pause(world.log, None, None)
    world.emit()
    steering.resume(world.log, None)
    assert [hold["why"] for hold in world.status()["held"]] == ["work is paused"]
    steering.resume(world.log, "work")
    assert world.start()


def test_pausing_at_once_ends_runs_and_keeps_their_work(world):
    world.emit()
    run = world.start()
    assert steering.pause(world.log, None, None, at_once=True) == [run.id]
    world.end(run, None)
    assert (world.look(), world.outcomes()) == ([], ["stopped"])
    steering.resume(world.log, None)
    assert world.start().spec.conversation.id == run.spec.conversation.id


def test_limit_checks_do_the_same_work_however_long_the_history(world):
    def steps_to_start():
        steps = []
        world.emit(subject="new" + str(world.now))
        world.log.conn.set_progress_handler(lambda: steps.append(1), 1)
        run = world.start()
        world.log.conn.set_progress_handler(None, 1)
        world.report(run)
        return len(steps)

    steps_to_start()
    world.now += 1
    early = steps_to_start()
    world.now += 1
    flood(world, 400), world.drain()
    assert steps_to_start() <= early * 1.05


def test_lowering_a_limit_in_the_file_ends_its_raise(world):
    world.configure(QUIET, concurrency=1, usd_per_day=2)
    flood(world, 9), at_a_dollar(world)
    world.answer(world.questions()[0], 1)
    world.configure(QUIET, concurrency=1, usd_per_day=1)
    assert at_a_dollar(world) == 0


def test_a_card_that_subjects_share_frees_the_last_of_them(world):
    world.configure(QUIET, runs_per_subject_hour=1)
    for subject in "aabb":
        world.emit(subject=subject), world.drain()
        world.now += 15 * MINUTE
    assert [run.spec.subject for run in world.drain()] == ["a"]
    world.answer(world.questions()[0], 1)
    assert [run.spec.subject for run in world.drain()] == ["b"]


@pytest.mark.parametrize(("seconds", "usd"), [(29, 0), (30, 0.04), (3000, 4)])
def test_a_run_that_worked_before_it_was_turned_away_is_charged(world, seconds, usd):
    world.emit()
    world.end(world.start(), Result(failure=Failure("usage", "429")), seconds)
    assert world.status()["spend"]["today"]["usd"] == pytest.approx(usd)
