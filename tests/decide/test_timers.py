"""A loop's timer: slots, checks, a loop with nothing booked, and a clock set back."""

import pytest

from autoloop_core.decide.slots import (
    after_check,
    anchor_set_back,
    at_rest,
    fire,
    first_timer,
    follow_rule,
    set_back,
)
from autoloop_core.model.card import Card
from autoloop_core.model.config import Check
from autoloop_core.model.facts import CauseCleared, LoopRemembered, LoopSet, LoopTimed, SlotsSkipped
from autoloop_core.model.loop import Loop, Observation, Timer
from autoloop_core.model.schedule import Schedule
from tests.decide.scenes import CONFIG, NOW, OPS, job, only
from tests.support.world import DAY, HOUR, ZONE

HOURLY = Schedule("0 * * * *", ZONE, NOW - 9 * DAY)
COMMAND = Check(("./new-mail",))
NEXT_HOUR = LoopTimed("j1", Timer(next=NOW + HOUR))


def hourly(next=NOW, extra=None, schedule=HOURLY, **memory):
    return job(timer=Timer(next=next, extra=extra), memory=memory, schedule=schedule)


def fired(loop, check=None, busy=False, paused=False):
    return fire(loop, check, busy, paused, NOW)


def due(slot=NOW, missed=0, checking=False):
    return LoopRemembered("j1", {"slot": slot, "missed": missed, "checking": checking})


def test_a_loop_starts_at_its_first_slot_or_at_once():
    assert first_timer(hourly().loop, NOW) == Timer(next=NOW + HOUR)
    assert first_timer(job("paced").loop, NOW) == Timer(next=NOW)


def test_a_slot_queues_a_round_and_books_the_next():
    assert fired(hourly()) == fired(hourly(), paused=True) == ([NEXT_HOUR, due()], {})


def test_missed_slots_fold_into_one_round():
    assert fired(hourly(NOW - 3 * HOUR)) == ([NEXT_HOUR, due(NOW - 3 * HOUR, missed=3)], {})


def test_a_trackers_own_wake_between_slots_misses_none():
    assert fire(hourly(NOW + 60), None, False, False, NOW + 60) == ([NEXT_HOUR, due(NOW + 60)], {})


def test_slots_that_meet_a_round_or_a_check_are_skipped_and_counted():
    assert fired(hourly(NOW - HOUR), busy=True) == ([NEXT_HOUR, SlotsSkipped("j1", 2)], None)
    assert fired(hourly(checking=True), COMMAND) == ([NEXT_HOUR, SlotsSkipped("j1", 1)], None)


def test_a_check_comes_first_and_is_not_made_in_a_pause():
    assert fired(hourly(), COMMAND) == ([NEXT_HOUR, due(checking=True)], None)
    assert fired(hourly(), COMMAND, paused=True) == ([NEXT_HOUR, SlotsSkipped("j1", 1)], None)


def test_a_last_slot_and_a_wake_are_never_skipped():
    for schedule in (HOURLY._replace(until=NOW), None):
        assert fired(hourly(schedule=schedule), busy=True) == ([LoopTimed("j1", Timer()), due()], {})


def test_an_added_round_is_neither_checked_nor_skipped_and_leaves_the_cadence():
    later = LoopTimed("j1", Timer(next=NOW + DAY))
    assert fired(hourly(NOW + DAY, extra=NOW), COMMAND, busy=True) == ([later, due()], {})
    assert fired(hourly(None, extra=NOW)) == ([LoopTimed("j1", Timer()), due()], {})
    assert fired(hourly(extra=NOW + 1)).decisions[0].timer == Timer(next=NOW + HOUR, extra=NOW + 1)


@pytest.mark.parametrize(
    ("when", "before", "seen", "news", "shown"),
    [
        (None, "mail", "mail", True, "something new"),
        (None, "mail", "", False, "nothing new"),
        ("changed", None, "a", False, "nothing new"),
        ("changed", "a", "a", False, "nothing new"),
        ("changed", "a", "b", True, "something new"),
        ("down", None, "up", False, "nothing new"),
        ("down", None, "down", True, "down"),
        ("down", "down", "down", False, "down"),
        ("down", "down", "up", True, "something new"),
    ],
)
def test_a_check_starts_a_round_only_for_news(when, before, seen, news, shown):
    firing = after_check(hourly(seen=before), Check(when=when), Observation(seen, "found"), OPS)
    changes = {"checking": False, "seen": seen, "checked": shown}
    assert firing.decisions == [LoopRemembered("j1", changes), CauseCleared("check:j1")]
    assert firing.round == ({"check": "found"} if news else None)


def test_a_check_that_cannot_look_is_told_once():
    broken = Observation(error="exit 1")
    remembered = LoopRemembered("j1", {"checking": False, "checked": "could not check"})
    card = Card("could_not_check", {"rule": "j1", "error": "exit 1"}, cause="check:j1", notify=OPS)
    assert after_check(hourly(), COMMAND, broken, OPS) == ([remembered, card], None)
    assert after_check(hourly(**remembered.changes), COMMAND, broken, OPS) == ([remembered], None)


WELL, BADLY = (None, "done", "nothing", "ask"), ("failed", "unclear", "blocked")
INTERRUPTED = {"reason": "wrong branch"}


