"""What each kind of loop does with its reports, and the `job` actions."""

import pytest

from autoloop_core.actions import job_views, jobs, steering
from autoloop_core.model.config import Access
from autoloop_core.model.errors import BadInput
from autoloop_core.store import events
from autoloop_core.system.home import Home
from autoloop_core.text.prompts import prompt
from tests.support.systems import native
from tests.support.world import ASK, DAY, HOUR, MINUTE, START, rule

GITHUB = rule("github", folder="", access=Access("read", True), env={"GH_TOKEN": "env:T"})


def told(run):
    return prompt(run.spec, "/home/someone/.local/share/autoloop/runs/r1/input.json", True, run.started)


def next_round(world, wait=HOUR):
    world.now += wait
    return world.start()


def titles(world, every=False):
    return [card.title.removeprefix("j1 (Check staging.): ") for card in world.cards(every)]


def test_a_fixed_loop_never_resumes_and_stays_flat(world):
    world.loop("@every 1h")
    runs = world.live(200 * HOUR, lambda run: world.report(run, "nothing", notes=f"{run.id} " * 9000))
    assert len({run.spec.conversation.id for run in runs}) == 200
    assert len({len(told(run)) for run in runs}) == 1
    assert len(told(runs[0])) < 1500
    assert runs[-1].spec.round.memory.notes.startswith("199 ")
    assert len(runs[-1].spec.round.memory.notes) == 4000


def test_notes_stay_until_they_are_replaced_and_never_enter_the_prompt(world):
    world.loop("@every 1h")
    world.report(next_round(world), notes={"seen": "CANARY"})
    world.report(next_round(world))
    run = next_round(world)
    assert run.spec.round.memory.notes == '{"seen": "CANARY"}'
    assert "CANARY" not in told(run)


def test_a_digest_is_told_every_time(world):
    world.loop("@every 1h")
    world.live(3 * HOUR)
    assert titles(world) == ["done"] * 3


@pytest.mark.parametrize(
    ("tell", "cards"),
    [
        ("signal", ["db", "disk", "recovered from disk"]),
        (None, ["done", "db", "disk", "recovered from disk", "done"]),
        ("always", ["done", "db", "done", "disk", "recovered from disk", "done"]),
        ("never", []),
    ],
)
def test_a_monitor_tells_when_its_alert_changes(world, tell, cards):
    world.loop("@every 1h", tell=tell)
    for alert in (None, "db", "db", "disk", None, None):
        world.report(next_round(world), alert=alert)
    assert titles(world, every=True) == cards
    assert not {"db", "disk"} & set(titles(world))


def test_a_failed_round_is_no_recovery_and_a_quiet_one_is(world):
    world.loop("@every 1h")
    world.report(next_round(world), alert="db")
    world.report(next_round(world), "failed", alert=None)
    assert world.job()["alert"] == "db"
    world.report(next_round(world), "nothing")
    assert titles(world) == ["recovered from db"]


def test_a_loops_failures_are_told_once_and_then_it_pauses_until_resumed(world):
    world.loop("@every 1h")
    assert len(world.live(DAY, lambda run: world.fail(run, "error", f"error {run.id}"))) == 5
    assert titles(world, every=True) == ["failed", "j1 paused itself after 5 failures in a row"]
    steering.resume(world.log, "j1")
    assert len(world.drain(lambda run: world.report(run, "nothing"))) == 1
    assert world.cards() == []


def test_a_fixed_loop_goes_on_beside_its_one_question_and_keeps_the_answer(world):
    world.loop("@every 1h")
    asking = next_round(world)
    card = world.ask(asking)
    later = world.live(3 * DAY, lambda run: world.report(run, "ask", ask=ASK))
    world.crash()
    assert (len(later), world.cards()) == (72, [card])
    assert f'Your question "{ASK["title"]}" is still open' in told(later[-1])
    world.answer(card, 2)
    (resumed,) = world.drain()
    assert (resumed.spec.conversation.id, resumed.spec.answer.answer) == (asking.spec.conversation.id, "drop")
    text = told(next_round(world))
    assert f'On 2027-03-13 you asked "{ASK["title"]}", and the person answered "drop".' in text
    assert "still open" not in text


