"""From a proposal to a loop, and from a loop to its rule."""

import pytest

from autoloop_core.decide.loops import (
    as_helper,
    check_against_words,
    loop_from,
    planning_rule,
    rule_of,
    with_schedule,
)
from autoloop_core.model.config import Access, Check, Limits
from autoloop_core.model.errors import BadInput
from autoloop_core.model.loop import Loop
from autoloop_core.model.plan import Proposal
from autoloop_core.model.schedule import Schedule
from tests.decide.scenes import CONFIG, NOW
from tests.support.systems import native
from tests.support.world import DAY, ZONE, agent, rule

HOURLY = Proposal("fixed", "Check staging.", "@every 1h")
TOMORROW, ADDRESS = "2027-03-11T10:00", "https://staging.test"
LOOP = Loop("j1", "fixed", mission="Check staging.")


def made(**changes):
    return loop_from(HOURLY._replace(**changes), "j1", CONFIG, NOW)


def with_profile(**fields):
    return CONFIG._replace(loops=CONFIG.loops._replace(profiles=(rule("", **fields),)))


@pytest.mark.parametrize("field", ["agent", "model", "profile", "watch"])
def test_a_planner_may_choose_only_what_the_person_named(field):
    proposal = HOURLY._replace(**{field: "Ｗide"})
    check_against_words(proposal, "use ｗＩＤＥ for it", None)
    check_against_words(proposal, "make it daily", proposal)
    for previous in (None, HOURLY):
        with pytest.raises(BadInput, match=f"chose the {field} 'Ｗide', which the request does not name"):
            check_against_words(proposal, "make it daily", previous)


def test_a_loop_holds_what_was_proposed():
    chosen = {"agent": "second", "model": "gpt-5.4-mini", "profile": "github", "tell": "always"}
    schedule = Schedule("@every 1h", ZONE, NOW, NOW + DAY, 3)
    loop = made(mission=" Check staging.\n", until=TOMORROW, times=3, **chosen)
    assert loop == LOOP._replace(schedule=schedule, runs_per_day=24, **chosen)
    assert made(zone="UTC").schedule.zone == "UTC"


def test_the_schedule_decides_between_fixed_and_once_and_a_tracker_stays_one():
    assert [made(schedule="@in 1s").kind, made(kind="once").kind] == ["once", "fixed"]
    assert made(kind="tracker").kind == "tracker"


def test_a_self_paced_loop_holds_its_own_ends_until_it_gets_a_schedule():
    paced = made(kind="paced", until=TOMORROW, times=3)
    assert paced == LOOP._replace(kind="paced", until=NOW + DAY, times=3)
    assert with_schedule(paced, made().schedule, CONFIG) == made()


def test_min_interval_binds_loops_but_not_rules_of_the_file():
    assert made(schedule="@every 60s").runs_per_day == 1440
    assert with_schedule(Loop("poll", "fixed"), Schedule("@every 1s", ZONE, NOW), CONFIG).runs_per_day == DAY


def test_an_address_is_checked_without_a_model_only_in_a_fixed_loop_that_names_none():
    assert made(watch=ADDRESS).check == Check(url=ADDRESS, when="changed")
    assert made(watch="HTTP://a.test", when="down").check == Check(url="HTTP://a.test", when="down")
    for change in ({"agent": "second"}, {"model": "big"}, {"kind": "tracker"}):
        assert made(watch=ADDRESS, **change).check is None


def test_a_mission_may_have_from_one_to_8000_characters():
    assert (made(mission="m").mission, made(mission="m" * 8000).mission) == ("m", "m" * 8000)