@pytest.mark.parametrize(
    ("loop", "outcomes", "state", "topic"),
    [
        (job("once"), WELL, "finished", None),
        (job("once"), BADLY, "stopped", None),
        (job("fixed"), WELL + BADLY, "finished", "loop_ended"),
        (job("paced", until=NOW), WELL + BADLY, "finished", "loop_ended"),
        (job("tracker", schedule=HOURLY._replace(until=NOW)), WELL, "finished", "loop_ended"),
        (job("paced", memory=INTERRUPTED), ["stopped"], "finished", "loop_interrupted"),
        (job("paced"), WELL, "stopped", "loop_adrift"),
        (job("paced"), BADLY, "stopped", "loop_stopped"),
        (job("tracker"), WELL, "sleeping", None),
        (job("tracker", memory=INTERRUPTED), ["stopped"], "sleeping", None),
        (job("tracker"), BADLY, "stopped", "loop_stopped"),
    ],
)
def test_a_loop_with_nothing_booked_does_not_stay_active(loop, outcomes, state, topic):
    cause = "stopped:j1" if state == "stopped" else None
    for last in outcomes:
        details = {"rule": "j1", "reason": loop.memory.reason, "outcome": last}
        cards = [Card(topic, details, cause=cause, notify=OPS)] if topic else []
        decisions = at_rest(loop, last, OPS, NOW)
        assert only(LoopTimed | Card, decisions) == [LoopTimed("j1", Timer(state)), *cards]


def test_a_tracker_ends_with_its_cadence_and_sleeps_after_a_single_start():
    for spec, state in (("0 * * * *", "finished"), ("@in 1h", "sleeping")):
        tracker = job("tracker", schedule=HOURLY._replace(spec=spec))
        assert at_rest(tracker, "done", OPS, NOW)[0] == LoopTimed("j1", Timer(state))


def test_a_single_round_that_could_not_be_checked_stops_and_keeps_its_notice():
    unchecked = job("once", memory={"checked": "could not check"})
    assert at_rest(unchecked, None, OPS, NOW) == [LoopTimed("j1", Timer("stopped"))]
    assert at_rest(unchecked, "done", OPS, NOW) == [
        LoopTimed("j1", Timer("finished")),
        CauseCleared("check:j1"),
    ]


def test_a_wait_keeps_its_length_when_the_clock_goes_back():
    for schedule in (None, HOURLY._replace(spec="@every 1h"), HOURLY._replace(spec="@in 1h")):
        assert set_back(hourly(NOW + 600, schedule=schedule), NOW, NOW - HOUR) == Timer(next=NOW - 3000)
    assert set_back(job("tracker", Timer("sleeping")), NOW, NOW - HOUR) == Timer("sleeping")


@pytest.mark.parametrize(
    ("spec", "start", "back", "moved"),
    [
        ("@every 1h", NOW - DAY, HOUR, HOUR),
        ("0 * * * *", NOW, DAY, 0),
        ("0 * * * *", NOW, DAY + 1, DAY + 1),
        ("0 * * * *", NOW - 3 * DAY, 2 * DAY, 0),
    ],
)
def test_a_schedules_start_goes_back_with_the_clock(spec, start, back, moved):
    before = hourly(NOW + HOUR, schedule=HOURLY._replace(spec=spec, start=start))
    after = before.loop.schedule._replace(start=start - moved)
    assert anchor_set_back(before, NOW, NOW - back) == before.loop._replace(schedule=after)
    assert anchor_set_back(paced := hourly(NOW, schedule=None), NOW, NOW - back) == paced.loop


def test_a_calendar_starts_anew_only_after_a_jump_of_over_a_day():
    assert set_back(hourly(NOW + HOUR), NOW, NOW - DAY) == Timer(next=NOW + HOUR)
    assert set_back(hourly(NOW + HOUR), NOW, NOW - DAY - 1) == Timer(next=NOW - DAY)


def followed(spec, before=None, state="active", zone=ZONE):
    existing = before and job(timer=Timer(state), schedule=before, mission=None)
    return follow_rule("j1", spec, existing, CONFIG._replace(timezone=zone, notify=OPS), NOW)


def test_a_rule_that_is_new_changed_or_back_in_the_file_starts_from_now():
    loop = Loop("j1", "fixed", HOURLY._replace(start=NOW), runs_per_day=24)
    started = [LoopSet(loop), NEXT_HOUR, CauseCleared("stopped:j1")]
    assert followed(HOURLY.spec) == followed(HOURLY.spec, HOURLY, "archived") == started
    assert followed(HOURLY.spec, HOURLY._replace(spec="@every 1d")) == started


def test_a_rule_whose_schedule_is_as_it_was_keeps_its_place():
    assert followed(" 0  * * * * ", HOURLY) == []


def test_a_new_zone_moves_a_calendar_but_not_an_interval_or_a_finished_rule():
    daily, interval = HOURLY._replace(spec="0 2 * * *"), HOURLY._replace(spec="@every 1d")
    assert only(LoopTimed, followed(daily.spec, daily, zone="UTC")) == [NEXT_HOUR]
    for before, state in ((interval, "active"), (daily, "finished")):
        moved = Loop("j1", "fixed", before._replace(zone="UTC"))
        assert followed(before.spec, before, state, "UTC") == [LoopSet(moved)]


def test_a_rule_whose_time_has_passed_is_stopped_and_told_once():
    spec = "@at 2027-03-01T09:00"
    stored, timed, card = followed(spec)
    assert (stored.loop.name, stored.loop.kind, timed) == ("j1", "once", LoopTimed("j1", Timer("stopped")))
    error = "2027-03-01T09:00 has passed; give a time after 2027-03-10 10:00"
    assert card == Card("loop_broken", {"rule": "j1", "error": error}, cause="stopped:j1", notify=OPS)
    assert followed(spec, stored.loop.schedule, "stopped") == []