def test_an_answers_run_does_not_overlap_a_round(world):
    world.loop("@every 1h")
    card = world.ask(next_round(world))
    running = next_round(world)
    world.answer(card, 1)
    assert world.look() == []
    world.report(running, "ask", ask=ASK)
    assert (world.questions(), world.start().spec.purpose) == ([], "answer")


def test_a_blocked_loop_is_offered_the_profiles_and_runs_again_with_one(world):
    world.configure(profiles=[GITHUB])
    world.loop("@every 1h")
    world.live(2 * HOUR, lambda run: world.report(run, "blocked", summary=f"gh has no token ({run.id})"))
    (card,) = world.cards()
    assert (card.options, card.text.splitlines()[0]) == (("Use the profile github",), "gh has no token (1)")
    world.answer(card, 1)
    run = world.start()
    assert (run.spec.rule.env, run.spec.rule.folder) == (GITHUB.env, native("/home/work/j1"))
    world.report(run, "blocked", summary="Still no.")
    assert [card.kind for card in world.cards()] == ["notice"]


def test_a_loop_whose_profile_is_gone_stops_and_says_so(world):
    world.configure(profiles=[GITHUB])
    world.loop("@every 1h", profile="github")
    world.configure()
    assert world.live(DAY) == []
    assert "no profile 'github'" in world.notices()[0].text
    jobs.edit(world.log, "j1", None, None, None, profile="")
    steering.resume(world.log, "j1")
    assert (len(world.live(HOUR, lambda run: world.report(run, "nothing"))), world.cards()) == (2, [])


@pytest.mark.parametrize(("wake", "then"), [({}, 120), ({"wake": "10m"}, 70)])
def test_a_chosen_pace_survives_a_restart_and_an_extra_run(world, wake, then):
    world.loop(kind="paced")
    first = world.start()
    world.report(first, "nothing", wake="2h")
    world.now += 30 * MINUTE
    world.crash()
    jobs.reschedule(world.log, "j1", "@at 2027-03-10T11:00")
    runs = world.live(
        3 * HOUR, lambda run: world.report(run, **(wake if run.id == 2 else {"finished": True}))
    )
    assert [(run.started - START) / MINUTE for run in runs] == [60, then]
    assert {run.spec.conversation.id for run in runs} == {first.spec.conversation.id}


@pytest.mark.parametrize(("wake", "wait"), [("1s", MINUTE), ("90m", 90 * MINUTE), ("52w", 7 * DAY)])
def test_a_wake_is_kept_within_bounds(world, wake, wait):
    world.loop(kind="paced")
    world.report(world.start(), "nothing", wake=wake)
    assert [run.started - START for run in world.live(8 * DAY)] == [wait]


def test_a_paced_loop_ends_itself_with_a_final_report(world):
    world.loop(kind="paced", tell="never")
    world.report(world.start(), summary="It is green.", finished=True, wake="1h")
    assert (world.live(DAY), world.job()["state"], titles(world)) == ([], "finished", ["finished"])
    assert world.notices()[0].text == "It is green."


@pytest.mark.parametrize(
    ("limit", "rounds"), [({"until": "2027-03-10T12:30"}, [0, 60, 120, 150]), ({"times": 2}, [0, 60])]
)
def test_a_paced_loop_keeps_to_its_end(world, limit, rounds):
    world.loop(kind="paced", **limit)
    runs = world.live(DAY, lambda run: world.report(run, "nothing", wake="1h"))
    assert [(run.started - START) / MINUTE for run in runs] == rounds
    assert titles(world) == ["j1 has reached its end"]


@pytest.mark.parametrize(
    ("outcome", "why"), [("nothing", "neither finished nor chose"), ("failed", "ended as failed")]
)
def test_a_paced_loop_is_never_left_silent(world, outcome, why):
    world.loop(kind="paced")
    world.report(world.start(), outcome)
    assert (world.live(DAY), world.job()["state"]) == ([], "stopped")
    assert why in world.notices()[-1].text
    steering.resume(world.log, "j1")
    world.report(world.start(), "nothing", wake="1h")
    assert (world.cards(), world.job()["state"]) == ([], "active")


