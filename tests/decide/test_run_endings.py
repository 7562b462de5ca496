"""What follows from the end of a run."""

import pytest

from autoloop_core.decide.ending import end_run, taken_up_anew
from autoloop_core.decide.scene import about
from autoloop_core.model.card import Card
from autoloop_core.model.event import Event
from autoloop_core.model.facts import EventRefused, FollowupSet, HoldLifted, HoldPlaced, RunEnded
from autoloop_core.model.hold import Hold
from autoloop_core.model.loop import Timer
from autoloop_core.model.result import Result, Usage
from autoloop_core.model.run import Ending, Followup
from tests.decide.scenes import (
    ANSWER,
    ASKING_THREAD,
    NOW,
    OPS,
    RUN,
    THREAD,
    WORK,
    failed,
    job,
    only,
    reported,
    round_of,
    run,
    scene,
)
from tests.support.world import ASK, DAY, HOUR

ABOUT = {"rule": "work", "subject": "widget"}
NO_REPORT = "(the message has no report)"
REPAIR = Followup("repair", 1, said="First words.")
LONG, CUT = "x" * 4001, "x" * 3999 + "…"


def ended(given):
    (fact,) = only(RunEnded, end_run(given).decisions)
    return fact


def cards(given):
    return only(Card, end_run(given).decisions)


def holds(given):
    return [placed.hold for placed in only(HoldPlaced, end_run(given).decisions)]


def test_a_done_run_is_charged_and_told_and_ends_a_streak_of_failures():
    result = reported(summary="Fixed.", usd=2, emit=[{"type": "review.due"}])._replace(memo={"total": 2})
    verdict = end_run(scene(result, failures=4))
    assert verdict.emit == (Event("review.due"),)
    assert verdict.decisions == (
        RunEnded(RUN, Ending("done", "Fixed.", None, Usage(usd=2), 2, False, {"total": 2}), 0),
        Card("done", ABOUT | {"summary": "Fixed."}, run=RUN, notify=OPS),
    )


def test_tell_chooses_which_results_are_told():
    def told(tell):
        of = run(WORK._replace(tell=tell))
        return [card.topic for said in ("done", "nothing") for card in cards(scene(reported(said), of))]

    assert (told("always"), told("signal"), told("never")) == (["done", "nothing"], ["done"], [])


def test_a_question_holds_the_agents_words_and_the_thread_that_waits():
    asked = reported("ask", ask=ASK, summary="Ready.")
    details = ABOUT | {"title": ASK["title"], "text": ASK["text"], "summary": "Ready."}
    assert cards(scene(asked)) == [Card("ask", details, ("keep", "drop"), None, RUN, ASKING_THREAD, OPS)]
    assert cards(scene(asked, question_thread=None)) == []


def test_a_card_names_a_loop_by_one_line_of_its_mission():
    def label(mission):
        return about(run(WORK._replace(kind="fixed", prompt=mission)))["subject"]

    assert label("Check\n  staging.") == "Check staging."
    assert (label("m" * 40), label("m" * 41)) == ("m" * 40, "m" * 39 + "…")


def test_a_round_passes_on_its_summary_events_helpers_and_notes():
    result = reported(summary="Sent.", emit=[{"type": "review.due"}], helpers=["Read A."], notes="n")
    verdict = end_run(round_of(job("tracker"), result))
    assert (verdict.outcome, verdict.summary) == ("done", "Sent.")
    assert (verdict.emit, verdict.helpers) == ((Event("review.due"),), ("Read A.",))
    assert verdict.decisions[1].changes == {"notes": "n", "helpers": ["Read A."]}
    assert [card.topic for card in cards(round_of(job(), reported()))] == ["done"]


