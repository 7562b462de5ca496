"""What a loop makes of a round's report."""

from autoloop_core.decide.rounds import after_report, helpers_of
from autoloop_core.model.card import Card
from autoloop_core.model.config import Check
from autoloop_core.model.facts import CauseCleared, LoopRemembered, LoopTimed
from autoloop_core.model.loop import Timer
from autoloop_core.model.report import Ask, Report
from autoloop_core.model.run import Followup
from autoloop_core.model.schedule import Schedule
from tests.decide.scenes import ANSWER, NOW, OPS, RUN, job, only, round_of, run
from tests.support.world import DAY, HOUR, ZONE

DONE, NOTHING = Report("done", "Seen."), Report("nothing", "Seen.")
ASKS = Report("ask", ask=Ask("Restart it?"))
DOWN, UP = DONE._replace(alert="down", monitors=True), DONE._replace(monitors=True)
ALERTED = job(memory={"alert": "down"})


def after(loop, report, **fields):
    return after_report(round_of(loop, **fields), loop, report)


def told(loop, report, **fields):
    return [card.topic for card in only(Card, after(loop, report, **fields))]


def notice(topic, cause=None, **more):
    details = {"rule": "j1", "subject": "Check staging.", "summary": "Seen."} | more
    return Card(topic, details, cause=cause, run=RUN, notify=OPS)


def wait(loop, wake):
    (timed,) = only(LoopTimed, after(loop, NOTHING._replace(wake=wake)))
    return timed.timer.next and timed.timer.next - NOW


def test_notes_are_replaced_only_where_the_report_has_them():
    assert after(job(), NOTHING) == []
    assert after(job(), NOTHING._replace(notes="")) == [LoopRemembered("j1", {"notes": ""})]


def test_a_monitor_tells_when_it_breaks_and_when_it_recovers():
    closing = CauseCleared("alert:j1")
    broke, recovered = notice("alert", "alert:j1", alert="down"), notice("recovered", alert="down")
    assert after(job(), DOWN) == [LoopRemembered("j1", {"alert": "down"}), closing, broke]
    assert after(ALERTED, UP) == [LoopRemembered("j1", {"alert": None}), closing, recovered]


def test_a_monitor_is_quiet_in_between_unless_it_tells_always():
    assert after(job(tell="signal"), UP) == after(ALERTED, DOWN) == []
    assert after(ALERTED, DOWN._replace(alert="Down")) == []
    assert told(ALERTED, DOWN, tell="always") == ["done"]
    assert told(job(), DOWN, tell="never") == []


def test_a_monitors_question_comes_whatever_its_alert_does():
    asks = ASKS._replace(alert="down", monitors=True)
    assert (told(job(), asks), told(ALERTED, asks)) == (["alert", "ask"], ["ask"])
    assert told(ALERTED, asks._replace(alert=None)) == ["ask"]


def test_a_null_alert_hides_a_checked_loops_result_but_not_a_digest():
    assert told(job(), UP) == ["done"]
    scene = round_of(job())
    checked = run(scene.run.spec.rule._replace(check=Check(("./new-mail",))))
    assert after_report(scene._replace(run=checked), job(), UP) == []


def test_an_archived_loops_question_is_told_and_not_asked():
    asks = ASKS._replace(summary="Seen.")
    assert after(job(timer=Timer("archived")), asks) == [notice("not_asked", title="Restart it?")]


def test_only_a_round_that_looked_can_end_an_alert_by_naming_none():
    assert told(ALERTED, DONE) == told(ALERTED, NOTHING) == ["recovered"]
    assert after(ALERTED, Report("failed")) == []
    assert after(ALERTED, NOTHING, followup=Followup("answer", 1, ANSWER)) == []
    assert told(ALERTED, UP, followup=Followup("answer", 1, ANSWER)) == ["recovered"]


def test_only_a_live_tracker_whose_round_goes_on_sends_helpers():
    tracker, sends = job("tracker"), DONE._replace(helpers=("Read A.",))
    assert (
        helpers_of(tracker, sends) == helpers_of(tracker, sends._replace(outcome="nothing")) == ("Read A.",)
    )
    assert after(tracker, sends) == [LoopRemembered("j1", {"helpers": ["Read A."]})]
    assert helpers_of(job("paced"), sends) == helpers_of(job("tracker", Timer("archived")), sends) == ()
    assert helpers_of(tracker, sends._replace(outcome="failed")) == ()
    assert helpers_of(tracker, sends._replace(finished=True)) == ()


def test_a_round_with_open_points_names_them():
    tracker = job("tracker", memory={"open_points": ("Read A.",)})
    assert after(tracker, DONE) == after(tracker, NOTHING) == [notice("incomplete", open_points=["Read A."])]
    assert told(tracker, ASKS) == ["ask"]
    assert after(tracker, DONE._replace(finished=True)) == [
        notice("loop_finished", open_points=["Read A."]),
        LoopTimed("j1", Timer("finished")),
        CauseCleared("stopped:j1"),
    ]


def test_a_loop_cannot_finish_while_it_asks():
    assert [card.topic for card in after(job("paced"), ASKS._replace(finished=True))] == ["ask"]


def test_a_report_does_not_move_a_scheduled_or_archived_loop():
    assert after(job("tracker", schedule=Schedule("@every 1d", ZONE, NOW)), NOTHING._replace(wake=HOUR)) == []
    assert after(job(), NOTHING._replace(wake=HOUR, finished=True)) == []
    assert after(job("paced", Timer("archived")), NOTHING._replace(wake=HOUR)) == []


def test_a_wake_restarts_a_stopped_loop_and_keeps_an_added_round():
    decisions = after(job("paced", Timer("stopped", extra=NOW + 5)), NOTHING._replace(wake=HOUR))
    assert decisions == [LoopTimed("j1", Timer("active", NOW + HOUR, NOW + 5)), CauseCleared("stopped:j1")]


def test_a_wake_is_kept_within_the_bounds_of_its_kind():
    assert [wait(job("paced"), wake) for wake in (0, 61, 999 * DAY)] == [60, 61, 7 * DAY]
    assert wait(job("tracker"), 999 * DAY) == 366 * DAY


def test_no_wake_lies_past_the_loops_end():
    booked = Timer(next=NOW + DAY)
    assert wait(job("paced", until=NOW + 90), HOUR) == 90
    assert wait(job("paced", booked, until=NOW), HOUR) is None
    assert [wait(job("paced", booked, {"rounds": n}, times=3), HOUR) for n in (2, 3)] == [HOUR, None]
