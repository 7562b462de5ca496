"""Who may speak, and which words answer which question."""

import pytest
import trio.testing

from autoloop_core.actions import delivering
from autoloop_core.actions.chat import hearing, pairing
from autoloop_core.api import Click, Said
from autoloop_core.model.result import Result
from tests.support.world import HOUR


def answers(talk):
    return [fact.answer for fact in talk.world.facts("card.closed") if fact.state == "answered"]


async def test_a_stranger_gets_nothing_and_nothing_of_theirs_is_kept(talk):
    before = talk.log.last_seq()
    pairing.new_code(talk.log)
    for words in ("/loop every minute spend money", "ABCDE-FGHJK", ""):
        assert await talk.say(words, "mallory") == ""
    assert talk.log.last_seq() == before


async def test_a_code_pairs_one_person_once_and_is_never_stored(talk):
    code = pairing.new_code(talk.log)
    typed = " " + "".join(chr(ord(letter) + 0xFEE0) for letter in code.lower())
    assert "You are paired" in await talk.say(typed, id="first", name="Alice")
    assert await talk.say(typed, id="first") == "" and await talk.say(code, "mallory") == ""
    assert [(one["id"], one["name"]) for one in pairing.listing(talk.log)] == [("bot:alice", "Alice")]
    assert code[:5] not in "".join(talk.log.conn.iterdump()).upper()


async def test_a_code_expires(talk):
    code = pairing.new_code(talk.log)
    talk.world.now += pairing.CODE_SECONDS
    assert await talk.say(code) == "" and pairing.listing(talk.log) == []


async def test_the_first_click_wins_and_a_second_is_told_so(paired):
    await paired.pair("bob")
    question = await paired.ask()
    assert paired.click(question, 1, person="mallory") == ("stranger", "", None)
    assert paired.click(question, 1, person=None).state == "stranger"
    assert paired.click(question, 9).state == "invalid"
    assert paired.click(question, 2)[:2] == ("taken", "Answered c1: drop")
    for person in ("alice", "bob"):
        state, note, card = paired.click(question, 1, person=person)
        assert state == "late" and "first answer stands: drop" in note and card.ticket is None
    assert answers(paired) == ["drop"] and len(paired.world.drain()) == 1


async def test_without_a_sender_only_the_cards_own_ticket_answers(talk):
    talk.configure(notify=("robot",))
    for subject in "ab":
        talk.world.emit(subject=subject)
        talk.world.ask(talk.world.start())
    first, second = await talk.deliver("robot")
    for forged in ("c1", "c2" + first.ticket[2:], "c9" + first.ticket[2:], "c1-" + "é" * 24, ""):
        assert hearing.click(talk.log, "robot", Click(forged, 1), False).state == "stranger"
    assert hearing.click(talk.log, "other", Click(first.ticket, 1), False).state == "stranger"
    assert talk.click(second, 2, person=None, name="robot").state == "taken"
    assert [card.id for card in talk.world.questions()] == ["c1"]
    assert first.ticket[3:] not in "".join(talk.log.conn.iterdump())


@pytest.mark.parametrize(
    ("words", "answer"),
    [
        ("2", "drop"),
        ("２。", "drop"),
        ("DROP", "drop"),
        ("c1 2", "drop"),
        ("Ｃ１：１", "keep"),
        ("c1 only on Friday", "only on Friday"),
        ("only on Friday", "only on Friday"),
        ("c1. 2", "drop"),
        ("c1周五再删", "周五再删"),
        ("c1 30", "30"),
        ("c1 /tmp is fine", "/tmp is fine"),
        ("c1 help", "help"),
    ],
)
async def test_a_typed_reply_answers(paired, words, answer):
    await paired.ask()
    assert await paired.say(words) == f"Answered c1: {answer}"
    assert paired.world.start().spec.answer.answer == answer


async def test_a_reply_is_placed_by_the_platforms_id_or_by_its_quote(paired):
    await paired.ask("a")
    second = await paired.ask("b", text="Compare c1 first.")
    await paired.ask("c")
    assert "c2: drop" in await paired.say("2", quoted=f"{second.text}\n{second.footer}")
    assert "c1: later" in await paired.say("later", replies_to="m1")


async def test_words_that_could_be_for_several_questions_answer_none(paired):
    await paired.ask("a")
    await paired.ask("b", title="Merge?")
    for words in ("maybe", "1", "keep"):
        assert "c2 Merge?\nc1 Keep it?" in await paired.say(words)
    assert answers(paired) == []


async def test_an_answer_for_a_question_just_closed_never_goes_to_another(paired):
    await paired.ask("a")
    second = await paired.ask("b")
    paired.click(second, 1)
    assert "c2 was already answered" in await paired.say("2")
    assert answers(paired) == ["keep"]


async def test_a_number_that_is_also_an_options_text_is_asked_about(paired):
    await paired.ask(options=["2", "4", "8"])
    assert "c1 #N" in await paired.say("2")
    assert "from 1 to 3" in await paired.say("c1 5")
    assert await paired.say("8") == "Answered c1: 8"


async def test_talk_after_the_question_has_been_passed_over_is_no_answer(paired):
    await paired.ask()
    await paired.say("/help")
    await paired.say("what time is it?")
    assert answers(paired) == [] and paired.world.start().spec.rule.role == "talk"