@pytest.mark.parametrize(
    ("result", "outcome", "summary"),
    [
        (reported(summary="Found it."), "done", "Found it."),
        (reported("ask", ask=ASK), "blocked", ASK["title"]),
        (failed("error"), "failed", "it broke"),
    ],
)
def test_a_helper_raises_no_card_and_leaves_the_streak_alone(result, outcome, summary):
    (fact,) = end_run(scene(result, run(WORK._replace(role="helper")), failures=4)).decisions
    assert (fact.run, fact.ending.outcome, fact.ending.summary, fact.failures) == (RUN, outcome, summary, 4)


@pytest.mark.parametrize(
    ("result", "outcome", "summary"),
    [(Result("a plan"), "done", ""), (failed("login", LONG), "failed", CUT), (None, "interrupted", "")],
    ids=["done", "failed", "interrupted"],
)
def test_a_planning_run_is_recorded_and_nothing_follows(result, outcome, summary):
    verdict = end_run(scene(result, run(WORK._replace(role="planning")), failures=4))
    (fact,) = verdict.decisions
    assert (verdict.outcome, fact.ending.outcome, fact.ending.summary) == (outcome, outcome, summary)
    assert (fact.run, fact.failures) == (RUN, 0)


def test_a_failure_is_counted_and_told():
    given = scene(failed("error", LONG), failures=1)
    fact = ended(given)
    assert (fact.run, fact.ending[:3], fact.failures) == (RUN, ("failed", CUT, "error"), 2)
    assert cards(given) == [Card("failed", ABOUT | {"summary": CUT}, (), fact.trouble, RUN, notify=OPS)]


def test_only_failures_in_the_same_words_share_a_notice():
    first, same, other = (ended(scene(failed("error", words))).trouble for words in ("a", "a", "b"))
    assert first == same != other


def test_a_loops_failures_share_a_notice_however_they_are_put():
    booked = job(timer=Timer(next=NOW + HOUR))
    cause = ended(round_of(booked, failed("error", "a"))).trouble
    assert [card.topic for card in cards(round_of(booked, failed("error", "b")))] == ["failed"]
    assert cards(round_of(booked, failed("error", "b"), troubles=(cause,))) == []
    assert ended(round_of(job(profile="wide"), failed("error", "a"))).trouble != cause


def test_a_failure_is_told_again_where_no_slot_would_repeat_it():
    cause = ended(round_of(job(), failed("error"))).trouble
    assert [card.cause for card in cards(round_of(job(), failed("error"), troubles=(cause,)))] == [cause]


def test_the_fifth_failure_in_a_row_pauses_the_rule():
    assert holds(scene(failed("error"), failures=3)) == []
    fifth, details = scene(failed("error"), failures=4), {"rule": "work", "count": 5, "error": "it broke"}
    assert holds(fifth) == [Hold("rule", "work", "failing:work", "failing", details, NOW)]
    assert cards(fifth)[1:] == [Card("failing", details, cause="failing:work", run=RUN, notify=OPS)]


def test_being_blocked_counts_against_a_loop_but_not_a_rule():
    blocked = scene(reported("blocked"), failures=5)
    assert (ended(blocked).failures, [card.topic for card in cards(blocked)]) == (5, ["blocked"])
    assert ended(round_of(job(), reported("blocked"), failures=1)).failures == 2


def test_a_blocked_loop_is_offered_the_profiles_that_it_lacks():
    def offer(loop):
        (card,) = cards(round_of(loop, reported("blocked")))
        return card.topic, card.options

    assert offer(job()) == ("blocked_loop", ("profile:github", "profile:wide"))
    assert offer(job(profile="wide")) == ("blocked_loop", ("profile:github",))
    assert offer(job(mission=None)) == ("blocked", ())


def test_a_missing_report_gets_a_repair_turn_that_keeps_the_answer():
    given = scene(Result(LONG), run(followup=Followup("answer", 1, ANSWER)), failures=2)
    repair = Followup("repair", RUN, ANSWER, problem="the message has no report", said=CUT)
    fact, owed = end_run(given).decisions
    assert (fact.run, fact.ending.outcome, fact.failures) == (RUN, "unclear", 2)
    assert owed == FollowupSet(THREAD, repair)


