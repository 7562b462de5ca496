import pytest
import trio

from autoloop_core.actions import delivering, health, trial_card
from autoloop_core.actions.chat import pairing
from autoloop_core.api import AutoloopError, BadInput, Message, Pace, RateLimited, Unavailable, fitted, plain
from autoloop_core.daemon.notifiers import send_cards
from autoloop_core.model.config import Instance
from autoloop_core.store import outbox
from tests.support.talk import Kept
from tests.support.world import HOUR, START, rule

NIGHT = (22 * 60, 8 * 60)


async def test_a_card_is_tried_again_with_its_key_and_the_agent_is_not(talk):
    talk.configure(notify=("robot",))
    talk.result()
    for error in (Unavailable("502"), BadInput("errcode 93000"), SystemExit(1)):
        talk.robot.fails = lambda _, error=error: error
        with pytest.raises(AutoloopError):
            await talk.deliver("robot")
        assert talk.world.status()["undelivered"] == {"robot": 1}
        talk.restart()
    talk.robot.fails = lambda _: None
    assert [message.title for message in await talk.deliver("robot")] == ["work: done"]
    assert await talk.deliver("robot") == [] and talk.world.status()["undelivered"] == {}
    assert len(talk.robot.tries) == 4 and len(set(talk.robot.tries)) == 1
    assert talk.world.outcomes() == ["done"] and talk.world.look() == []


async def test_a_card_whose_fate_a_crash_hid_is_sent_again_under_its_key(talk):
    talk.configure(notify=("robot",))
    talk.result()
    (step,), _ = delivering.begin(talk.log, delivering.next_parcel(talk.log, "robot", True, ()), False)
    talk.restart()
    assert len(await talk.deliver("robot")) == 1 and talk.robot.tries[0].key == step.key


async def test_messages_that_can_never_be_sent_hold_up_no_other(paired):
    paired.bot.fails = lambda message: "bad" in message.title and BadInput("refused")
    for number in range(7):
        paired.world.emit(subject=str(number))
        paired.world.ask(paired.world.start(), {"title": "bad" if number < 6 else "good"})
    for _ in range(3):
        with pytest.raises(BadInput):
            await paired.deliver()
    assert paired.bot.titles() == ["good"]
    paired.bot.fails = lambda _: None
    assert len(await paired.deliver()) == 6


async def test_a_notice_that_is_refused_is_folded_with_no_later_one(paired):
    paired.bot.fails = lambda message: "bad" in message.text and BadInput("refused")
    for summaries in (["bad"], ["good"] * 3):
        for summary in summaries:
            paired.result(summary)
        with pytest.raises(BadInput):
            await paired.deliver()
    assert [message.text for _, message in paired.bot.sent] == ["good"] * 3


async def test_a_reply_waits_behind_no_backlog_and_people_take_turns(paired):
    await paired.pair("bob")
    paired.bot.sent.clear()
    for number in range(5):
        paired.world.emit(subject=str(number))
        paired.world.ask(paired.world.start())
    paired.bot.fails = lambda _: Unavailable("502")
    with pytest.raises(Unavailable):
        await paired.deliver()
    paired.bot.fails = lambda _: None
    await paired.say("/loop every hour check staging", "bob")
    assert [person for person, _ in paired.bot.sent[:4]] == ["alice", "bob"] * 2
    assert paired.bot.titles()[1].startswith("Plan for j1")


async def test_cards_that_are_asked_for_come_at_once_and_whole(paired):
    for number in range(10):
        paired.result(f"result {number}")
    await paired.deliver()
    for number in range(10):
        assert f"result {number}" in await paired.say(f"c{number + 1}")


async def test_a_question_that_is_on_its_way_is_not_sent_again_for_being_asked_for(paired):
    paired.configure(notify=("bot:alice",))
    paired.world.emit()
    paired.world.ask(paired.world.start(), {"title": "Keep it?"})
    await paired.say("/cards")
    assert paired.bot.titles() == ["Keep it?"]


async def test_a_closed_question_is_updated_once_however_often_it_is_shown(paired):
    paired.click(await paired.ask(), 1)
    for _ in range(3):
        await paired.say("c1")
    assert len(paired.bot.updated) == len(set(paired.bot.updated))


async def test_a_test_card_keeps_its_button_in_a_flood(paired):
    for _ in range(5):
        paired.result()
    trial_card.send(paired.log, ("bot",), True)
    assert any(message.ticket for message in await paired.deliver())


async def test_a_notifier_whose_error_changes_at_every_try_does_not_fill_the_log(talk):
    talk.configure(notify=("robot",))
    talk.robot.fails = lambda _: Unavailable(f"502, request {len(talk.robot.tries)}")
    for _ in range(20):
        talk.result()
        with pytest.raises(Unavailable):
            await talk.deliver("robot")
    assert len(talk.world.facts("step.failed")) == 20


