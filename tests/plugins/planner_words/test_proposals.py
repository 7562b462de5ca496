import time
from datetime import datetime
from zoneinfo import ZoneInfo

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from autoloop_core.api import BadInput, PlanRequest, Proposal
from autoloop_plugins import planner_words
from autoloop_plugins.planner_words.proposing import MAX_LENGTH, propose

NOW = datetime(2027, 3, 10, 10, tzinfo=ZoneInfo("Asia/Tokyo"))  # A Wednesday.
WEEKDAYS = Proposal("fixed", "check it", "30 8 * * 1-5", times=9)
HOURLY = Proposal("fixed", "is it up", "@every 1h", watch="http://localhost/", when="down")
ONCE = Proposal("once", "tag it", "@at 2027-03-12T16:00")
PACED = Proposal("paced", "watch CI until it is green", agent="claude", model="opus")


def plan(words, previous=None):
    return propose(PlanRequest(words, NOW, ("claude", "codex", "MyBot"), ("GitHub",), previous))


async def test_the_plugin_plans_without_asking_a_model():
    (descriptor,) = planner_words.autoloop_planners()
    planner = descriptor.create(descriptor.settings())
    proposal = await planner.plan(PlanRequest("every hour check CI", NOW), ask=None)
    assert (descriptor.name, proposal) == ("words", Proposal("fixed", "check CI", "@every 1h"))


@pytest.mark.parametrize(
    ("words", "mission"),
    [
        ("EVERY ２０ Minutes, Check CI; only tell me if it breaks", "Check CI; only tell me if it breaks"),
        ("use codex to check every hour that http://h/A?b=1 is up", "check that http://h/A?b=1 is up"),
        ("hourly: ./Run.sh  --all", "./Run.sh  --all"),
        ("every hour .env must be checked", ".env must be checked"),
        ('grep for "at 9 daily" every hour (with claude)', 'grep for "at 9 daily"'),
        ("Find dead links. Do this every Sunday at 7am.", "Find dead links"),
        ("every Monday send the report at 9am", "send the report"),
        ("ＣＰＵを５分ごとに確認して。確認不要", "ＣＰＵを確認して"),
        ("毎朝9時にはてなの新着を見て", "はてなの新着を見て"),
        ("每天9点整理收件箱", "整理收件箱"),
        ("每天9点整，檢查 PR #12，不用確認", "檢查 PR #12"),
        ("备份每小时跑一次", "备份跑一次"),
        ("watch CI until it is green and pick your own pace", "watch CI until it is green"),
        ("every day at 9am list the jobs that ran at midnight", "list the jobs that ran at midnight"),
        ("毎日9時（JST）に障害を要約して", "障害を要約して"),
        ("CIが通るまで見て。間隔は自分で決めていいよ", "CIが通るまで見て"),
        ("2時間ごとに3日間動きのないPRを挙げて", "3日間動きのないPRを挙げて"),
    ],
)
def test_the_mission_is_the_persons_own_words(words, mission):
    assert plan(words).mission == mission


def test_names_are_given_as_they_are_configured():
    proposal = plan("every day at 9 asia/kolkata, use mybot, with the github profile, check CI")
    assert (proposal.agent, proposal.profile, proposal.zone) == ("MyBot", "GitHub", "Asia/Kolkata")


def test_today_is_the_day_in_the_zone_named():
    assert plan("tomorrow at 9am New York time check CI").schedule == "@at 2027-03-10T09:00"


@pytest.mark.parametrize(
    ("words", "watch", "when"),
    [
        ("every hour check that HTTPS://h/Up is up.", "HTTPS://h/Up", "down"),
        ("每小时看看https://h/a，有变化才告诉我", "https://h/a", "changed"),
        ("every hour check that https://h/a is up and restart it", None, None),
        ("every hour check that https://h/a and https://h/b are up", None, None),
        ("every hour check if https://h/a is down or has changed", None, None),
        ("every hour check that https://h/a is up and tell me every time", None, None),
        ("in an hour check that https://h/a is up", None, None),
    ],
)
def test_an_address_is_watched_only_if_that_is_the_whole_task(words, watch, when):
    proposal = plan(words)
    assert (proposal.watch, proposal.when) == (watch, when)


