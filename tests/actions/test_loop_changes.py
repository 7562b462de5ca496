"""Loops where they meet edits, retries and each other's steps."""

import pytest

from autoloop_core.actions import dispatch, jobs, steering, timers
from autoloop_core.model.config import Check
from autoloop_core.model.errors import BadInput
from autoloop_core.model.loop import Observation
from autoloop_core.store import events
from autoloop_core.text.prompts import prompt
from tests.support.world import ASK, DAY, HOUR, MINUTE, START, rule

URL = "http://127.0.0.1/"


def scheduled(spec, kind="fixed", **fields):
    return rule(kind=kind, schedule=spec, resume=False, **fields)._replace(on={})


def test_a_rule_that_loses_its_schedule_is_a_plain_rule_again(world):
    world.configure(scheduled("@every 1h"))
    world.configure(rule())
    world.emit()
    world.fail(world.start(), "network")
    assert [run.spec.purpose for run in world.live(MINUTE)] == ["retry"]
    steering.retry(world.log, 2)
    assert world.start()


def test_a_schedule_changed_to_a_past_time_stops_the_old_cadence(world):
    world.configure(scheduled("@every 1h"))
    world.configure(scheduled("@at 2026-03-01T09:00", "once"))
    assert (world.live(DAY), "has passed" in world.notices()[0].text) == ([], True)
    world.configure(scheduled("@at 2027-03-12T09:00", "once"))
    assert (world.cards(), len(world.live(DAY))) == ([], 1)
    world.configure(scheduled("@at 2027-03-12T09:00", "once", prompt="Edited."))
    assert (world.live(DAY), world.job("work")["state"]) == ([], "finished")


def test_a_new_zone_does_not_repeat_a_one_shot(world, monkeypatch):
    world.configure(scheduled("@in 1h", "once"))
    world.loop("@in 1h", "once")
    assert len(world.live(DAY)) == 2
    monkeypatch.setattr("tests.support.world.ZONE", "Europe/Paris")
    world.configure(scheduled("@in 1h", "once"))
    jobs.edit(world.log, "j1", None, "Europe/Paris", None)
    assert (world.live(DAY), world.job()["zone"], world.job("work")["zone"]) == (
        [],
        "Europe/Paris",
        "Europe/Paris",
    )


def test_helpers_results_come_before_a_wake(world):
    world.loop(kind="tracker")
    world.report(world.start(), helpers=["a"], wake="1m")
    helper = world.start()
    world.now += HOUR
    assert (world.look(), dispatch.look(world.log).next_due) == ([], None)
    world.report(helper, summary="Found.")
    (result,) = events.whole(world.log, events.envelope(world.log, world.start().spec.events[0])).data[
        "results"
    ]
    assert (result["outcome"], result["summary"]) == ("done", "Found.")


def test_a_tracker_with_a_schedule_keeps_to_it(world):
    world.loop("0 9 * * *", "tracker")
    runs = world.live(2 * DAY, lambda run: world.report(run, wake="1m"))
    assert [(run.started - START) / HOUR for run in runs] == [23, 47]
    assert not any("wake" in prompt(run.spec, "input", True, run.started) for run in runs)


def test_a_blocked_round_does_not_finish_its_loop(world):
    world.loop(kind="paced")
    world.report(world.start(), "blocked", finished=True)
    world.look()
    assert world.job()["state"] == "stopped"


def test_an_interruption_spares_an_answer_that_waits_for_its_turn(world):
    world.loop("@every 1h", start_now=True)
    card = world.ask(world.start())
    world.now += HOUR
    running = world.start()
    world.answer(card, 1)
    jobs.interrupt(world.log, "j1", "enough")
    world.end(running, None)
    assert world.start().spec.purpose == "answer"


def test_an_archived_loop_asks_nothing_and_cannot_be_paused(world):
    world.loop(kind="paced")
    run = world.start()
    jobs.archive(world.log, "j1")
    world.report(run, "ask", ask=ASK)
    assert [(card.kind, ASK["title"] in card.text) for card in world.cards()] == [("notice", True)]
    with pytest.raises(BadInput, match="no rounds to hold"):
        steering.pause(world.log, "j1", None)


def test_a_one_shot_tells_each_failure_and_a_retry_finishes_it(world):
    world.loop("@in 5m", "once")
    world.live(HOUR, lambda run: world.fail(run, "error", "first"))
    world.dismiss(world.notices()[0])
    steering.resume(world.log, "j1")
    world.drain(lambda run: world.fail(run, "error", "second"))
    assert world.notices()[0].text.startswith("second")
    steering.retry(world.log, 2)
    world.drain()
    assert world.job()["state"] == "finished"


def observe(world, found):
    world.now += HOUR
    timers.checked(world.log, dispatch.look(world.log).checks[0], found)
    return world.drain()


def test_a_one_shot_that_could_not_check_stops_with_its_notice(world):
    world.configure(scheduled("@in 1h", "once", check=Check(("fetch",))))
    assert observe(world, Observation(error="exit 1")) == []
    assert (world.job("work")["state"], len(world.notices())) == ("stopped", 1)


def test_an_outage_shows_for_as_long_as_it_lasts(world):
    world.loop("@every 1h", watch=URL, when="down")
    observe(world, Observation("down")), observe(world, Observation("down"))
    assert world.job()["checked"] == "down"


@pytest.mark.parametrize(("mission", "kept"), [(f"Is {URL} well?", True), ("Read the news.", False)])
def test_a_check_stays_while_the_mission_names_its_address(world, mission, kept):
    world.loop("@every 1h", watch=URL, when="down")
    jobs.edit(world.log, "j1", None, None, None, mission=mission)
    assert bool(world.job()["check"]) == kept


def test_a_loop_with_no_schedule_takes_no_check_from_its_profile(world):
    world.configure(profiles=[rule("mail", check=Check(("fetch",)))])
    world.loop(kind="paced", profile="mail")
    assert world.start()


def test_a_rule_counts_its_interval_from_when_it_is_read(world):
    world.configure(scheduled("RRULE:FREQ=DAILY;INTERVAL=7;BYDAY=WE;BYHOUR=11"))
    assert [(run.started - START) / HOUR for run in world.live(8 * DAY)] == [1, 169]


def test_a_tracker_whose_schedule_has_run_out_ends_and_says_so(world):
    world.loop("0 9 * * *", "tracker", times=2)
    assert len(world.live(6 * DAY, lambda run: world.report(run, "nothing"))) == 2
    assert (world.job()["state"], [card.title for card in world.cards()]) == (
        "finished",
        ["j1 has reached its end"],
    )


def test_an_extra_round_gives_a_stopped_loop_its_cadence_back(world):
    world.configure(profiles=[rule("mail")])
    world.loop("@every 1h", profile="mail")
    world.configure()
    world.live(HOUR)
    world.configure(profiles=[rule("mail")])
    jobs.reschedule(world.log, "j1", "now")
    assert len(world.live(2 * HOUR)) == 3


def test_a_loop_restored_under_its_last_round_is_finished_only_after_it(world):
    name = world.loop("@in 30m", "once")
    world.now += 30 * MINUTE
    world.start()
    jobs.archive(world.log, name)
    jobs.restore(world.log, name)
    world.crash()
    assert world.job(name)["state"] != "finished"
    assert [run.spec.purpose for run in world.live(MINUTE)] == ["interrupted"]
    assert world.job(name)["state"] == "finished"