def test_a_paced_loop_whose_question_is_dismissed_says_that_it_stopped(world):
    world.loop(kind="paced")
    card = world.ask(world.start())
    assert (world.live(HOUR), world.job()["state"]) == ([], "active")
    world.dismiss(card)
    assert (world.drain(), titles(world)) == ([], ["j1 has stopped"])


def test_an_archived_loop_finishes_its_round_and_never_wakes_until_restored(world):
    world.loop(kind="paced")
    run = world.start()
    jobs.archive(world.log, "j1")
    world.report(run, wake="5m", notes="kept")
    world.crash()
    assert (world.live(3 * DAY), world.status()["loops"], world.job()["notes"]) == ([], [], "kept")
    with pytest.raises(BadInput, match="is archived"):
        jobs.reschedule(world.log, "j1", "now")
    jobs.restore(world.log, "J1")
    assert world.start().spec.round.memory.notes == "kept"


def test_an_archived_loops_broken_round_is_not_taken_up(world):
    world.loop(kind="paced")
    world.start()
    jobs.archive(world.log, "j1")
    world.crash()
    assert world.live(DAY) == []


def test_the_round_after_an_interruption_is_told_why_once(world):
    world.loop("@every 1h")
    with pytest.raises(BadInput, match="no round of j1 is under way"):
        jobs.interrupt(world.log, "j1", "x")
    run = next_round(world)
    assert jobs.interrupt(world.log, "j1", "wrong @cluster") == [run.id]
    world.end(run, None)
    first, second = map(told, world.live(2 * HOUR))
    assert 'saying: "wrong \\u0040cluster"' in first
    assert "interrupted" not in second


def test_an_interrupted_paced_loop_with_no_wake_ends_and_says_so(world):
    world.loop(kind="paced")
    run = world.start()
    jobs.interrupt(world.log, "j1", "enough")
    world.end(run, None)
    assert (world.live(DAY), world.job()["state"], titles(world)) == ([], "finished", ["j1 has ended"])


def test_memory_survives_a_change_of_cadence_and_notes_a_change_of_agent(world):
    world.loop(kind="tracker", model="big")
    first = world.start()
    world.report(first, notes="three vendors", wake="1w")
    jobs.edit(world.log, "j1", "@every 2h", None, None)
    second = next_round(world, 2 * HOUR)
    assert (second.spec.conversation.id, second.spec.rule.kind) == (first.spec.conversation.id, "tracker")
    world.report(second)
    jobs.edit(world.log, "j1", None, None, None, agent="second")
    spec = next_round(world, 2 * HOUR).spec
    assert (spec.conversation.handle, spec.rule.model, spec.round.memory.notes) == (
        None,
        None,
        "three vendors",
    )


def test_a_bad_edit_changes_nothing(world):
    world.loop("@every 1h")
    before = world.job()
    for spec, notes, chosen in [
        ("@every 1s", None, {}),
        ("@every 2h", "n" * 4001, {}),
        (None, None, {"agent": "x"}),
        (None, None, {}),
    ]:
        with pytest.raises(BadInput):
            jobs.edit(world.log, "j1", spec, None, notes, **chosen)
    assert world.job() == before


