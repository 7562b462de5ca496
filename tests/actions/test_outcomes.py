"""How runs end: reports, repairs, failures by kind and interruptions."""

import pytest

from autoloop_core.actions import jobs, steering
from autoloop_core.model.errors import BadInput
from autoloop_core.model.result import Result
from tests.support.world import DAY, HOUR, agent, block, rule


@pytest.mark.parametrize(
    ("tell", "told"),
    [
        ("signal", ["done", "blocked", "failed"]),
        ("always", ["done", "nothing to report", "blocked", "failed"]),
        ("never", ["blocked", "failed"]),
    ],
)
def test_tell_chooses_which_outcomes_are_told(world, tell, told):
    world.configure(rule(tell=tell, notify=("chat",)))
    for outcome in ("done", "nothing", "blocked", "failed"):
        world.emit(subject=outcome)
        world.report(world.start(), outcome, summary=f"It is {outcome}.")
    assert [card.title for card in world.notices()] == [f"work ({word.split()[0]}): {word}" for word in told]
    assert all(card.text.startswith("It is ") and card.run for card in world.notices())
    assert world.status()["undelivered"] == {"chat": len(told)}


def test_a_results_notice_expires_and_a_failures_does_not(world):
    for outcome in ("done", "failed"):
        world.emit(subject=outcome)
        world.report(world.start(), outcome)
    world.now += 7 * DAY
    world.look()
    assert [card.state for card in world.cards(every=True)] == ["expired", "open"]


@pytest.mark.parametrize("text", ["I was denied, so I stopped.", ""])
def test_a_run_without_a_report_gets_one_repair_and_is_then_unclear(world, text):
    world.configure(rule(tell="never"))
    world.emit()
    first = world.start()
    world.end(first, Result(text))
    world.emit()
    assert world.notices() == []
    repair = world.start()
    assert (repair.spec.purpose, repair.spec.events) == ("repair", (1,))
    assert repair.spec.conversation.id == first.spec.conversation.id
    world.end(repair, Result(""))
    assert world.outcomes() == ["unclear", "unclear"]
    (notice,) = world.notices()
    assert notice.title == "work: the outcome is unclear"
    assert notice.text.startswith(f"{text}\n(the message has no report)".strip())


def test_a_repaired_report_counts(world):
    world.emit()
    world.end(world.start(), Result("Finished."))
    world.report(world.start(), summary="Fixed.")
    assert [card.text for card in world.notices()] == ["Fixed."]


@pytest.mark.parametrize(("opens", "remembers"), [(True, False), (False, True)])
def test_no_repair_is_tried_without_a_history(world, opens, remembers):
    world.emit()
    world.end(world.start(opens), Result("Finished."), remembers=remembers)
    assert world.look() == []
    assert len(world.notices()) == 1


@pytest.mark.parametrize("kind", ["lost", "error"])
def test_work_is_never_redone_for_a_report(world, kind):
    world.emit()
    world.end(world.start(), Result("Finished."))
    world.start()
    world.crash()
    repair = world.start()
    assert repair.spec.purpose == "repair"
    world.fail(repair, kind)
    assert world.look() == []
    assert world.notices()[0].text.startswith("Finished.\n(it broke)")


def test_a_report_with_a_refused_emit_applies_nothing(world):
    world.configure(rule(emits=("ok",)))
    world.emit()
    world.end(world.start(), Result(block(emit=[{"type": "ok"}, {"type": "no"}])), remembers=False)
    assert world.outcomes() == ["unclear"]
    assert len(world.facts("event.received")) == 1
    assert [(fact.source, "may not emit no" in fact.reason) for fact in world.facts("event.refused")] == [
        ("run", True)
    ]


def test_a_server_error_is_retried_with_back_off_and_then_told(world):
    world.emit()
    first = run = world.start()
    for wait in (30, 120, 480):
        world.fail(run, "server", "500")
        assert world.notices() == []
        assert world.status()["held"][0]["why"] == "work is tried again after an error: 500"
        world.now += wait - 1
        assert world.look() == []
        world.now += 1
        run = world.start()
        assert (run.spec.purpose, run.spec.conversation.id) == ("retry", first.spec.conversation.id)
    world.fail(run, "server", "500")
    world.now += DAY
    assert world.look() == []
    assert [card.title for card in world.notices()] == ["work: failed"]


@pytest.mark.parametrize("kind", ["login", "network", "missing", "usage"])
def test_a_held_agent_is_tried_at_growing_intervals_under_one_card(world, kind):
    world.configure(
        rule(tell="never"), rule("other", {"type": ["other"]}, agent=agent("second"), tell="never")
    )
    world.emit(subject="a")
    run = world.start()
    world.emit(subject="b")
    for wait in (30, 60, 120, 300, 600, 1800, HOUR, HOUR):
        world.fail(run, kind, "the fix")
        world.now += wait - 1
        assert world.look() == []
        world.now += 1
        run = world.start()
    (card,) = world.cards(every=True)
    assert card.title.startswith("stub ") and card.text.startswith("the fix")
    assert set(world.outcomes()) == {"held", None}
    assert world.status()["spend"]["today"]["usd"] == 0
    world.report(run)
    assert world.cards() == world.status()["held"] == []
    assert [run.spec.subject for run in world.drain()] == ["b"]


def test_a_held_agent_holds_no_other(world):
    world.configure(rule("a", {"type": ["a"]}), rule("b", {"type": ["b"]}, agent=agent("second")))
    world.emit("a")
    world.fail(world.start(), "login")
    world.emit("b")
    assert world.start().spec.rule.name == "b"