@pytest.mark.parametrize(
    ("given", "summary"),
    [
        (scene(Result("Prose."), remembers=False), f"Prose.\n{NO_REPORT}"),
        (scene(Result(""), run(handle=None)), NO_REPORT),
        (scene(Result("Again."), run(followup=REPAIR)), f"First words.\n{NO_REPORT}"),
        (scene(Result("Again."), run(followup=REPAIR._replace(said=""))), f"Again.\n{NO_REPORT}"),
        (scene(failed("lost"), run(followup=REPAIR, resumes="h")), "First words.\n(it broke)"),
    ],
    ids=["no memory", "no conversation", "repair", "repair of silence", "broken repair"],
)
def test_with_no_repair_left_the_person_gets_the_text(given, summary):
    assert end_run(given).followup is None
    assert [(card.topic, card.details["summary"]) for card in cards(given)] == [("unclear", summary)]


def test_a_refused_emit_is_logged_in_a_repair_too():
    for followup in (None, REPAIR):
        verdict = end_run(scene(reported(emit=[{"type": "deploy"}]), run(followup=followup)))
        (refusal,) = only(EventRefused, verdict.decisions)
        assert (refusal.source, verdict.emit) == ("run", ())
        assert "may not emit deploy" in refusal.reason


def test_an_archived_loop_is_owed_nothing_but_a_repair():
    archived = job(timer=Timer("archived"))
    verdict = end_run(round_of(archived, failed("server")))
    assert (verdict.outcome, verdict.summary, verdict.followup) == ("failed", "it broke", None)
    assert end_run(round_of(archived, Result("Prose."))).followup.purpose == "repair"
    assert end_run(round_of(job(), failed("server"))).followup.purpose == "retry"
    assert [card.topic for card in cards(round_of(archived, reported()))] == ["done"]


def test_a_server_error_is_tried_again_three_times_and_then_told():
    details = {"rule": "work", "error": "it broke"}
    for retries, wait in enumerate([30, 120, 480]):
        given = scene(failed("server"), run(followup=Followup("answer", 1, ANSWER, retries, 2)))
        assert end_run(given)[:3] == ("failed", "it broke", Followup("retry", RUN, ANSWER, retries + 1, 0))
        assert holds(given) == [Hold("thread", "3", "retry:3", "retry", details, NOW, NOW + wait)]
        assert cards(given) == []
    last = scene(failed("server"), run(followup=Followup("retry", 1, retries=3)))
    assert (end_run(last).followup, [card.topic for card in cards(last)]) == (None, ["failed"])


def test_a_lost_conversation_gets_one_fresh_run():
    assert end_run(scene(failed("lost"), run(resumes="h")))[:3] == (
        "lost",
        "it broke",
        Followup("fresh", RUN),
    )
    assert end_run(scene(failed("lost")))[:3] == ("failed", "it broke", None)
    assert end_run(scene(failed("error"), run(resumes="h")))[:3] == ("failed", "it broke", None)


def test_a_stop_voids_the_report_and_a_pause_owes_the_run_again():
    assert end_run(scene(reported(), run(stop="stop")))[:3] == ("stopped", "", None)
    assert end_run(scene(None, run(stop="pause")))[:3] == ("stopped", "", Followup("interrupted", RUN))
    assert end_run(scene(reported(), run(stop="pause"))).outcome == "done"


def test_the_third_interruption_in_a_row_asks():
    first = end_run(scene())
    second = end_run(scene(None, run(followup=first.followup)))
    third = end_run(scene(None, run(followup=second.followup)))
    assert [one.outcome for one in (first, second, third)] == ["interrupted"] * 3
    assert (second.followup, third.followup) == (Followup("interrupted", RUN, interruptions=2), None)
    assert only(Card, third.decisions) == [
        Card("interrupted", ABOUT | {"count": 3}, ("take_up", "give_up"), None, RUN, THREAD, OPS)
    ]


