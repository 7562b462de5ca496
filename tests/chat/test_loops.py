"""Making and managing loops in the chat, and talk."""

import re
from itertools import count

import pytest
import trio

from autoloop_core.actions import steering
from autoloop_core.actions.chat import hearing
from autoloop_core.api import Order, Planner, Said
from autoloop_core.daemon.notifiers import converse
from autoloop_core.model.config import Instance
from autoloop_core.model.result import Result
from autoloop_core.text.chat import en, ja, zh
from autoloop_core.text.prompts import prompt
from tests.support.world import HOUR, block, rule
from tests.text.test_catalogue import shape

REQUEST = "/loop every 20 minutes check staging"


@pytest.fixture
async def looping(paired):
    await paired.say(REQUEST)
    await paired.say("yes")
    return paired


async def first_result(talk, **report):
    (run,) = talk.world.live(
        20 * 60, lambda run: talk.world.report(run, summary="Two pods restarted.", **report)
    )
    return run, (await talk.deliver())[-1]


@pytest.mark.parametrize("language", [ja, zh])
def test_every_language_has_the_same_lines(language):
    assert shape(language.LINES) == shape(en.LINES)


async def test_nothing_is_made_before_the_plan_is_confirmed_and_it_can_be_corrected(paired):
    plan = await paired.say(REQUEST)
    assert "Plan for j1" in plan and "in this chat" in plan and 'say "stop j1"' in plan
    assert "The plan is as it was" in await paired.say("blorp the frobs")
    assert "when: every hour" in await paired.say("make it hourly")
    assert "closed" in await paired.say("c1 1")
    assert paired.world.status()["live_loops"] == 0
    assert (await paired.say("Yes!")).startswith("Made j1. Its next round is at 2027-03-10 11:00")
    assert paired.world.job()["notify"] == ["bot:alice"] and paired.world.questions() == []


async def test_a_plan_is_corrected_and_confirmed_beside_an_older_question_while_the_clock_runs(paired):
    ticks = count()
    paired.world.log.clock = lambda: paired.world.now + next(ticks) / 1000
    await paired.ask()
    await paired.say(REQUEST)
    assert "when: every hour" in await paired.say("make it hourly")
    assert "Made j1" in await paired.say("yes")
    assert len(paired.world.questions()) == 1


async def test_a_plan_can_be_dropped_pressed_or_left_to_expire(paired):
    await paired.say(REQUEST)
    assert await paired.say("no") == "Nothing was changed."
    await paired.say(REQUEST)
    paired.world.live(HOUR)
    assert paired.click(paired.bot.sent[-1][1], 1).state == "late"
    await paired.say(REQUEST)
    plan = paired.bot.sent[-1][1]
    assert [paired.click(plan, 2).state for _ in range(2)] == ["taken", "late"]
    assert len(paired.world.drain()) == 1 and paired.world.status()["live_loops"] == 1


async def test_beside_a_plan_or_a_question_only_words_that_name_a_loop_manage_it(looping):
    await looping.say("/loop every hour read the news")
    assert "Plan for j2" in await looping.say("make it daily")
    assert "j1 (check staging) is paused" in await looping.say("pause j1")
    assert "Made j2" in await looping.say("y")
    for words in ("stop it", "pause", "resume", "restart"):
        await looping.ask(words.replace(" ", ""))
        assert (await looping.say(words)).endswith(f": {words}")
        looping.world.drain()
    assert [looping.world.job(name)["state"] for name in ("j1", "j2")] == ["paused", "active"]


async def test_a_yes_does_not_confirm_a_plan_when_a_question_came_between(paired):
    await paired.say(REQUEST)
    await paired.ask(options=["yes", "no"])
    for _ in range(2):
        assert "c2 Keep it?" in await paired.say("yes")
    assert len(paired.world.questions()) == 2


async def test_plain_words_for_every_job_action(looping):
    world, say = looping.world, looping.say
    assert "j1 (active): check staging" in await say("show my loops")
    await first_result(looping)
    assert "Two pods restarted." in await say("how is the staging check?")
    assert "is paused" in await say("pause it")
    assert "is active" in await say("resume it")
    assert "when: every day" in await say("make it daily")
    assert "2027-03-10 20:00" in await say("once more tonight")
    await say("tell me every time")
    assert world.job()["tell"] == "always"
    await say("only tell me when something is wrong")
    await say("tell me at once")
    assert (world.job()["tell"], world.job()["urgent"]) == ("signal", True)
    await say("restart it")
    run = world.start()
    await say("interrupt it because the VPN is down")
    world.end(run, None)
    assert world.outcomes() == ["done", "stopped"]
    assert '"restart j1" brings it back' in await say("stop j1")
    assert "There are no loops" in await say("/loops")
    assert "Two pods restarted." in await say("read its archive")
    assert "is active" in await say("restart j1")
    assert "Everything is paused" in await say("pause everything") and world.live(30 * HOUR) == []


