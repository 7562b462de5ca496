"""Model-labelled orders. Run this file with table names to measure how many are read.

A row is words, ` => `, and a label: the verb and loop, then any other fields as `; name=value`.
`ask` must raise a question, and `none` is no order. A `?` before a label lets the planner decline.
"""

import sys
from collections import Counter
from datetime import datetime
from pathlib import Path
from zoneinfo import ZoneInfo

import pytest

from autoloop_core.api import BadInput, KnownLoop, Order, OrderRequest, Proposal
from autoloop_core.decide.schedule import moment_after
from autoloop_plugins import planner_words
from autoloop_plugins.planner_words.ordering import read_order

NOW = datetime(2027, 3, 10, 10, tzinfo=ZoneInfo("Asia/Tokyo"))  # A Wednesday.
TABLES = Path(__file__).parent / "orders"


def known(name, mission, schedule="@every 1h", state="active", kind="fixed", **fields):
    return KnownLoop(name, state, Proposal(kind, mission, schedule, **fields))


LOOPS = (
    known("j1", "check the staging server, and delete the old branches", "@every 20m"),
    known("j2", "tell me the weather in Tokyo", "0 7 * * 1-5"),
    known("j3", "write a news digest of the last week", "0 9 * * 1"),
    known("j4", "verify the database backups", "0 3 * * *", "paused"),
    known("j5", "copy the photo backup to the NAS", "0 22 * * *"),
    known("j6", "check the staging certificates", state="archived"),
    known("j7", "前の日に届いた請求書をまとめて", "0 18 * * *"),
    known("j8", "查看美元汇率", "30 9 * * *"),
)


def order(words, loops=LOOPS, current="j2", now=NOW):
    return read_order(OrderRequest(words, now, loops, current, ("claude", "codex"), ("github",)))


def labelled(label):
    head, *pairs = label.split("; ")
    fields = dict(pair.split("=") for pair in pairs)
    return Order(
        *head.split(),
        **fields | {name: fields[name] == "1" for name in fields.keys() & {"archived", "urgent"}},
    )


def outcome(words, label):
    try:
        found = order(words)
    except BadInput:
        return "read" if label == "ask" else "needlessly asked"
    if found is None:
        return "rightly unread" if label == "none" else "declined"
    if found.schedule:
        found = found._replace(schedule=found.schedule.replace("1,2,3,4,5", "1-5"))
    return "read" if label not in ("ask", "none") and found == labelled(label) else "misread"


def rows(*tables):
    return [line.split(" => ") for table in tables for line in table.read_text("utf-8").splitlines()]


@pytest.mark.parametrize(("words", "label"), rows(*sorted(TABLES.iterdir())))
def test_order(words, label):
    allowed = {"read", "rightly unread"} | ({"declined"} if label.startswith("?") else set())
    assert outcome(words, label.removeprefix("?")) in allowed


def test_no_request_for_a_new_loop_is_taken_for_an_order():
    requests = rows(*sorted((TABLES.parent / "requests").iterdir()))
    assert [words for words, _ in requests if order(words)] == []


async def test_the_plugin_reads_an_order_without_asking_a_model():
    (descriptor,) = planner_words.autoloop_planners()
    request = OrderRequest("stop j1", NOW, LOOPS)
    assert await descriptor.create(descriptor.settings()).order(request, ask=None) == Order("archive", "j1")


@pytest.mark.parametrize(
    ("words", "question"),
    [
        ("stop it", "Which loop do you mean.*j1.*j2"),
        ("make it daily", "Which loop"),
        ("stop the backup loop", r"mean\? j4 \(verify the database backups\), j5 \(copy[^,]*$"),
        ("それを止めて", "どのループ"),
        ("一時停止", "どのループ"),
        ("暫停它", "哪个循环"),
        ("j99を止めて", "j99 というループはありません"),
        ("j1今天早上8点再跑一次", "已经过去"),
    ],
)
def test_a_question_back_is_in_the_language_of_the_words(words, question):
    with pytest.raises(BadInput, match=question):
        order(words, current=None)