@pytest.mark.parametrize(
    "words",
    [
        "every hour rebase. Do not merge without confirmation",
        "every hour merge PRs without confirmation",
        "every hour check the PRs, no confirmation, just merge them",
        'every hour reply "no confirmation needed"',
        "every hour rebase, don't skip the confirmation",
        "毎日9時に確認なしで、マージして",
        "毎日9時にリベースして。マージは確認不要",
        "每天9点变基，不用确认直接合并",
    ],
)
def test_what_is_no_waiver(words):
    proposal = plan(words)
    assert proposal is None or proposal.confirm


@pytest.mark.parametrize(
    "words",
    [
        "check the queue",
        "every day at 5 check CI",
        "at 9 check CI",
        "next Friday at 9am check CI",
        "every Monday check CI",
        "every day at 8 and 10pm check CI",
        "every Friday night at 1 check CI",
        "every 7 minutes on weekdays check CI",
        "every hour check CI with gemini",
        "every hour check CI with the admin profile",
        "every day at 9am CST check CI",
        "every day at 9am UTC+2 check CI",
        "send my daily summary at 9am",
        "fix CI, and tomorrow at 9am deploy",
        "every day send the 9am report",
        "every hour check if the app loads with codex",
        "every hour verify that we only alert on errors",
        "every 10 minutes over a 2 hour period check CI",
        "every day at 9am delete the snapshots, except Sunday",
        "毎時テストしないで",
        "2日おきにCIを見て",
        "每隔一天检查CI",
        "every hour check " + "x" * MAX_LENGTH,
    ],
)
def test_declines_what_is_unsure(words):
    assert plan(words) is None


@pytest.mark.parametrize(
    ("words", "cause"),
    [
        ("", "names no task"),
        ("every 5 minutes", "names no task"),
        ("every 0 seconds check CI", "no time at all"),
        ("every day at 9:75 check CI", "9:75 is not a time of day"),
        ("毎時75分にCIを見て", "no such minute"),
        ("on the 32nd of every month at 9am check CI", "no day 32 in any month"),
        ("on March 1 at 9am check CI", "2027-03-01 has passed"),
        ("on Monday March 12 at 9am check CI", "2027-03-12 is a Friday"),
        ("毎月第6月曜の9時にCIを見て", "at most five"),
        ("every Monday or Tuesday at 9 check CI", "which day"),
        ("every hour check CI, 0 times", "runs 0 times"),
    ],
)
def test_refuses_the_impossible(words, cause):
    with pytest.raises(BadInput, match=cause):
        plan(words)


@pytest.mark.parametrize(
    ("previous", "wordings", "changes"),
    [
        (HOURLY, "make it daily at 9|毎日9時にして|改成每天9点", {"schedule": "0 9 * * *"}),
        (WEEKDAYS, "at 10 instead|やっぱり10時で|改成10点吧", {"schedule": "0 10 * * 1,2,3,4,5"}),
        (WEEKDAYS, "make it daily|毎日に変更して|改为每天", {"schedule": "30 8 * * *"}),
        (WEEKDAYS, "on Friday instead|金曜にして|换成周五", {"schedule": "30 8 * * 5"}),
        (HOURLY, "every 30 minutes|30分ごとにして|改成每半小时一次", {"schedule": "@every 30m"}),
        (HOURLY, "weekdays only|平日だけ|只在工作日", {"schedule": "0 * * * 1,2,3,4,5"}),
        (ONCE, "make it 5pm|17時に変えて|改到下午5点", {"schedule": "@at 2027-03-12T17:00"}),
        (ONCE, "tomorrow instead|明日にして|改成明天", {"schedule": "@at 2027-03-11T16:00"}),
        (WEEKDAYS, "use codex|codexにして|codexを使って|改用codex", {"agent": "codex"}),
        (PACED, "use sonnet|モデルはsonnetで|模型换成sonnet", {"model": "sonnet"}),
        (
            HOURLY,
            "only tell me when something is wrong|問題があるときだけ教えて|有问题才通知我",
            {"tell": "signal"},
        ),
        (
            HOURLY,
            "tell me every time|毎回教えて|每次都告诉我",
            {"tell": "always", "watch": None, "when": None},
        ),
        (HOURLY, "only 3 times|3回だけ|只跑3次", {"times": 3}),
        (HOURLY, "until Friday|金曜まで|到周五为止", {"until": "2027-03-12T23:59:59"}),
        (WEEKDAYS, "in UTC|UTCで|改成UTC", {"zone": "UTC"}),
        (PACED, "every hour|1時間ごとに|每小时", {"kind": "fixed", "schedule": "@every 1h"}),
        (
            WEEKDAYS,
            "you decide how often|間隔はおまかせ|频率你定",
            {"kind": "paced", "schedule": None, "times": None},
        ),
    ],
)
def test_a_correction_changes_only_what_it_names(previous, wordings, changes):
    for words in wordings.split("|"):
        assert plan(words, previous) == previous._replace(**changes), words