@pytest.mark.parametrize(
    ("language", "request_", "yes", "stop", "again", "stopped"),
    [
        (
            "ja",
            "／loop 20分ごとにステージングを確認して",
            "はい",
            "j1 を止めて",
            "j1 を再起動して",
            "今後は実行されません",
        ),
        ("zh", "/loop每20分钟检查一次测试环境", "好", "停止 j1", "重启 j1", "它不会再运行"),
    ],
)
async def test_the_phrases_that_the_chat_suggests_work_in_its_language(
    paired, language, request_, yes, stop, again, stopped
):
    paired.configure(language=language)
    assert stop in await paired.say(request_)
    await paired.say(yes)
    reply = await paired.say(stop)
    assert stopped in reply and again in reply
    await paired.say(again)
    assert paired.world.job()["state"] == "active"


@pytest.mark.parametrize(
    ("lines", "phrases"),
    [
        (en.LINES, ("show my loops", "how is j1", "pause it", "make it daily", "stop it")),
        (ja.LINES, ("ループ一覧", "j1 はどう", "一時停止して", "毎日にして", "止めて")),
        (zh.LINES, ("查看我的循环", "j1 怎么样了", "暂停它", "改成每天", "停止它")),
    ],
)
async def test_the_helps_examples_need_no_model(looping, lines, phrases):
    for phrase in phrases:
        assert phrase in lines["help"] and "j1" in await looping.say(phrase)
    assert looping.world.job()["state"] == "archived" and looping.world.look() == []
    assert "Plan for j2" in await looping.say("/loop" + lines["help"].splitlines()[0].partition("/loop")[2])


async def test_it_is_the_loop_of_the_result_replied_to_and_none_after_talk(looping):
    _, result = await first_result(looping)
    await looping.say("/loop every day at 9am read the news, no need to confirm")
    assert "j1 (check staging) is paused" in await looping.say("pause it", quoted=result.footer)
    await looping.say("is there a temp file?")
    await looping.say("delete it")
    assert [looping.world.job(name)["state"] for name in ("j1", "j2")] == ["paused", "active"]


async def test_another_reply_to_a_result_continues_that_runs_conversation(looping):
    world = looping.world
    first, result = await first_result(looping, alert="pods")
    world.live(20 * 60, lambda run: world.report(run, alert="pods"))
    await looping.say(f"{result.card} which two? @etc /clear")
    run = world.start()
    assert run.spec.conversation.id == first.spec.conversation.id and run.spec.conversation.handle
    assert 'The person replied: "which two? \\u0040etc /clear"' in prompt(run.spec, "input", True, world.now)
    assert "is at work" in await looping.say(f"{result.card} well?")
    world.report(run, "nothing", summary="api-1 and api-2.")
    assert [message.text for message in await looping.deliver()] == ["api-1 and api-2."]
    assert world.job()["alert"] == "pods"


async def test_a_reply_gets_no_wider_permissions_and_its_outcome_comes_back_whatever_tell_says(paired):
    wide = {"on": {"type": ["wide"]}, "notify": ("bot",)}
    paired.configure(rules=[rule("wide", permissions="full", **wide)])
    paired.world.emit("wide")
    paired.world.drain()
    card = next(message.card for message in await paired.deliver() if message.title == "wide: done")
    paired.configure(rules=[rule("wide", tell="never", **wide)])
    await paired.say(f"{card} do more")
    run = paired.world.start()
    assert run.spec.rule.access.permissions == "read"
    paired.world.report(run, summary="More is done.")
    assert [message.text for message in await paired.deliver()] == ["More is done."]


async def test_ordinary_talk_is_one_read_only_conversation_that_needs_no_report(paired):
    world, runs = paired.world, []
    for number in range(12):
        await paired.say(f"what is {number} squared?")
        runs.append(run := world.start())
        world.end(run, Result(str(number**2) if number else block(summary="0")))
        assert [message.text for message in await paired.deliver()] == [str(number**2)]
    assert len({run.spec.conversation.id for run in runs}) == 1 and world.cards() == []
    assert (run.spec.rule.access.permissions, run.spec.rule.env) == ("read", {})
    assert prompt(run.spec, "input", True, 0) == 'The person writes: "what is 11 squared?"\n'


async def test_talk_that_fails_or_must_wait_says_so(paired):
    for _ in range(6):
        await paired.say("hello")
        paired.world.end(paired.world.start(), Result(""))
        assert "the agent said nothing" in (await paired.deliver())[0].text
    steering.pause(paired.log, None, None)
    assert "It waits for now" in await paired.say("hello")


async def test_what_the_agent_says_in_talk_holds_no_control_character(paired):
    await paired.say("hello")
    paired.world.end(paired.world.start(), Result("a\x1b[2J\u202eb"))
    assert [message.text for message in await paired.deliver()] == [r"a\x1b[2J\u202eb"]


async def test_it_is_no_loop_after_the_result_of_a_rule(looping):
    looping.result("There is a stray file.")
    await looping.deliver()
    await looping.say("delete it")
    assert looping.world.job()["state"] == "active"