def test_the_word_to_go_on_starts_the_counts_over_and_a_repair_stays_one():
    tired = Followup("retry", 1, ANSWER, retries=2, interruptions=2)
    assert taken_up_anew(run(followup=tired)) == Followup("interrupted", RUN, ANSWER)
    assert taken_up_anew(run(followup=REPAIR)) == REPAIR._replace(after=RUN)


def test_only_a_run_turned_away_within_30_seconds_is_free():
    def charge(result, seconds):
        ending = ended(scene(result, seconds=seconds)).ending
        return round(ending.usd, 6), ending.estimated

    assert charge(failed("login"), 29.9) == charge(failed("lost"), 29.9) == (0, False)
    assert charge(failed("login"), 30) == (0.04, True)
    assert charge(failed("error"), 15) == charge(None, 15) == (0.02, True)
    assert charge(failed("usage")._replace(usage=Usage(usd=1)), 1) == (1, False)


def test_a_run_over_its_price_holds_the_rule_until_midnight():
    assert holds(scene(reported(usd=5))) == []
    dear = scene(reported(usd=5.01))
    (hold,) = holds(dear)
    assert hold[:4] == ("rule", "work", "usd_per_run:work", "run_limit")
    assert (hold.since, hold.until) == (NOW, NOW + 14 * HOUR)
    assert [hold.details[key] for key in ("limit", "used", "cap", "rule")] == ["usd_per_run", 5.01, 5, "work"]
    assert [card.options for card in cards(dear)] == [(), ("lift", "pause")]


def test_a_run_that_stopped_itself_at_its_price_is_held_and_taken_up():
    given = scene(failed("budget"))
    assert end_run(given)[:3] == ("held", "it broke", Followup("retry", RUN, retries=1))
    assert [hold.topic for hold in holds(given)] == ["run_limit"]


def test_an_agent_that_cannot_work_is_held_under_one_notice():
    given = scene(failed("login", LONG), failures=2)
    details = {"agent": "stub", "error": CUT, "tries": 1}
    assert (end_run(given)[:3], ended(given).failures) == (("held", CUT, Followup("retry", RUN)), 2)
    assert holds(given) == [Hold("agent", "stub", "login:stub", "agent_login", details, NOW, NOW + 30)]
    assert cards(given) == [Card("agent_login", details, cause="login:stub", run=RUN, notify=OPS)]
    again = end_run(given._replace(agent_holds=tuple(holds(given))))
    assert only(Card | HoldLifted, again.decisions) == []


def test_a_held_agent_is_tried_at_growing_intervals_of_up_to_an_hour():
    held, waits = [], []
    for _ in range(9):
        held = holds(scene(failed("network"), agent_holds=tuple(held)))
        waits.append(held[0].until - NOW)
    assert waits == [30, 60, 120, 300, 600, 1800, 3600, 3600, 3600]


def test_a_reset_still_to_come_is_waited_for_up_to_eight_days():
    resets = [NOW - 1, NOW, NOW + 1, NOW + 99 * DAY]
    waits = [holds(scene(failed("usage", reset_at=reset)))[0].until - NOW for reset in resets]
    assert waits == [30, 30, 1, 8 * DAY]


def test_any_run_that_gets_past_the_cause_lifts_the_agents_hold():
    held = tuple(holds(scene(failed("login"))))
    for result in (reported(), failed("error"), failed("network")):
        decisions = end_run(scene(result, agent_holds=held)).decisions
        assert only(HoldLifted, decisions) == [HoldLifted("agent", "stub", "login:stub")]
    assert holds(scene(failed("network"), agent_holds=held))[0].details["tries"] == 1
    assert only(HoldLifted, end_run(scene(None, agent_holds=held)).decisions) == []
