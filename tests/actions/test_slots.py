"""When loops fire, on a virtual clock that starts on 2027-03-10 at 10:00 in Tokyo."""

from datetime import UTC, datetime

import pytest

from autoloop_core.actions import dispatch, health, job_views, jobs, steering, timers
from autoloop_core.model.config import Check
from autoloop_core.model.errors import BadInput
from autoloop_core.model.loop import Observation
from autoloop_core.store.replay import rebuild
from autoloop_core.text.prompts import prompt
from tests.support.world import DAY, HOUR, MINUTE, START, rule


def utc(run):
    return f"{datetime.fromtimestamp(run.started, UTC):%m-%d %H:%M}"


def minutes(runs):
    return [(run.started - START) / MINUTE for run in runs]


def quiet(world):
    return lambda run: world.report(run, "nothing")


def test_list_and_fire_agree_in_the_loops_zone(world):
    world.loop("0 16 * * 5", zone="Europe/Paris")
    assert (world.job()["next"], world.job()["zone"]) == ("2027-03-13T00:00:00+09:00", "Europe/Paris")
    assert list(map(utc, world.live(4 * DAY))) == ["03-12 15:00"]


@pytest.mark.parametrize(
    ("start", "spec", "fired"),
    [
        ("2027-03-13T00:00-05:00", "30 2 * * *", ["03-13 07:30", "03-14 07:00", "03-15 06:30"]),
        ("2027-11-06T00:00-04:00", "30 1 * * *", ["11-06 05:30", "11-07 05:30", "11-08 06:30"]),
    ],
)
def test_a_daily_loop_runs_once_a_day_across_dst(world, start, spec, fired):
    world.now = datetime.fromisoformat(start).timestamp()
    world.loop(spec, zone="America/New_York")
    assert list(map(utc, world.live(3 * DAY))) == fired


def test_a_slot_claimed_before_sleep_runs_once_and_says_how_late(world):
    world.loop("0 11 * * *")
    steering.pause(world.log, None, START + 90 * MINUTE)
    (run,) = world.live(2 * HOUR)
    assert world.job()["last_run"]["late"] == "30m late"
    assert "This round is 45m late." in prompt(run.spec, "input", True, START + 105 * MINUTE)


def test_slots_missed_in_sleep_fold_into_one_run_each(world):
    for _ in range(5):
        world.loop("@every 1h")
    world.now += 72 * HOUR
    first = world.look()
    assert len(first) == 2
    for run in first:
        world.report(run)
    assert len(world.drain()) == 3
    assert {world.job(f"j{n}")["last_run"]["late"] for n in range(1, 6)} == {"3d late, in place of 72 slots"}
    assert minutes(world.live(HOUR)) == [73 * 60] * 5


def test_a_one_shot_runs_late_and_ends_in_a_final_state(world):
    world.loop("@at 2027-03-10T10:05", "once")
    world.now += 4 * HOUR
    world.crash()
    assert len(world.live(DAY)) == 1
    assert (world.job()["state"], world.job()["last_run"]["late"]) == ("finished", "4h late")
    assert job_views.listing(world.log, False, True) == []


def test_a_one_shot_that_fails_can_be_restarted(world):
    world.loop("@in 5m", "once")
    world.live(HOUR, lambda run: world.fail(run, "error"))
    assert (world.job()["state"], world.job()["last_error"]["summary"]) == ("stopped", "it broke")
    steering.resume(world.log, "j1")
    assert (len(world.drain()), world.job()["state"]) == (1, "finished")


@pytest.mark.parametrize(
    ("schedule", "fields", "cause"),
    [
        ("@at 2027-03-10T08:00", {}, "has passed"),
        ("@every 59s", {}, "every 59 s, and \\[loops\\] min_interval allows 60 s"),
        ("0 9 30 2 *", {}, "bad day-of-month"),
        (None, {}, "does not say when"),
        ("@every 1h", {"mission": " "}, "needs a task"),
        ("@every 1h", {"agent": "other"}, "no agent 'other'; it has stub, second"),
        ("@every 1h", {"profile": "root"}, "no profile 'root'; it has none"),
        ("@every 1h", {"model": "--yolo"}, "not a model's name"),
        ("@every 1h", {"watch": "http://127.0.0.1:80800/"}, "valid host and port"),
        ("@every 1h", {"watch": "file:///etc/passwd"}, "only an http or https address"),
    ],
)
def test_a_bad_loop_is_refused_at_creation(world, schedule, fields, cause):
    with pytest.raises(BadInput, match=cause):
        world.loop(schedule, **fields)
    assert job_views.listing(world.log, True, True) == []


def test_a_slow_round_is_never_overlapped_and_its_skipped_slots_are_recorded(world):
    world.loop("@every 1m")
    world.now += MINUTE
    run = world.start()
    for _ in range(2):
        world.now += MINUTE
        assert world.look() == []
    world.now += 30
    world.report(run)
    assert minutes(world.live(30)) == [4]
    assert (world.job()["skipped_slots"], world.job()["rounds"]) == (2, 2)


def test_a_count_ends_the_loop_and_says_so(world):
    world.loop("@every 10m", times=2, start_now=True)
    assert minutes(world.live(DAY, quiet(world))) == [0, 10, 20]
    assert [card.title for card in world.cards()] == ["j1 has reached its end"]