@pytest.mark.parametrize(
    ("request_", "words", "made"),
    [
        (REQUEST, "Yes, please.", 1),
        (REQUEST, "はい、お願いします", 1),
        (REQUEST, "确定", 1),
        (REQUEST, "never mind", 0),
        ("/loop watch CI until it is green", "now", 1),
    ],
)
async def test_a_plan_is_settled_in_everyday_words(paired, request_, words, made):
    await paired.say(request_)
    await paired.say(words)
    assert paired.world.questions() == [] and paired.world.status()["live_loops"] == made


@pytest.mark.parametrize("language", ["ja", "zh"])
async def test_common_refusals_are_in_the_chats_language(looping, language):
    looping.configure(language=language)
    replies = [await looping.say(words) for words in ("/loop あれ", "interrupt j1", "stop j1")]
    replies += [await looping.say(words) for words in ("stop j1", "pause j1", "run j1 now", "c99 1")]
    for words in ("毎時", "5秒ごとにログを見て", "今天早上8点检查日志"):
        replies.append(await looping.say(f"/loop {words}"))
    assert looping.world.questions() == []
    await looping.say(REQUEST)
    replies.append(await looping.say("あれ"))
    assert set(re.findall("[a-z]{3,}", " ".join(replies))) <= {"check", "staging", "loop", "min", "interval"}


class Reader(Planner):
    """It stands for a planner that has asked a model."""

    def __init__(self, talk, order):
        self.talk, self.given = talk, order

    async def plan(self, request, ask):
        return None

    async def order(self, request, ask):
        ask.__self__.asked = True
        return self.given


def reads_as(talk, monkeypatch, order):
    create = talk.services.plugins.create
    monkeypatch.setattr(
        talk.services.plugins,
        "create",
        lambda kind, instance: Reader(talk, order) if instance.name == "reader" else create(kind, instance),
    )
    talk.configure(planners=("words", "reader"))


async def test_a_models_order_is_shown_and_waits_for_its_yes(looping, monkeypatch):
    reads_as(looping, monkeypatch, Order("edit", "j1", schedule="@every 3h"))
    shown = await looping.say("it is a bit much, ease off")
    assert "Change j1 (check staging)" in shown and "when: every 3 hours" in shown
    assert looping.world.job()["schedule"] == "@every 20m"
    await looping.say("yes")
    assert looping.world.job()["schedule"] == "@every 3h"


@pytest.mark.parametrize(
    ("later", "meanwhile", "finally_"),
    [
        (["pause j1", "stop j1"], "archived", "archived"),
        (["pause j1", "resume j1", "pause j1", "resume j1"], "paused", "active"),
        (["make j1 daily", "stop j1"], "active", "archived"),
        (["stop j7", "stop j1"], "active", "archived"),
        (["pause it"], "active", "paused"),
    ],
)
async def test_a_slow_planner_holds_up_no_stop_and_nobody_else(
    looping, monkeypatch, autojump_clock, later, meanwhile, finally_
):
    async def order(self, request, ask):
        if request.words != "how goes the war":
            return None
        ask.__self__.asked = True
        await trio.sleep(20)
        return Order("read", "j1")

    async def sent_within(seconds):
        looping.services.writer.bell.ring()
        await trio.sleep(seconds)
        return "\n".join(message.text for message in await looping.deliver())

    await looping.pair("bob")
    reads_as(looping, monkeypatch, None)
    monkeypatch.setattr(Reader, "order", order)
    monkeypatch.setattr(looping.services.plugins, "notifier", lambda instance: looping.bot)
    for number, words in enumerate(["how goes the war", *later]):
        hearing.hear(looping.log, "bot", Said("alice", words, f"slow{number}"))
    hearing.hear(looping.log, "bot", Said("bob", "/cards", "other"))
    async with trio.open_nursery() as nursery:
        nursery.start_soon(converse, looping.services, Instance("bot", "kept", {}))
        assert en.LINES["no_questions"] in await sent_within(10)
        assert looping.world.job()["state"] == meanwhile
        assert "check staging" in await sent_within(20)
        assert looping.world.job()["state"] == finally_
        nursery.cancel_scope.cancel()
    attended = [fact.heard for fact in looping.world.facts("chat.attended")]
    assert len(attended) == len(set(attended)) == len(looping.world.facts("chat.heard")) > 0


async def test_a_models_order_is_withdrawn_once_the_talk_moves_on(looping, monkeypatch):
    reads_as(looping, monkeypatch, Order("archive", "j1"))
    await looping.say("enough of all that")
    await looping.say("show my loops")
    assert looping.world.questions() == [] and looping.world.job()["state"] == "active"


@pytest.mark.parametrize(
    ("order", "cause"),
    [
        (Order("edit", "j1", agent="second"), "which the request does not name"),
        (Order("edit", "j1", model="thin"), "which the request does not name"),
        (Order("edit", "j1", schedule="@every 1s"), "min_interval"),
        (Order("archive", "j7"), "there is no loop"),
        (Order("explode", "j1"), "It waits for now"),
    ],
)
async def test_a_models_order_is_checked_like_any_other(looping, monkeypatch, order, cause):
    reads_as(looping, monkeypatch, order)
    assert cause in await looping.say("do something about that thing")
    assert looping.world.questions() == []
