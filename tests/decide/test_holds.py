"""Costs, limits and pauses: what holds work, and what frees it."""

import pytest

from autoloop_core.decide import pausing
from autoloop_core.decide.limits import Gauge, cost, first_reached, held_by, outdated
from autoloop_core.model.card import Card
from autoloop_core.model.config import Limits
from autoloop_core.model.facts import HoldLifted, HoldPlaced
from autoloop_core.model.hold import Hold, Spend, Used
from autoloop_core.model.result import Usage
from tests.decide.scenes import CONFIG, NOW, OPS, THREAD, WORK, run
from tests.support.world import DAY, HOUR

MIDNIGHT = NOW + 14 * HOUR
MONTH_END = MIDNIGHT + 21 * DAY
THRIFTY = WORK._replace(limits=Limits(usd_per_day=2, usd_per_month=9))
DAILY = Gauge("usd_per_day", "all", "usd_per_day", 21, 20, MIDNIGHT)
OWN = Gauge("usd_per_day", "rule", "usd_per_day:work", 2, 2, MIDNIGHT)
CHAIN = Gauge("runs_per_chain", "thread", "runs_per_chain:e1", 100, 100, None)


def reached(of=WORK, raised=(), outside=True, **used):
    spec = run(of).spec._replace(outside=outside)
    return first_reached(spec, CONFIG, Used(**used), dict(raised).get, NOW)


def test_a_reported_cost_stands_even_at_zero():
    assert cost(Usage(input_tokens=10**6, usd=0), HOUR) == (0, False)


def test_an_estimate_is_from_tokens_or_else_from_time():
    assert cost(Usage(10**6, 2 * 10**6, 4 * 10**6), HOUR) == (3 + 30 + 4, True)
    assert cost(Usage(), HOUR) == cost(None, HOUR) == (4.8, True)


def test_work_just_under_every_limit_goes_on():
    under = {"day": Spend(499, 19.99), "month": Spend(9999, 99.99), "subject_runs": 9, "chain_runs": 99}
    assert reached(THRIFTY, rule_day=Spend(499, 1.99), rule_month=Spend(9999, 8.99), **under) is None


def test_a_total_holds_everything_until_its_window_ends():
    assert reached(day=Spend(usd=21)) == DAILY
    assert reached(day=Spend(runs=500)) == Gauge("runs_per_day", "all", "runs_per_day", 500, 500, MIDNIGHT)
    both = reached(day=Spend(usd=21), month=Spend(usd=100))
    assert both == Gauge("usd_per_month", "all", "usd_per_month", 100, 100, MONTH_END)


def test_a_rules_lower_limit_holds_that_rule_alone():
    assert reached(THRIFTY, rule_day=Spend(usd=2)) == OWN
    monthly = Gauge("usd_per_month", "rule", "usd_per_month:work", 9, 9, MONTH_END)
    assert reached(THRIFTY, rule_month=Spend(usd=9)) == monthly


def test_a_raised_total_frees_a_rule_with_no_limit_of_its_own_up_to_the_new_ceiling():
    raised = {"usd_per_day": 40}
    assert reached(raised=raised, day=Spend(usd=39), rule_day=Spend(usd=39)) is None
    assert reached(raised=raised, day=Spend(usd=40)) == DAILY._replace(used=40)


def test_a_flooded_subject_waits_an_hour_from_its_last_run_for_outside_events_only():
    flood = {"subject_runs": 10, "subject_latest": NOW - 60}
    limit = "runs_per_subject_hour"
    assert reached(**flood) == Gauge(limit, "thread", f"{limit}:work", 10, 10, NOW - 60 + HOUR)
    assert reached(outside=False, **flood) is None


def test_a_chain_at_its_cap_is_not_freed_by_time():
    assert reached(chain_runs=100) == CHAIN


@pytest.mark.parametrize(
    ("gauge", "target", "named", "topic", "options"),
    [
        (DAILY, "", "spender", "limit", ("raise", "pause")),
        (OWN, "work", "work", "limit", ("raise", "pause")),
        (CHAIN, "3", "work", "chain_limit", ("raise_chain", "drop_chain")),
    ],
)
def test_a_limits_hold_comes_with_a_card_that_offers_the_ways_out(gauge, target, named, topic, options):
    details = gauge._asdict() | {"rule": named}
    assert held_by(gauge, WORK, THREAD, "spender", NOW) == [
        HoldPlaced(Hold(gauge.scope, target, gauge.cause, topic, details, NOW, gauge.until)),
        Card(topic, details, options, gauge.cause, notify=OPS),
    ]


def test_a_hold_is_outdated_only_by_a_change_to_its_own_limit():
    doubled = CONFIG._replace(limits=Limits(usd_per_day=40))
    assert not outdated(DAILY._asdict(), CONFIG, THRIFTY)
    assert outdated(DAILY._asdict(), doubled, WORK)
    assert not outdated(OWN._asdict(), doubled, THRIFTY)
    assert outdated(OWN._asdict(), CONFIG, WORK)
    assert outdated(OWN._asdict(), CONFIG, None)


def test_a_pause_holds_one_rule_or_everything():
    one, everything = pausing.pause("work", NOW, MIDNIGHT).hold, pausing.pause(None, NOW, None).hold
    assert one == Hold("rule", "work", "paused:work", "paused", {"rule": "work"}, NOW, MIDNIGHT)
    assert everything == Hold("all", "", "paused:", "paused", {"rule": None}, NOW)


def test_a_damaged_record_holds_only_its_thread():
    details = {"rule": "work", "error": "unreadable"}
    assert pausing.for_damage(THREAD, "work", "unreadable", OPS, NOW) == [
        HoldPlaced(Hold("thread", "3", "damaged:3", "damaged", details, NOW)),
        Card("damaged", details, cause="damaged:3", notify=OPS),
    ]


def freed_by(hold, has_card):
    """Which of `resume`, `resume work` and `resume other` lift the hold."""
    lifted = [HoldLifted(hold.scope, hold.target, hold.cause)]
    return [
        name for name in (None, "work", "other") if pausing.on_resume(hold, name, has_card, NOW) == lifted
    ]


def test_resume_lifts_only_the_pause_that_it_names():
    assert freed_by(pausing.pause(None, NOW, None).hold, False) == [None]
    assert freed_by(pausing.pause("work", NOW, None).hold, False) == ["work"]
    assert freed_by(pausing.for_failures(run(), 5, "it broke", NOW)[0].hold, True) == ["work"]


def test_resume_lifts_other_holds_unless_a_limits_card_is_asking():
    limit = held_by(OWN, WORK, THREAD, "work", NOW)[0].hold
    assert (freed_by(limit, True), freed_by(limit, False)) == ([], [None, "work"])
    assert freed_by(pausing.for_damage(THREAD, "work", "unreadable", OPS, NOW)[0].hold, True) == [
        None,
        "work",
    ]


def test_resume_tries_a_held_agent_at_once_and_keeps_the_hold():
    hold = Hold("agent", "stub", "login:stub", "agent_login", {}, NOW - 30, NOW + HOUR)
    assert pausing.on_resume(hold, None, True, NOW) == [HoldPlaced(hold._replace(until=NOW))]