@pytest.mark.parametrize(
    "words", ["how is it going?", "what did it find", "make it shorter", "调子", "どう？"]
)
def test_talk_is_not_met_with_a_question_about_loops(words):
    assert order(words, current=None) is None


@pytest.mark.parametrize(
    "words",
    [
        "can you stop?",
        "please stop",
        "tell me regardless",
        "report immediately",
        "すぐ報告して",
        "すぐ教えて",
    ],
)
def test_words_about_the_talk_leave_the_current_loop_alone(words):
    assert order(words) is None


def test_the_only_live_loop_is_the_loop_but_not_it():
    loops = (LOOPS[0], LOOPS[5])
    assert order("pause the loop", loops, None) == Order("pause", "j1")
    with pytest.raises(BadInput):
        order("pause it", loops, None)
    with pytest.raises(BadInput, match="no loops"):
        order("pause it", (), None)


def test_a_rule_of_the_file_goes_by_its_name():
    assert order("pause Nightly-Mail", (known("nightly-mail", "sort it"),)) == Order("pause", "nightly-mail")


def test_a_job_that_a_loop_only_watches_is_not_that_loop():
    loops = (known("j1", "check that the import job ran"),)
    assert order("restart the import job", loops) is None
    assert order("restart the import loop", loops) == Order("restart", "j1")


def test_one_more_run_is_at_the_persons_time_and_a_cadence_at_the_loops():
    loops = (known("j2", "post it", "0 9 * * *", zone="America/New_York"),)
    booked = moment_after(order("again at 5pm", loops).when, NOW.timestamp(), "America/New_York")
    assert booked == NOW.replace(hour=17).timestamp()
    assert order("move it to 8am", loops) == Order("edit", "j2", schedule="0 8 * * *")


@pytest.mark.parametrize(
    ("loop", "words", "schedule"),
    [
        (known("j2", "a", "0 7 * * 1-5"), "make it every 2 hours", "0 */2 * * 1,2,3,4,5"),
        (known("j2", "a", "0 9 * * 1"), "make it every 2 hours", None),
        (known("j2", "a", "0 9 * * 1"), "move it to Friday", "0 9 * * 5"),
        (known("j2", "a", "0 9 * * 1"), "make it weekly at 8am", "0 8 * * 1"),
        (known("j2", "a", "@every 1h"), "make it every Monday", None),
        (known("j2", "a", "0 21 * * 1"), "make it daily at 9", None),
        (
            known("j2", "a", "@in 3h", kind="once")._replace(next=NOW),
            "move it to 5pm",
            "@at 2027-03-10T17:00",
        ),
        (known("j2", "a", "0 9,18 * * *"), "move it to 8am", None),
        (known("j2", "a", "0 21 * * *"), "move it to 8:30", None),
        (known("j2", "a", "0 9 * * *"), "make it every evening", None),
        (known("j2", "a", "0 9 * * *"), "make it in 2 hours", None),
        (known("j2", "a", "0 9 * * *"), "make it hourly until Friday", None),
        (known("j2", "a", None, kind="paced"), "move it to tomorrow at 9am", None),
        (known("j2", "a", "@at 2027-03-12T16:00", kind="once"), "move it to 5pm", "@at 2027-03-12T17:00"),
    ],
)
def test_a_new_timing_keeps_what_the_words_leave_alone_or_is_declined(loop, words, schedule):
    assert order(words, (loop,)) == (schedule and Order("edit", "j2", schedule=schedule))


def test_tonight_is_left_to_another_planner_once_the_evening_has_begun():
    assert order("once more tonight", now=NOW.replace(hour=21)) is None


if __name__ == "__main__":
    chosen = rows(*(TABLES / name for name in sys.argv[1:]))
    outcomes = [(outcome(words, label.removeprefix("?")), words) for words, label in chosen]
    print(*(f"{end}: {words}" for end, words in outcomes if end not in ("read", "rightly unread")), sep="\n")
    print(dict(Counter(end for end, _ in outcomes)))