async def test_quiet_hours_do_not_make_a_broken_notifier_look_mended(talk):
    talk.configure(notify=("robot",), quiet=NIGHT)
    talk.robot.fails = lambda _: BadInput("errcode 93000")
    talk.result()
    for talk.world.now in (START, START + 13 * HOUR):
        with pytest.raises(BadInput):
            await talk.deliver("robot")


async def test_nor_does_a_restart_in_them(talk, autojump_clock, monkeypatch):
    async def serve(hour):
        talk.world.now = START + hour * HOUR
        with trio.move_on_after(600):
            await send_cards(talk.services, Instance("robot", "kept", {}))
        return [plugin["error"] for plugin in talk.world.status()["plugins"]]

    talk.configure(notify=("robot",), quiet=NIGHT)
    monkeypatch.setattr(talk.services.plugins, "notifier", lambda instance: talk.robot)
    talk.robot.fails = lambda _: BadInput("errcode 93000")
    talk.result()
    assert await serve(0) == await serve(13) == ["errcode 93000"]
    talk.robot.fails = lambda _: None
    assert await serve(23) == []


async def test_a_forwarded_card_is_new_work_for_the_notifier_that_gets_it(paired):
    paired.configure(notify=("bot", "gone"))
    paired.result()
    tried = outbox.latest_queued(paired.log, "bot")
    await paired.couriers["bot"].deliver()
    paired.configure()
    delivering.reroute(paired.log, "gone")
    assert outbox.latest_queued(paired.log, "bot") > tried


async def test_the_platforms_rate_and_its_own_word_on_waiting_are_kept(paired, autojump_clock):
    paired.bot.pace, began = Pace(2, 60), trio.current_time()
    paired.restart()
    for number in range(5):
        await paired.ask(str(number))
    assert 120 <= trio.current_time() - began < 121
    paired.bot.fails = lambda _: RateLimited("too fast", 600)
    with pytest.raises(RateLimited):
        await paired.ask("x")
    paired.bot.fails, began = lambda _: None, trio.current_time()
    assert len(await paired.deliver()) == 1 and trio.current_time() - began >= 600


async def test_a_flood_folds_into_one_message_and_a_question_in_it_stays_whole(paired):
    for number in range(40):
        paired.result(f"result {number}")
    await paired.ask()
    (_, fold), (_, question) = paired.bot.sent
    assert (
        fold.title == "40 notices" and "c40 work: done | result 39" in fold.text and "25 earlier" in fold.text
    )
    assert question.options == ("keep", "drop") and question.ticket
    assert "result 3" in await paired.say("c4")


async def test_a_trickle_of_notices_is_thinned_out_and_none_is_lost(paired, autojump_clock):
    for _ in range(30):
        paired.result()
        await paired.deliver()
    assert len(paired.bot.sent) == 5
    await trio.sleep(await paired.couriers["bot"].deliver())
    assert [message.title for message in await paired.deliver()] == ["25 notices"]


async def test_quiet_hours_hold_notices_but_not_questions_or_urgent_loops(paired):
    world = paired.world
    paired.configure(quiet=NIGHT)
    world.now = START + 13 * HOUR
    paired.result()
    world.loop("@every 1d", start_now=True, urgent=True)
    world.report(world.start(), alert="down", summary="It is down.")
    await paired.ask()
    assert paired.bot.titles() == ["j1 (Check staging.): down", "Keep it?"]
    assert await paired.couriers["bot"].deliver() == 60
    world.now = START + 22 * HOUR
    assert [message.title for message in await paired.deliver()] == ["work: done"]


async def test_a_card_reaches_each_person_once_however_many_ways_lead_there(paired):
    await paired.pair("bob")
    paired.bot.sent.clear()
    paired.configure(notify=("bot:alice", "gone", "bot"))
    paired.result()
    await paired.deliver()
    await paired.deliver()
    assert sorted(person for person, _ in paired.bot.sent) == ["alice", "bob"]


async def test_cards_wait_until_somebody_is_paired(talk):
    talk.result()
    with pytest.raises(BadInput, match="autoloop pair"):
        await talk.deliver()
    assert "work: done" in await talk.pair()


async def test_a_loop_whose_person_is_no_longer_paired_reports_to_notify(paired):
    paired.configure(notify=("robot",))
    await paired.say("/loop every hour check staging")
    await paired.say("now")
    pairing.unpair(paired.log, "bot:alice")
    paired.world.report(paired.world.start(), summary="All is well.")
    assert await paired.deliver() == []
    assert [message.text for message in await paired.deliver("robot")] == ["All is well."]