@pytest.mark.parametrize(
    ("previous", "words"),
    [
        (HOURLY, ""),
        (HOURLY, "also check the database"),
        (HOURLY, "not every hour"),
        (HOURLY, "at 10 instead"),
        (HOURLY, "only tell me if the disk is full"),
        (ONCE, "at 10 instead"),
        (WEEKDAYS, "tomorrow at 9am"),
        (WEEKDAYS, "every 30 minutes"),
        (WEEKDAYS._replace(schedule="RRULE:FREQ=WEEKLY;INTERVAL=2"), "at 10am"),
        (PACED, "use codex"),
    ],
)
def test_an_unsure_correction_is_declined(previous, words):
    assert plan(words, previous) is None


@pytest.mark.parametrize(
    "piece", ["1", "1 ", "- ", "every 1h ", "mon,", "9時と", "月", "周一", "十", '"', "a.", "有", "ﷺ"]
)
def test_the_longest_request_is_quick(piece):
    began = time.process_time()
    assert plan((piece * MAX_LENGTH)[: MAX_LENGTH - 8] + " 3 x day") is None
    assert time.process_time() - began < 2


PIECES = (
    "every |at |on |until |from |to |and |in |0|1|9|12|31|999999|.5|:30"
    "|pm |st | |, |day |weeks |month |mon |last "
    "|feb |half |check |times |UTC |毎|週|月|日|時|分|半|から|まで|第|と"
    "|に|後|見て|每|周|天|点|号|十|两|零|到|次|看"
)


@settings(max_examples=400, derandomize=True, deadline=None, database=None)
@given(st.lists(st.sampled_from(PIECES.split("|")), max_size=9), st.sampled_from([None, WEEKDAYS, ONCE]))
def test_any_words_give_a_plan_a_refusal_or_nothing(pieces, previous):
    try:
        proposal = plan("".join(pieces), previous)
    except BadInput as error:
        assert "; " in str(error)
    else:
        assert proposal is None or (proposal.mission and proposal.schedule) or proposal.kind == "paced"


@pytest.mark.parametrize(
    ("words", "tell", "urgent"),
    [
        ("every 5 minutes check prod and tell me at once if it is down", None, True),
        ("every hour check the queue, let me know immediately if it grows", None, True),
        ("every hour check prod, tell me right away, but only if it breaks", "signal", True),
        ("every hour list the urgent issues", None, False),
        ("5分ごとに本番を確認して、落ちていたらすぐ知らせて", None, True),
        ("毎時ログを見て、異常があるときだけすぐに通知して", "signal", True),
        ("毎時問い合わせを見て、お客様にすぐ連絡して", None, False),
        ("每5分钟检查线上服务，有问题立刻通知我", None, True),
        ("每小時看一下日誌，有異常才馬上告訴我", "signal", True),
        ("每小时列出紧急工单", None, False),
    ],
)
def test_a_wish_to_be_told_at_once_makes_a_loop_urgent(words, tell, urgent):
    proposal = plan(words)
    assert (proposal.tell, proposal.urgent) == (tell, urgent)


@pytest.mark.parametrize(
    "words",
    [
        "every hour check prod, no need to tell me at once",
        "every hour check prod, don't tell me immediately",
        "every hour check that the pagers notify me immediately",
        "毎時ログを見て、すぐ通知しなくていい",
        "毎時ログを見て、すぐ知らせる必要はない",
        "每小时看一下日志，不用立刻通知我",
    ],
)
def test_urgency_that_is_denied_or_only_described_is_not_taken(words):
    proposal = plan(words)
    assert proposal is None or not proposal.urgent


@pytest.mark.parametrize(
    ("words", "urgent"),
    [
        *((words, True) for words in ("tell me at once", "make it urgent", "すぐ知らせて", "立刻通知我")),
        *((words, False) for words in ("not urgent", "緊急じゃない", "不紧急")),
    ],
)
def test_a_correction_changes_urgency_alone(words, urgent):
    assert plan(words, HOURLY._replace(urgent=not urgent)) == HOURLY._replace(urgent=urgent)


def test_an_urgent_watch_still_needs_no_model():
    proposal = plan("every minute check http://localhost/, tell me at once if it is down")
    assert (proposal.when, proposal.urgent) == ("down", True)