def test_a_usage_limit_holds_until_its_reset_or_resume(world):
    world.emit()
    world.fail(world.start(), "usage", reset_at=world.now + 5 * HOUR)
    world.now += 5 * HOUR - 1
    assert world.look() == []
    world.now += 1
    world.fail(world.start(), "usage", reset_at=world.now + 5 * HOUR)
    steering.resume(world.log, None)
    assert world.start()


def test_a_new_cause_takes_the_place_of_the_old(world):
    world.emit()
    world.fail(world.start(), "network")
    world.now += 30
    world.fail(world.start(), "login")
    assert [card.title for card in world.cards()] == ["stub needs a login"]


def test_a_clock_set_back_does_not_stretch_a_wait(world):
    world.emit()
    world.fail(world.start(), "server")
    world.now -= 365 * DAY
    assert world.start()


def test_mending_a_missing_program_frees_even_an_answer(world):
    world.emit()
    world.answer(world.ask(world.start()), 1)
    world.fail(world.start(opens=False), "missing")
    world.configure(rule(agent=agent(argv=["mended"])))
    spec = world.start().spec
    assert (spec.rule.agent.settings, spec.answer.answer) == ({"argv": ["mended"]}, "keep")
    assert spec.conversation.handle


def test_work_that_never_began_follows_the_rule_as_it_is_now(world):
    world.emit()
    world.fail(world.start(opens=False), "missing")
    world.configure(rule(agent=agent("other")))
    assert world.start().spec.rule.agent.name == "other"


def test_one_cause_has_one_notice_until_every_thread_is_well(world):
    world.configure(rule(tell="never"))
    for subject in "ab":
        world.emit(subject=subject)
        world.fail(world.start(), "error")
    assert len(world.cards(every=True)) == 1
    for run, left in ((1, 1), (2, 0)):
        steering.retry(world.log, run)
        world.report(world.start())
        assert len(world.notices()) == left


def test_a_rule_that_keeps_failing_pauses_itself(world):
    world.configure(rule(), concurrency=1)
    for subject in range(8):
        world.emit(subject=str(subject))
    assert len(world.drain(lambda run: world.fail(run, "error"))) == 5
    assert [card.title for card in world.notices()][1:] == ["work paused itself after 5 failures in a row"]
    assert world.status()["held"][0]["way_out"] == "autoloop resume work"
    steering.resume(world.log, "work")
    assert len(world.drain(lambda run: world.fail(run, "error"))) == 3
    assert len(world.notices()) == 1


def test_a_success_ends_the_streak_and_being_blocked_is_no_failure(world):
    for subject, outcome in enumerate(["failed"] * 4 + ["done"] + ["failed"] * 4 + ["blocked"]):
        world.emit(subject=str(subject))
        world.report(world.start(), outcome)
    assert world.status()["held"] == []


def test_an_interrupted_run_is_taken_up_and_after_three_the_person_is_asked(world):
    world.emit()
    first = world.start()
    for _ in range(2):
        world.crash()
        spec = world.start().spec
        assert (spec.purpose, spec.events, spec.conversation.id) == (
            "interrupted",
            (1,),
            first.spec.conversation.id,
        )
    world.crash()
    assert world.look() == []
    (card,) = world.questions()
    assert (card.title, card.options) == ("work: interrupted 3 times in a row", ("Try again", "Give up"))
    world.answer(card, 1)
    for _ in range(3):
        world.start()
        world.crash()
    world.answer(world.questions()[0], 2)
    assert world.look() == []
    assert world.outcomes() == ["interrupted"] * 6


def test_a_stopped_run_applies_no_report(world):
    world.configure(rule(emits=("job",)))
    world.emit()
    run = world.start()
    steering.stop(world.log, run.id, True)
    world.report(run, emit=[{"type": "job"}])
    assert (world.outcomes(), world.look(), world.cards()) == (["stopped"], [], [])
    with pytest.raises(BadInput, match=r"already ended \(stopped\)"):
        steering.stop(world.log, run.id, True)


def test_stop_calls_off_a_retry(world):
    world.emit()
    world.fail(world.start(), "server")
    steering.stop(world.log, 1, True)
    world.now += DAY
    assert (world.look(), world.status()["held"]) == ([], [])


@pytest.mark.parametrize(("outcome", "resumed"), [("failed", True), ("done", False)])
def test_retry_uses_todays_rule_and_resumes_only_what_broke(world, outcome, resumed):
    world.emit()
    world.report(world.start(), outcome)
    world.configure(rule(permissions="edit"))
    steering.retry(world.log, 1)
    spec = world.start().spec
    assert (spec.purpose, spec.events, spec.rule.access.permissions) == ("again", (1,), "edit")
    assert bool(spec.conversation.handle) == resumed
    with pytest.raises(BadInput, match="is busy"):
        steering.retry(world.log, 1)


def test_a_hold_goes_with_the_last_rule_or_loop_that_uses_its_agent(world):
    world.loop("@every 1h", agent="stub")
    world.emit()
    world.fail(world.start(opens=False), "login")
    world.configure(rule(agent=agent("second")))
    assert len(world.cards()) == 1
    jobs.archive(world.log, "j1")
    steering.resume(world.log, None)
    assert world.cards() == world.status()["held"] == []


def test_an_answer_does_not_wait_for_an_agent_that_it_does_not_use(world):
    world.emit(subject="a")
    card = world.ask(world.start())
    world.configure(rule(agent=agent("second")))
    world.emit(subject="b")
    world.fail(world.start(), "usage")
    world.answer(card, 1)
    assert world.start().spec.rule.agent.name == "stub"