async def test_an_answered_card_is_updated_wherever_it_arrived(paired):
    await paired.pair("bob")
    question = await paired.ask()
    paired.world.answer(paired.world.questions()[0], 2)
    await paired.deliver()
    assert len({sent for sent, _ in paired.bot.updated}) == 2
    closed = paired.bot.updated[0][1]
    assert (closed.options, closed.ticket, closed.footer) == ((), None, f"Answered: drop ({question.card})")


async def test_a_card_answered_on_its_way_is_updated_and_a_refused_update_is_dropped(paired):
    paired.world.emit()
    card = paired.world.ask(paired.world.start())
    paired.bot.fails = lambda message: message.ticket and paired.world.answer(card, 1) and None
    await paired.deliver()
    assert len(paired.bot.updated) == 1
    paired.bot.fails = lambda message: not message.ticket and BadInput("too old")
    paired.world.drain()
    paired.world.dismiss(paired.world.notices()[0])
    await paired.ask("other")
    paired.world.answer(paired.world.questions()[0], 1)
    await paired.deliver()
    assert paired.couriers["bot"].chats() == []


async def test_whoever_was_told_of_a_broken_notifier_is_told_once_that_it_works(talk):
    talk.configure(notify=("robot",))
    for _ in range(3):
        health.set_health(talk.log, "notify_x:first", "502")
        await talk.deliver("robot")
    for _ in range(3):
        health.set_health(talk.log, "notify_x:first", None)
        await talk.deliver("robot")
    assert talk.robot.titles() == ["notify_x:first is not working", "notify_x:first works again"]
    health.set_health(talk.log, "notify_x:removed", "502")
    await talk.deliver("robot")
    health.set_health(talk.log, "notify_x:removed", None, gone=True)
    assert await talk.deliver("robot") == []


async def test_control_characters_never_leave_the_core(talk):
    talk.configure(notify=("robot",), rules=[rule("other", on={"type": ["none"]})])
    talk.world.emit()
    talk.world.ask(talk.world.start(), {"title": "a\x1b[2J", "text": "b\u202e", "options": ["c\x07\nd"]})
    (message,) = await talk.deliver("robot")
    assert plain(message).isascii() and "\x1b" not in plain(message) and "\x07" not in plain(message)
    assert message.footer == "To answer in a terminal: autoloop answer c1"


@pytest.mark.parametrize("limit", [300, 2048, 4096])
@pytest.mark.parametrize("option", ["保留", "长" * 500])
def test_a_long_question_keeps_its_options_and_the_way_to_answer(limit, option):
    options = tuple(f"{option}{number}" for number in range(6))
    message = Message("始" + "文" * 3000 + "？", "题" * 200, options, "c12 1")
    text = plain(fitted(message, lambda one: len(plain(one).encode()) <= limit))
    assert limit - 60 < len(text.encode()) <= limit
    assert "始" in text and "？" in text and text.endswith("c12 1")
    assert all(f"\n{number + 1}. {option[0]}" in text for number in range(6))


@pytest.mark.parametrize("place", [0, 5, 11])
async def test_a_refused_notice_keeps_none_of_its_fold_from_arriving(paired, autojump_clock, place):
    paired.bot.fails = lambda message: "forbidden" in message.text and BadInput("refused")
    for number in range(12):
        paired.result("forbidden" if number == place else "fine")
    for _ in range(8):
        await trio.sleep(60)
        with pytest.raises(BadInput):
            await paired.deliver()
    assert paired.world.status()["undelivered"] == {"bot": 1}


async def test_a_channel_broken_for_two_hours_under_a_fast_loop_makes_no_flood(
    talk, autojump_clock, monkeypatch
):
    world, first = talk.world, Kept(False)
    talk.configure(notify=("first", "robot"), notifiers=("first", "robot"))
    monkeypatch.setattr(talk.services.plugins, "notifier", lambda instance: first)
    first.fails = lambda _: Unavailable("502")
    world.loop("@every 1m")
    async with trio.open_nursery() as nursery:
        nursery.start_soon(send_cards, talk.services, Instance("first", "kept", {}))
        for minute in range(130):
            if minute == 120:
                first.fails = lambda _: None
            world.live(60)
            talk.services.writer.bell.ring()
            await trio.sleep(60)
            await talk.deliver("robot")
        nursery.cancel_scope.cancel()
    about_it = [title for title in talk.robot.titles() if "first" in title]
    assert about_it == ["notify_kept:first is not working", "notify_kept:first works again"]
    assert first.titles()[0] == "122 notices" and len(first.sent) <= 11
    assert len(world.outcomes()) == 130 and world.status()["undelivered"] == {}