def test_a_tracker_hands_out_reading_and_judges_the_results(world, tmp_path):
    small = rule("research", folder="", helper_model="small", access=Access("edit", True))
    world.configure(
        rule(), profiles=[small._replace(limits=small.limits._replace(concurrency=3))], concurrency=3
    )
    world.loop(kind="tracker", profile="research")
    coordinator = world.start()
    world.report(coordinator, summary="Asked.", helpers=["read @a", "read b", "read c"])
    first, second = world.look()
    assert [(run.spec.rule.model, run.spec.chain, run.spec.depth) for run in (first, second)] == [
        ("small", "e1", 0)
    ] * 2
    assert 'Do only this: "read \\u0040a"' in told(first)
    world.emit()
    world.report(world.start(), "nothing")
    world.report(first, summary="A is fast.")
    world.report(second, "ask", ask=ASK)
    world.fail(world.start(), "error")
    assert world.cards() == []
    judge = world.start()
    assert judge.spec.conversation.id == coordinator.spec.conversation.id
    results = events.whole(world.log, events.envelope(world.log, judge.spec.events[0])).data["results"]
    assert [(one["task"], one["outcome"]) for one in results] == [
        ("read @a", "done"),
        ("read b", "blocked"),
        ("read c", "failed"),
    ]
    assert "A is fast." not in told(judge)
    world.report(judge, summary="A leads.", helpers=["read c"])
    world.drain(lambda run: world.report(run, summary="A leads.", wake="1d"))
    (card,) = world.cards()
    assert (card.title.endswith("done, with open points"), card.text.splitlines()[::2]) == (
        True,
        ["A leads.", "- read b"],
    )
    assert (world.job()["rounds"], world.status()["spend"]["today"]["runs"]) == (1, 8)
    job_views.write_files(world.log, Home.at(tmp_path), ["j1"])
    assert "read @a\n\nA is fast." in (tmp_path / "loops/findings/j1/r2.md").read_text()
    assert native("/home/loops/findings/j1") in judge.spec.rule.access.readable


def test_a_tracker_rolls_over_sleeps_and_wakes_even_without_its_conversation(world):
    world.loop(kind="tracker")
    runs = world.live(
        199 * HOUR, lambda run: world.report(run, "nothing", wake="1h", notes=f"round {run.id}")
    )
    assert (len(runs), len({run.spec.conversation.id for run in runs})) == (200, 10)
    assert max(len(told(run)) for run in runs) < 1500
    world.report(next_round(world), "nothing")
    assert (world.live(400 * DAY), world.job()["state"], world.cards()) == ([], "sleeping", [])
    steering.resume(world.log, "j1")
    world.fail(world.start(), "lost")
    fresh = world.start()
    assert (fresh.spec.round.memory.notes, "Check staging." in told(fresh)) == ("round 200", True)


def test_helpers_count_against_the_chain(world):
    world.configure(runs_per_chain=6)
    world.loop(kind="tracker")
    assert len(world.drain(lambda run: world.report(run, helpers=["a", "b"]))) == 6
    assert titles(world) == ["A chain has reached runs_per_chain: 6 runs"]


def test_a_round_that_fell_due_under_the_coordinator_waits_for_its_helpers(world):
    world.loop(kind="tracker")
    coordinator = world.start()
    jobs.reschedule(world.log, "j1", "now")
    assert world.look() == []
    world.report(coordinator, helpers=["a"])
    later = world.drain(lambda run: world.report(run, "nothing"))
    assert [run.spec.types for run in later] == [("helper.task",), ("helpers.done",), ("schedule.due",)]


def test_a_round_that_fell_due_under_the_final_one_lapses(world):
    world.loop(kind="paced")
    final = world.start()
    jobs.reschedule(world.log, "j1", "now")
    assert world.look() == []
    world.report(final, finished=True)
    assert (world.live(DAY), world.job()["state"]) == ([], "finished")


def test_open_points_are_told_where_results_share_a_run_with_the_next_round(world):
    world.loop(kind="tracker")
    world.report(world.start(), helpers=["read a"], wake="1h")
    helper = world.start()
    steering.pause(world.log, "j1", None)
    world.fail(helper, "error")
    world.live(2 * HOUR)
    steering.resume(world.log, "j1")
    world.report(world.start(), wake="1h")
    assert "read a" in world.notices()[0].text


@pytest.mark.parametrize("archived_first", [False, True])
def test_an_archived_loop_offers_no_profile(world, archived_first):
    world.configure(profiles=[GITHUB])
    world.loop("@every 1h")
    run = next_round(world)
    steps = [lambda: world.report(run, "blocked"), lambda: jobs.archive(world.log, "j1")]
    for step in reversed(steps) if archived_first else steps:
        step()
    assert world.questions() == []


def test_an_archived_loop_does_not_ask_after_a_third_interruption(world):
    world.loop(kind="paced")
    for _ in range(2):
        world.start()
        world.crash()
    world.start()
    jobs.archive(world.log, "j1")
    world.crash()
    assert (world.live(DAY), world.questions()) == ([], [])
