"""What is promised of loops, as checks of the product against the model."""

from datetime import datetime

from tests.support.world import DAY

from ..promises import check_caps
from .model import RESULTS, ROUND, SHELVED, TASK

NEWS = ("alert", "recovered", "incomplete", "loop_finished")
SLACK = 30  # a shorter jump of the clock is not noticed
AHEAD = 2 * DAY  # a calendar waits out each jump of under a day, and a few of those can add up


def _is_helper(run):
    return run.spec.rule.role == "helper"


def obstacle(model, name, helper):
    """Why no run of the loop may start now, if there is a reason."""
    running, slots = list(model.running.values()), model.limits.concurrency
    own = [run for run in running if run.thread.rule == name]
    if {"", name} & {*model.paused, *model.failing}:
        return "a paused loop started a run"
    if len(running) >= slots:
        return "concurrency is broken"
    if not all(helper and _is_helper(run) for run in own):
        return "a loop overlaps itself"
    if helper and sum(map(_is_helper, running)) >= max(1, slots - 1):
        return "helpers took the last slot"
    if not helper and model.loops[name].helpers:
        return "a round began while helpers were out"
    return None


def check_start(model, thread, spec, now):
    loop, owed = model.loops[thread.rule], thread.owed
    # The report of a round that was running at the time may still be asked for.
    assert loop.state not in SHELVED or (owed and owed.purpose == "repair"), f"a loop ran while {loop.state}"
    reason = obstacle(model, loop.name, spec.rule.role == "helper")
    assert reason is None, reason
    assert thread.has_work and not thread.asked_by, "a run started that nothing called for"
    assert spec.purpose == (owed.purpose if owed else "event"), "a run started that is not owed"
    assert (spec.answer and (spec.answer.card, spec.answer.answer)) == (owed and owed.answer)
    assert spec.rule.kind == loop.kind
    check_caps(model, thread, spec, now)
    if not owed:
        assert set(spec.types) == set(thread.queue), "a run has the wrong events"
        assert len(spec.events) == len(thread.queue), "slots did not fold into one round"
    if not owed and TASK in thread.queue:
        assert spec.round.task in loop.helpers, "a helper has the wrong task"
    elif not owed and ROUND in thread.queue:
        memory = spec.round.memory
        assert memory.missed == loop.missed, "a late round miscounts its slots"
        assert (memory.notes, memory.alert, memory.reason) == (loop.notes, loop.alert, loop.reason)


def note_start(loop, thread):
    """Give what kind of run it is. An answer takes along what has queued behind its question."""
    owed, queue = thread.owed, thread.queue
    if not owed and ROUND in queue:
        loop.rounds, loop.reason = loop.rounds + 1, None
        loop.open_points = loop.open_points if RESULTS in queue else []
    if not owed or owed.purpose == "answer":
        thread.queue = []
    return owed.purpose if owed else queue[0]


def check_nothing_idles(model, holds):
    held = {(hold.scope, hold.target) for hold in holds}
    waits = {model.thread(int(target)) for scope, target in held if scope == "thread"}
    for (name, source, _), thread in model.threads.items():
        ready = thread.has_work and not (thread.running or thread.asked_by or thread in waits)
        if ready and not held & {("all", ""), ("rule", name)}:
            assert obstacle(model, name, source == "helper"), f"{name} could start, and did not"
    assert {hold.target for hold in holds if hold.topic == "failing"} == model.failing


def check_view(loop, view):
    due = view["next"] and datetime.fromisoformat(view["next"]).timestamp()
    assert due == loop.due, f"{loop.name} has booked {due}, and not {loop.due}"
    shown = (view["kind"], view["alert"], view["notes"], view["rounds"], view["skipped_slots"])
    expected = (loop.kind, loop.alert, loop.notes, loop.rounds, loop.skipped)
    assert shown == expected, f"`job read` of {loop.name} shows {shown}, and not {expected}"
    assert view["state"] in (("active", "paused", "held") if loop.state == "active" else (loop.state,))


def check_rest(loop, state, told, known):
    """A loop with nothing booked and nothing under way says so. `told` are its cards that could say it."""
    assert state != "active", f"{loop.name} is active, with no next round and nothing under way"
    if state == "sleeping":
        assert loop.kind == "tracker"
    elif state == "finished":
        ended = loop.cadence or loop.rounds >= loop.most_rounds or loop.reason is not None
        assert ended, f"{loop.name} has finished before its end"
        assert told or loop.kind == "once", f"{loop.name} has finished in silence"
    else:
        assert state == "stopped" and loop.kind != "fixed"
        assert told or (loop.kind == "once" and known), f"{loop.name} has stopped in silence"


def check_news(loop, run, told, news, topics):
    """`topics` are those of the cards that the report raised."""
    given = [topic for topic in topics if topic in NEWS]
    assert given == news, f"{loop.name} told {given}, and not {news}"
    if told.alert and run.spec.rule.tell != "always":
        assert "done" not in topics, "a monitor told the same alert again"
    elif told.outcome == "done" and told.alert == "" and not (news or loop.helpers):
        assert ("done" in topics) == (run.spec.rule.tell != "never"), "a digest is not told each time"


def check_set_back(loop, booked, start, now, jump):
    """A wait keeps its length, and a calendar repeats no slot unless the clock went back over a day."""
    cadence = loop.cadence
    if cadence and cadence.calendar:
        anew = cadence._replace(start=min(cadence.start, now))
        assert start in (cadence.start, anew.start) and start <= now + AHEAD, "a calendar is left asleep"
        if booked != loop.next:
            assert max(jump, loop.next - now) > DAY and booked == anew.after(now), (
                "a calendar's slot fires twice"
            )
        assert booked is None or booked - now <= AHEAD + cadence.step, "a calendar is left asleep"
        return
    assert not cadence or start <= now + SLACK, "an interval's later rounds wait for the clock to catch up"
    if loop.next is not None:
        length = cadence.step if cadence else loop.wait
        assert booked <= min(loop.next, now + length + SLACK), "a clock set back has stretched a wait"
        assert not cadence or booked - start == loop.next - cadence.start, "an interval has lost its beat"
