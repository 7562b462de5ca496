"""Reminders, expiry and answers."""

import pytest

from autoloop_core.decide.cards import chosen, first_due, kept_with_mission, resumed_by, when_due
from autoloop_core.model.card import Card, StoredCard
from autoloop_core.model.errors import BadInput
from autoloop_core.model.facts import CardClosed, CardReminded, FollowupSet, LoopRemembered
from autoloop_core.model.loop import Settled
from autoloop_core.model.run import Followup
from tests.decide.scenes import ANSWER, NOW, OPS, RUN, THREAD, job
from tests.support.world import DAY


def stored(topic="ask", options=("Merge", "Wait"), state="open", reminders=0):
    card = Card(topic, {"title": "Merge?", "text": "CI is green."}, options, notify=OPS)
    return StoredCard(9, card, state, NOW, reminders)


def test_a_question_is_brought_up_after_one_three_and_seven_days():
    assert first_due(stored().card, NOW) == NOW + DAY
    assert when_due(stored(), NOW + DAY) == CardReminded(9, OPS, NOW + 3 * DAY)
    assert when_due(stored(reminders=1), NOW + 3 * DAY) == CardReminded(9, OPS, NOW + 7 * DAY)
    assert when_due(stored(reminders=2), NOW + 7 * DAY) == CardReminded(9, OPS, None)


def test_only_a_notice_with_no_cause_expires():
    result = stored("done", ())
    assert first_due(result.card, NOW) == NOW + 7 * DAY
    assert when_due(result, NOW + 7 * DAY) == CardClosed(9, "expired")
    assert first_due(result.card._replace(cause="login:stub"), NOW) is None


def test_a_damaged_card_stays_open_and_is_not_due_again():
    assert when_due(stored("damaged", ()), NOW) == CardReminded(9, (), None)


def test_an_answer_is_the_options_text_the_typed_text_or_both():
    assert (chosen(stored(), 1, None), chosen(stored(), 2, " ")) == ("Merge", "Wait")
    assert chosen(stored(), None, " Tomorrow. ") == "Tomorrow."
    assert chosen(stored(), 2, "Until Monday.") == "Wait\nUntil Monday."
    assert chosen(stored(), None, "x" * 20_000) == "x" * 20_000
    assert chosen(stored("limit", ("raise", "pause")), 2, None) == "pause"


@pytest.mark.parametrize(
    ("card", "number", "text", "refusal"),
    [
        (stored(state="answered"), 1, None, "c9 was already answered"),
        (stored(state="dismissed"), 1, None, r"c9 is closed \(dismissed\)"),
        (stored("done", ()), 1, None, "c9 is a notice.*autoloop dismiss c9"),
        pytest.param(stored(), None, "x" * 20_001, "over 20000 characters", id="too long"),
        (stored("limit"), 1, "Please.", "c9 takes one of its options"),
        (stored("limit"), None, None, "c9 takes one of its options"),
        (stored(), None, " ", "the answer is empty"),
        (stored(), 0, None, "c9 has no option 0; give a number from 1 to 2"),
        (stored(), 3, None, "c9 has no option 3; give a number from 1 to 2"),
        (stored(options=()), 1, None, "c9 has no option 1; give --text"),
    ],
)
def test_an_answer_that_the_card_cannot_take_is_refused(card, number, text, refusal):
    with pytest.raises(BadInput, match=refusal):
        chosen(card, number, text)


def test_the_resumed_run_gets_the_question_with_its_answer():
    assert resumed_by(stored(), THREAD, RUN, "Merge") == FollowupSet(THREAD, Followup("answer", RUN, ANSWER))


def test_a_loop_keeps_the_latest_answer_to_each_of_its_last_ten_questions():
    loop = job(memory={"answers": tuple(Settled(question, "old", "2027-03-01") for question in "abcdefghij")})

    def questions(new):
        kept = kept_with_mission(loop, new, "new", "2027-03-10").changes["answers"]
        return "".join(one["question"] for one in kept)

    assert (questions("k"), questions("c")) == ("bcdefghijk", "abdefghijc")


def test_a_kept_answer_is_dated_and_cut_to_a_line():
    kept = {"question": "Where?", "answer": "x" * 499 + "…", "day": "2027-03-10"}
    assert kept_with_mission(job(), "Where?", "x" * 501, "2027-03-10") == LoopRemembered(
        "j1", {"answers": [kept]}
    )
