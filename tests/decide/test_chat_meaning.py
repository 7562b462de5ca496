import pytest

from autoloop_core.decide.chat import (
    Meaning,
    Seen,
    Situation,
    card_named,
    card_quoted,
    confirmation,
    meaning,
    quotes,
)
from autoloop_core.model.card import CardView


def seen(number, topic="ask", options=("Keep it", "Drop"), state="open", age=0, effects=None):
    kind = "notice" if topic == "done" else "question"
    view = CardView(f"c{number}", kind, "", "", options, state, None, "", None)
    return Seen(number, topic, view, effects or options, None, age)


def proposal(number, topic="plan", effects=("yes", "yes_now", "no"), **fields):
    return seen(number, topic, tuple(f"label {effect}" for effect in effects), effects=effects, **fields)


def chose(card, option):
    return Meaning("answer", card=card, option=option)


ASK, LATER, CLOSED = seen(1), seen(7, options=("yes", "no")), seen(2, state="answered")
RESULT, LIMIT = seen(3, "done", ()), seen(4, "limit")
PLAN, ORDER = proposal(5), proposal(5, "order", ("yes", "no"))
NUMBERS, FREE = seen(1, options=("3", "2", "1", "6", "30")), seen(1, options=())


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("c12 1 ", (12, "1")),
        (" Ｃ１２：はい", (12, "はい")),
        ("c1. 2", (1, "2")),
        ("c1周五再删", (1, "周五再删")),
        ("c12", (12, "")),
        (" c4h10 is butane ", (None, "c4h10 is butane")),
    ],
)
def test_an_id_begins_the_words_for_its_card(text, expected):
    assert card_named(text) == expected


def test_a_quote_is_of_the_card_whose_footer_it_holds():
    assert card_quoted("c1 and c2 differ. Reply as in: c3 1") == 3
    assert card_quoted("abc4 Ac5 c6x c7X") is None
    assert quotes("Done.\n\nREPLY，as in: c3", "Reply, as in c3") and not quotes("see c3", "Reply, as in c3")


@pytest.mark.parametrize(
    ("words", "effect"),
    [
        ("Yes, please!", "yes"),
        ("今すぐ。", "yes_now"),
        ("ＮＯ", "no"),
        ("ok?", None),
        ("", None),
        ("ye", None),
    ],
)
def test_everyday_words_settle_a_proposal(words, effect):
    assert confirmation(words) == effect


@pytest.mark.parametrize(
    ("words", "card", "expected"),
    [
        ("", RESULT, Meaning("show", card=RESULT)),
        ("why?", RESULT, Meaning("words", "why?", RESULT)),
        ("2", ASK, chose(ASK, 2)),
        (" KEEP  it!", ASK, chose(ASK, 1)),
        ("6", ASK, chose(ASK, 6)),
        ("7", ASK, Meaning("answer", "7", ASK)),
        ("yes", ASK, Meaning("answer", "yes", ASK)),
        ("DropX", ASK, Meaning("answer", "DropX", ASK)),
        ("help", ASK, Meaning("answer", "help", ASK)),
        ("/tmp then", ASK, Meaning("answer", "/tmp then", ASK)),
        ("/cards", ASK, Meaning("command", command="cards")),
        ("1", FREE, Meaning("answer", "1", FREE)),
        ("1", NUMBERS, Meaning("numeral", "1", NUMBERS)),
        ("#1", NUMBERS, chose(NUMBERS, 1)),
        ("2", NUMBERS, chose(NUMBERS, 2)),
        ("6", NUMBERS, chose(NUMBERS, 4)),
        ("30", NUMBERS, chose(NUMBERS, 5)),
        ("2", two := seen(1, options=("2", "4")), Meaning("numeral", "2", two)),
        ("now", PLAN, chose(PLAN, 2)),
        ("now", ORDER, chose(ORDER, 1)),
        ("no", ORDER, chose(ORDER, 2)),
        ("make it daily", PLAN, Meaning("unless_order", "make it daily", PLAN)),
        ("why?", ORDER, Meaning("words", "why?", ORDER)),
        ("daily", gone := proposal(5, state="expired"), Meaning("answer", "daily", gone)),
    ],
)
def test_words_for_a_named_card(words, card, expected):
    assert meaning(Situation(words, 0, card)) == expected


@pytest.mark.parametrize(
    ("words", "age", "expected"),
    [
        ("x" * 20_001, 0, Meaning("long")),
        (most := "x" * 20_000, 600, Meaning("words", most)),
        ("/loop daily", 601, Meaning("old", "/loop daily")),
        ("／LOOP：daily", 0, Meaning("command", "daily", command="loop")),
        ("/nope", 0, Meaning("command", command="nope")),
        ("/etc/hosts is odd", 0, Meaning("words", "/etc/hosts is odd")),
        ("Help", 0, Meaning("command", command="help")),
        ("c99 1", 0, Meaning("unknown")),
    ],
    ids=range(8),
)
def test_words_for_no_card(words, age, expected):
    assert meaning(Situation(words, age)) == expected


@pytest.mark.parametrize(
    ("words", "arrived", "waiting", "expected"),
    [
        ("2", (), (ASK,), chose(ASK, 2)),
        ("2", (), (LATER, ASK), Meaning("which", "2")),
        ("2", (RESULT, CLOSED), (ASK,), chose(CLOSED, 2)),
        ("hm", (CLOSED,), (ASK,), Meaning("words", "hm")),
        ("hm", (ASK,), (ASK,), Meaning("unless_order", "hm", ASK)),
        ("hm", (ASK, RESULT), (ASK,), Meaning("unless_order", "hm", ASK)),
        ("hm", (RESULT, ASK), (ASK,), Meaning("words", "hm")),
        ("hm", (LATER,), (LATER, ASK), Meaning("which", "hm")),
        ("hm", (old := seen(1, age=3600),), (old,), Meaning("which", "hm")),
        ("hm", (LIMIT,), (LIMIT,), Meaning("words", "hm")),
        ("1", (RESULT, PLAN), (PLAN, ASK), chose(PLAN, 1)),
        ("hm", (), (PLAN, ASK), Meaning("unless_order", "hm", PLAN)),
        ("hm", (), (first := proposal(1),), Meaning("unless_order", "hm", first)),
        ("hm", (ORDER,), (ORDER,), Meaning("words", "hm")),
        ("yes", (), (LATER, PLAN), Meaning("which", "yes")),
        ("ok", (LATER, PLAN), (LATER, PLAN), Meaning("which", "ok")),
    ],
)
def test_words_answer_only_where_it_is_plain_which_question_they_are_for(words, arrived, waiting, expected):
    assert meaning(Situation(words, 0, None, arrived, waiting)) == expected


@pytest.mark.parametrize("words", ["2", "hm"])
def test_amid_other_talk_nothing_is_an_answer_without_its_id(words):
    assert meaning(Situation(words, 0, None, (ASK,), (ASK,), True)) == Meaning("which", words)
