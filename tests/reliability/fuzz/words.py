"""What must hold of the readers of schedules, and of requests and orders in plain words."""

import json
from datetime import datetime
from zoneinfo import ZoneInfo

from autoloop_core.api import KnownLoop, OrderRequest, PlanRequest, Proposal
from autoloop_core.decide import schedule
from autoloop_core.decide.loops import check_against_words
from autoloop_core.host.returns import checked_order, checked_proposal
from autoloop_core.model.errors import BadInput
from autoloop_core.model.loop import MAX_MISSION, Loop
from autoloop_core.model.report import MAX_TEXT
from autoloop_core.text.loops import cadence
from autoloop_plugins.planner_words.ordering import read_order
from autoloop_plugins.planner_words.proposing import propose

from .core import require_line

# The clocks go forward there four days later.
ZONE = "America/New_York"
NOW = datetime(2027, 3, 10, 10, tzinfo=ZoneInfo(ZONE))
CHOICES = (("claude", "codex"), ("github",))
EARLIER = Proposal("fixed", "check the staging server", "0 9 * * 1-5")
LOOPS = (
    KnownLoop("j1", "active", EARLIER, NOW),
    KnownLoop("j2", "paused", Proposal("fixed", "請求書をまとめて", "@every 20m")),
    KnownLoop("j3", "archived", Proposal("paced", "查看美元汇率")),
)


def _verdict(check, *arguments):
    """Only `BadInput` may come out, and it has one line."""
    try:
        return "accepted" if check(*arguments) else "refused"
    except BadInput as refusal:
        require_line(str(refusal))
        return "refused"


def _fires(spec, zone=ZONE, until=None, times=None):
    now = NOW.timestamp()
    made = schedule.make(spec, zone, now, until, times)
    try:
        slots = schedule.upcoming(made, now, 4)
        assert slots and now < slots[0] and slots == sorted(set(slots)), "it does not fire, or not in order"
        assert schedule.slots_between(made, slots[0], slots[-1]) == len(slots), "its slots are miscounted"
        assert schedule.upcoming(made, slots[0], 3) == slots[1:], "its slots depend on when it is asked"
        assert schedule.make(made.spec, zone, now, until, times) == made, "as stored, it means something else"
        assert (schedule.shortest_gap(made) or 1) > 0 and schedule.runs_per_day(made) >= 0
        for language in ("en", "ja", "zh"):
            assert cadence(Loop("j1", "fixed", made), ZONE, language).encode()
    except BadInput as refusal:
        raise AssertionError("a schedule that was made is refused later") from refusal
    return True


def check_schedule(body):
    """A second line is its end."""
    spec, _, until = body.decode(errors="replace").partition("\n")
    _verdict(schedule.moment_after, spec, NOW.timestamp(), ZONE)
    return _verdict(_fires, spec, ZONE, until or None)


def _keeps_to(words, found, previous=None):
    json.dumps(found, ensure_ascii=False, allow_nan=False).encode()
    try:
        check_against_words(found, words, previous)
    except BadInput as refusal:
        raise AssertionError("the planner chose what the words do not name") from refusal


def _plans(words, previous):
    proposal = checked_proposal(propose(PlanRequest(words, NOW, *CHOICES, previous)))
    if proposal is None:
        return False
    _keeps_to(words, proposal, previous)
    assert proposal.schedule or proposal.kind in ("paced", "tracker")
    return not proposal.schedule or _fires(
        proposal.schedule, proposal.zone or ZONE, proposal.until, proposal.times
    )


def check_request(body):
    """It is read as a correction of a plan too. The core passes on no more than this length."""
    words = body.decode(errors="replace")[:MAX_MISSION]
    _verdict(_plans, words, EARLIER)
    return _verdict(_plans, words, None)


def _orders(words):
    order = checked_order(read_order(OrderRequest(words, NOW, LOOPS, "j1", *CHOICES)))
    if order is None:
        return False
    _keeps_to(words, order)
    assert order.loop in (None, "*", "j1", "j2", "j3"), "an order is for a loop that does not exist"
    assert order.loop != "*" or order.verb in ("pause", "resume")
    if order.when not in (None, "now"):
        schedule.moment_after(order.when, NOW.timestamp(), ZONE)
    return not order.schedule or _fires(order.schedule)


def check_order(body):
    return _verdict(_orders, body.decode(errors="replace")[:MAX_TEXT])