async def test_a_message_delivered_twice_acts_once(paired):
    for _ in range(2):
        await paired.say("/loop every hour check staging, no need to confirm", id="same")
    assert paired.world.status()["live_loops"] == 1


async def test_an_old_message_answers_the_card_that_it_names_and_does_nothing_else(paired):
    await paired.ask()
    written, paired.world.now = paired.world.now + 1, paired.world.now + 6 * HOUR
    for words in ("/loop every hour check staging, no need to confirm", "1", "hello"):
        assert "6h late, so I did nothing" in await paired.say(words, at=written)
    assert paired.world.look() == [] and paired.world.status()["live_loops"] == 0
    assert await paired.say("c1 2", at=written) == "Answered c1: drop"


async def test_words_written_before_a_question_arrived_do_not_answer_it(paired):
    written = paired.world.now
    paired.world.now += 120
    await paired.ask()
    await paired.say("1", at=written)
    assert answers(paired) == []


async def test_an_overlong_message_is_refused(paired):
    assert "over 20000 characters" in await paired.say("x" * 10**6)
    assert paired.world.look() == []


async def test_free_words_answer_no_question_that_has_long_waited(paired):
    await paired.ask()
    paired.world.now += 5 * HOUR
    assert "c1 Keep it?" in await paired.say("good morning")
    await paired.say("good morning")
    assert answers(paired) == [] and paired.world.start().spec.rule.role == "talk"


async def test_an_option_answers_a_question_that_has_long_waited(paired):
    await paired.say("hello")
    paired.world.drain()
    await paired.ask()
    paired.world.now += 5 * HOUR
    assert await paired.say("2") == "Answered c1: drop"


@pytest.mark.parametrize("words", ["2", "tell me more"])
async def test_words_amid_talk_answer_no_question_that_broke_in(paired, words):
    await paired.say("what could I read?")
    talking = paired.world.start()
    await paired.ask()
    paired.world.end(talking, Result("1. a novel 2. the news"))
    await paired.deliver()
    assert "c1 Keep it?" in await paired.say(words) and answers(paired) == []


async def test_a_yes_to_the_agent_is_none_to_an_earlier_question(paired):
    await paired.ask(options=["yes", "no"])
    await paired.say("/help")
    await paired.say("what is new?")
    paired.world.end(paired.world.start(), Result("Much. Shall I go on?"))
    paired.world.now += HOUR
    assert "c1 Keep it?" in await paired.say("yes") and answers(paired) == []


async def test_a_quote_of_something_that_only_mentions_a_card_is_no_reply_to_it(paired):
    await paired.ask("a")
    await paired.ask("b", title="Merge?")
    which = await paired.say("1")
    for quote in (which, "The open one is c2"):
        await paired.say("1", quoted=quote)
    assert answers(paired) == []


async def test_a_reply_to_another_message_answers_no_question(paired):
    await paired.ask()
    assert "c1 Keep it?" in await paired.say("thanks", replies_to="a line of talk")
    assert answers(paired) == []


async def test_a_mistyped_id_answers_nothing(paired):
    await paired.ask()
    assert "not known" in await paired.say("c11 2")
    assert answers(paired) == [] and paired.world.look() == []


async def test_an_order_is_obeyed_though_several_questions_have_just_come(paired):
    await paired.ask("a")
    await paired.ask("b")
    assert "There are no loops" in await paired.say("show my loops")


async def test_what_somebody_wrote_is_not_acted_on_once_they_are_unpaired(paired):
    await paired.pair("bob")
    hearing.hear(paired.log, "bot", Said("bob", "/loop every hour check staging, no need to confirm", "b"))
    pairing.unpair(paired.log, "bot:bob")
    await paired.say("/help")
    assert paired.world.status()["live_loops"] == 0


@pytest.mark.parametrize("fields", [{"replies_to": "\ud800"}, {"at": "noon"}])
async def test_a_message_that_cannot_be_read_costs_one_error(paired, fields):
    assert "That did not work" in await paired.say("hello", **fields)
    assert "There are no loops" in await paired.say("/loops")


async def test_a_reply_to_a_damaged_run_costs_one_error(paired):
    paired.result()
    await paired.deliver()
    spec = paired.log.value("select spec from runs")
    paired.log.execute("update runs set spec = '{'")
    paired.log.conn.commit()
    assert "r1 is damaged" in await paired.say("c1 why?")
    assert "There are no loops" in await paired.say("/loops")
    paired.log.execute("update runs set spec = ?", (spec,))
    paired.log.conn.commit()


async def test_a_reply_that_overtakes_the_record_of_its_cards_arrival_still_answers(paired):
    paired.world.emit()
    paired.world.ask(paired.world.start())
    delivering.hand_out(paired.log, "bot")
    steps, _ = delivering.begin(paired.log, delivering.next_parcel(paired.log, "bot:alice", True, ()), True)
    async with trio.open_nursery() as nursery:
        nursery.start_soon(paired.say, "2")
        await trio.testing.wait_all_tasks_blocked()
        paired.world.now += 1
        await paired.services.writer.do(delivering.arrived, steps, None)
    assert answers(paired) == ["drop"]