def test_a_forgotten_loop_with_an_expired_login_gives_one_notice(world):
    world.loop("@every 30m")
    assert world.job()["runs_per_day"] == 48
    assert len(world.live(12 * DAY, lambda run: world.report(run, "nothing", usd=0.01))) == 576
    tries = world.live(2 * DAY, lambda run: world.fail(run, "login"))
    assert len(tries) < 60
    assert [card.title for card in world.cards(every=True)] == ["stub needs a login"]
    status = world.status()
    assert (status["spend"]["month"]["usd"], status["loops"][0]["state"]) == (5.76, "held")


def test_a_rule_of_the_file_keeps_its_place_until_its_schedule_changes(world):
    hourly = rule("tick", kind="fixed", schedule="@every 1h", resume=False)._replace(on={})
    world.configure(hourly)
    world.now += 30 * MINUTE
    world.configure(hourly._replace(prompt="Changed."))
    assert world.emit().rules == ()
    assert minutes(world.live(HOUR)) == [60]
    world.configure(hourly._replace(schedule="@every 2h"))
    assert minutes(world.live(3 * HOUR)) == [210]
    with pytest.raises(BadInput, match=r"is a rule of config\.toml"):
        jobs.archive(world.log, "tick")
    world.configure()
    assert world.live(DAY) == []


@pytest.mark.parametrize(
    ("spec", "jump", "wait"),
    [("@every 1h", 3 * HOUR, HOUR), ("0 11 * * *", HOUR, 25 * HOUR), ("0 11 * * *", 300 * DAY, DAY)],
)
def test_a_clock_set_back_neither_strands_a_loop_nor_repeats_a_slot(world, spec, jump, wait):
    world.now -= 400 * DAY
    world.loop(spec)
    world.now = START + HOUR
    world.drain()
    world.now -= jump
    health.clock_jumped(world.log, -jump)
    assert dispatch.look(world.log).next_due - world.now == wait


@pytest.mark.parametrize("spec", ["@every 1h", "0 * * * *", "RRULE:FREQ=HOURLY;BYMINUTE=0"])
@pytest.mark.parametrize("archived", [False, True])
def test_a_loop_made_while_the_clock_was_ahead_goes_on_once_that_is_put_right(world, spec, archived):
    world.now += 30 * DAY
    world.loop("@every 2h" if archived else spec)
    if archived:
        jobs.archive(world.log, "j1")
        world.now += DAY
        jobs.edit(world.log, "j1", spec, None, None)
    world.now = START
    health.clock_jumped(world.log, -30 * DAY)
    if archived:
        jobs.restore(world.log, "j1")
    assert minutes(world.live(3 * HOUR)) == [60, 120, 180]


def test_a_damaged_loop_is_named_and_the_others_fire(world):
    for _ in range(3):
        world.loop("@every 1h")
    with world.log.writing():
        world.log.execute("update loops set loop = substr(loop, 1, 20) where name = 'j2'")
    assert [run.spec.rule.name for run in world.live(HOUR, quiet(world))] == ["j1", "j3"]
    assert "loop j2 is damaged" in world.notices()[0].text
    assert [job["state"] for job in world.status()["loops"]] == ["active", "damaged", "active"]
    rebuild(world.log, lambda _: None)
    steering.resume(world.log, "j2")
    assert [run.spec.rule.name for run in world.drain()] == ["j2"]


def rounds_after(world, *observations):
    """For each slot, whether what the check saw started a round."""
    started = []
    for found in observations:
        world.now += HOUR
        (checked,) = dispatch.look(world.log).checks
        timers.checked(world.log, checked, found)
        started.append(len(world.drain(quiet(world))))
    return started


@pytest.mark.parametrize(
    ("when", "seen", "started"),
    [
        ("down", ["up", "down", "down", "up", "up"], [0, 1, 0, 1, 0]),
        ("changed", "aabba", [0, 0, 1, 0, 1]),
        ("down", ["down"], [1]),
    ],
)
def test_a_check_starts_an_agent_only_for_something_new(world, when, seen, started):
    world.loop("@every 1h", watch="http://127.0.0.1/", when=when)
    assert rounds_after(world, *map(Observation, seen)) == started


def test_could_not_check_differs_from_nothing_new(world):
    world.configure(rule("mail", kind="fixed", schedule="@every 1h", check=Check(("fetch",)))._replace(on={}))
    assert rounds_after(world, Observation(""), Observation("output"), Observation("output")) == [0, 1, 1]
    assert rounds_after(world, *[Observation(error="exit 1")] * 3) == [0, 0, 0]
    assert ([card.title for card in world.cards(every=True)], world.job("mail")["checked"]) == (
        ["mail could not check"],
        "could not check",
    )
    rounds_after(world, Observation(""))
    assert (world.cards(), world.job("mail")["checked"]) == ([], "nothing new")


def test_a_check_survives_a_crash_rests_in_a_pause_and_holds_up_no_extra_round(world):
    world.loop("@every 1h", watch="http://127.0.0.1/", when="down")
    jobs.reschedule(world.log, "j1", "now")
    assert len(world.drain()) == 1
    steering.pause(world.log, "j1", None)
    world.now += HOUR
    assert dispatch.look(world.log).checks == []
    steering.resume(world.log, "j1")
    world.now += HOUR
    world.look(), world.crash()
    assert len(dispatch.look(world.log).checks) == 1


def test_naming_an_agent_has_the_agent_do_the_looking(world):
    world.loop("@every 1h", watch="http://127.0.0.1/", when="down", agent="second", model="small")
    (run,) = world.live(HOUR)
    assert (run.spec.rule.agent.name, run.spec.rule.model, run.spec.rule.access.network) == (
        "second",
        "small",
        True,
    )