@pytest.mark.parametrize(
    ("changes", "refusal"),
    [
        ({"schedule": None}, "does not say when"),
        ({"schedule": None, "kind": "once"}, "does not say when"),
        ({"schedule": "@every 59s"}, "every 59 s, .* allows 60 s"),
        ({"watch": "ftp://a.test"}, "only an http or https address"),
        ({"watch": "https:///health"}, "valid host and port"),
        ({"watch": "https://a.test:0"}, "valid host and port"),
        ({"watch": "https://a.test:65536"}, "valid host and port"),
        ({"mission": ""}, "needs a task of up to 8000"),
        ({"mission": "m" * 8001}, "needs a task of up to 8000"),
        ({"model": "--help"}, "'--help' is not a model's name"),
        ({"agent": "third"}, "no agent 'third'; it has stub, second$"),
        ({"profile": "root"}, "no profile 'root'; it has github, wide$"),
    ],
)
def test_a_proposal_that_cannot_work_is_refused_with_its_cause(changes, refusal):
    with pytest.raises(BadInput, match=refusal):
        made(**changes)


def test_a_refusal_says_when_there_are_no_profiles():
    with pytest.raises(BadInput, match=r"it has none$"):
        rule_of(LOOP._replace(profile="github"), with_profile())


def test_a_loops_rule_is_its_profile_with_its_name_and_mission():
    config = with_profile(model="big", helper_model="small", tell="never", check=Check(("./new-mail",)))
    own = {"name": "j1", "prompt": "Check staging.", "kind": "fixed", "resume": False}
    assert rule_of(made(), config) == config.loops.profiles[0]._replace(**own)
    assert rule_of(LOOP._replace(profile="github"), CONFIG).folder == "/work/github"
    assert rule_of(LOOP, CONFIG).folder == native("/home/work/j1")


def test_a_profiles_check_is_not_for_a_loop_with_no_schedule():
    assert rule_of(made(kind="paced"), with_profile(check=Check(("./new-mail",)))).check is None


def test_what_the_person_chose_overrides_the_profile():
    chosen = {"model": "mini", "tell": "always", "check": Check(url=ADDRESS)}
    made_rule = rule_of(LOOP._replace(**chosen), with_profile(model="big", check=Check(("./new-mail",))))
    assert {field: getattr(made_rule, field) for field in chosen} == chosen


def test_a_profiles_models_do_not_pass_to_another_agent():
    other = rule_of(LOOP._replace(agent="second"), with_profile(model="big", helper_model="small"))
    assert (other.agent, other.model, other.helper_model) == (agent("second"), None, None)


def test_self_paced_loops_resume_and_only_a_tracker_reads_findings():
    config = with_profile(access=Access(readable=("/docs",)))
    paced, tracker = (rule_of(LOOP._replace(kind=kind), config) for kind in ("paced", "tracker"))
    assert (paced.resume, paced.access.readable) == (True, ("/docs",))
    assert (tracker.resume, tracker.access.readable) == (True, ("/docs", native("/home/loops/findings/j1")))


def test_a_helper_uses_the_helper_model_and_neither_emits_nor_resumes():
    tracker = rule("j1", model="big", helper_model="small", emits=("*",))
    assert as_helper(tracker, "2", "/home") == tracker._replace(
        role="helper", model="small", emits=(), resume=False
    )
    assert as_helper(tracker._replace(helper_model=None), "2", "/home").model == "big"


def test_a_helper_that_could_write_gets_its_own_folder_and_reads_the_loops():
    helper = as_helper(rule("j1", access=Access("edit", readable=("/docs",))), "2", "/home")
    assert (helper.folder, helper.access) == (
        native("/home/work/j1+2"),
        Access("edit", False, ("/docs", "/work/j1")),
    )


def test_planning_is_no_loop_and_takes_three_minutes_at_most():
    planning = planning_rule(CONFIG, "Plan it.")
    assert (planning.name, planning.role, planning.kind) == ("(planning)", "planning", None)
    assert (planning.prompt, planning.limits) == ("Plan it.", Limits(timeout=180))
    assert planning_rule(with_profile(limits=Limits(timeout=60)), "Plan it.").limits.timeout == 60
