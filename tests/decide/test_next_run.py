"""What a thread's next run is: its rule, conversation, events, depth and chain."""

from autoloop_core.decide.drafting import for_events, for_followup, narrowed
from autoloop_core.model.config import Access, Limits
from autoloop_core.model.event import Queued
from autoloop_core.model.run import Conversation, Ending, Followup, RunSpec, Thread
from tests.decide.scenes import ANSWER, RUN, THREAD, WORK, run
from tests.support.world import agent

FRESH, CONTINUED = Conversation("new"), Conversation("conv", "h", turns=1)
OUTSIDE, EMITTED = Queued(11, "push", 0, "e11"), Queued(10, "review.due", 5, "e2")
ANSWERED, RETRY, AGAIN = Followup("answer", RUN, ANSWER), Followup("retry", RUN), Followup("again", RUN)
MOVED = WORK._replace(prompt="Other work.", agent=agent("second"), model="big", folder="/elsewhere")
LAST = run()


def on_events(rule=WORK, last=LAST, subject="widget", queued=(OUTSIDE,)):
    return for_events(Thread(THREAD, "work", subject), rule, last, queued, FRESH)


def following(followup, current=WORK, last=LAST, queued=()):
    return for_followup(followup, current, last, queued, FRESH)


def test_a_run_takes_the_depth_and_chain_of_its_deepest_event():
    spec = on_events(last=None, queued=[EMITTED, OUTSIDE])
    assert spec == RunSpec(WORK, "widget", FRESH, (10, 11), ("review.due", "push"), 5, "e2", outside=True)


def test_emitted_events_and_rounds_are_not_from_outside():
    assert not on_events(queued=[EMITTED._replace(depth=1)]).outside
    assert not on_events(WORK._replace(kind="fixed")).outside


def test_a_run_names_up_to_five_distinct_types():
    assert on_events(queued=[OUTSIDE._replace(type=kind) for kind in "aabcdef"]).types == tuple("abcde")


def test_a_subject_or_a_loop_continues_its_conversation_where_the_rule_resumes():
    assert on_events().conversation == CONTINUED
    assert on_events(WORK._replace(kind="paced"), subject="").conversation == CONTINUED
    assert on_events(subject="").conversation == FRESH
    assert on_events(WORK._replace(resume=False)).conversation == FRESH


def test_a_conversation_starts_anew_after_twenty_runs():
    def after(runs):
        spec = LAST.spec._replace(conversation=CONTINUED._replace(turns=runs - 1))
        return on_events(last=LAST._replace(spec=spec)).conversation.id

    assert (after(19), after(20)) == ("conv", "new")


def test_a_conversation_is_not_resumed_elsewhere_or_when_it_is_gone():
    for change in ({"agent": agent("second")}, {"model": "big"}, {"folder": "/elsewhere"}):
        assert on_events(WORK._replace(**change)).conversation == FRESH
    assert on_events(last=run(handle=None)).conversation == FRESH
    assert on_events(last=run(ending=Ending("failed", failure="lost"))).conversation == FRESH


def test_a_retry_resumes_with_the_same_events_and_is_not_from_outside():
    retry = RETRY._replace(answer=ANSWER)
    expected = LAST.spec._replace(conversation=CONTINUED, followup=retry, outside=False)
    assert following(retry, queued=[EMITTED]) == expected


def test_a_fresh_run_and_a_repeat_of_a_good_run_start_over():
    good, bad = run(ending=Ending("done")), run(ending=Ending("failed"))
    assert following(Followup("fresh", RUN)).conversation == following(AGAIN, last=good).conversation == FRESH
    assert following(AGAIN, last=bad).conversation == following(ANSWERED, last=good).conversation == CONTINUED


def test_a_followup_with_no_conversation_to_resume_gets_a_fresh_one():
    assert following(RETRY, last=run(handle=None)).conversation == FRESH


def test_an_answer_starts_a_chain_and_waiting_events_join_it():
    spec = following(ANSWERED, queued=[EMITTED])
    assert (spec.events, spec.types, spec.depth, spec.chain) == ((1, 10), ("job", "review.due"), 5, "c9")
    assert following(ANSWERED, queued=[OUTSIDE]).depth == 2


def test_events_join_an_answer_only_up_to_events_per_run():
    def events(most):
        return following(
            ANSWERED, WORK._replace(limits=Limits(events_per_run=most)), queued=[EMITTED, OUTSIDE]
        ).events

    assert (events(1), events(2)) == ((1,), (1, 10))


def test_a_conversation_keeps_its_mission_agent_model_and_folder():
    last = run(WORK._replace(model="small"))
    for current in (MOVED, None):
        assert following(RETRY, current, last).rule == last.spec.rule
    assert following(ANSWERED, MOVED, run(handle=None)).rule == WORK


def test_a_repeat_and_a_run_that_never_began_take_todays_rule():
    assert following(AGAIN, MOVED).rule == following(RETRY, MOVED, run(handle=None)).rule == MOVED


def test_only_an_agent_whose_program_was_missing_takes_its_mended_entry():
    mended = WORK._replace(agent=agent(argv=["/new/path"]))
    missing, expired = (run(ending=Ending("held", failure=kind)) for kind in ("missing", "login"))
    assert following(RETRY, mended, missing).rule == mended
    assert following(RETRY, mended, expired).rule == following(RETRY, MOVED, missing).rule == WORK


def test_a_resumed_run_gets_only_the_access_that_both_rules_give():
    def shared(one, other):
        first, second = WORK._replace(access=one), WORK._replace(access=other)
        assert narrowed(first, second).access == narrowed(second, first).access
        return narrowed(first, second).access

    editing = Access("edit", True, ("/a", "/b"))
    assert shared(editing, Access("read", False, ("/b", "/c"))) == Access("read", False, ("/b",))
    assert shared(editing, Access("full", True)) == editing


def test_a_resumed_run_gets_todays_values_of_the_variables_that_it_had():
    before, current = (
        WORK._replace(env={"KEPT": "old", "GONE": "1"}),
        WORK._replace(env={"KEPT": "new", "ADDED": "1"}),
    )
    assert narrowed(before, current).env == {"KEPT": "new"}
