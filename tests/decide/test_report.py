import pytest

from autoloop_core.decide.report import read_report
from autoloop_core.model.event import Event
from autoloop_core.model.report import Ask, Report
from tests.support.world import ASK, block, rule

RULE = rule(emits=("review.*",))


def test_the_last_block_is_the_report():
    assert read_report(block("failed") + block("done", summary=" ok "), RULE) == Report("done", "ok")


def test_a_question_and_emits_are_read():
    report = read_report(block("ask", ask=ASK, emit=[{"type": "review.due", "subject": "7"}]), RULE)
    assert report.ask == Ask(ASK["title"], ASK["text"], ("keep", "drop"))
    assert report.emit == (Event("review.due", subject="7"),)


def test_a_report_is_read_as_programs_really_print_it():
    text = '\ufeff  ```Autoloop \r\n{"outcome": "nothing",\r\n "ask": null, "emit": null}\r\n```\r\nBye.'
    assert read_report(text, RULE) == Report("nothing")


def test_a_bare_line_break_in_a_string_costs_no_repair():
    text = '```autoloop\n{"outcome": "done", "summary": "Found:\n\t- one"}\n```'
    assert read_report(text, RULE) == Report("done", "Found:\n\t- one")


def test_backticks_inside_the_json_do_not_end_the_block():
    assert read_report(block(summary="run:\n```\nls\n```"), RULE).summary == "run:\n```\nls\n```"


def test_a_foreign_key_changes_nothing():
    assert read_report(block(permissions="full", workdir="/"), RULE) == Report("done")


def test_a_question_with_only_text_gets_it_as_its_title():
    assert read_report(block("ask", ask={"text": "Go?"}), RULE).ask == Ask("Go?", "Go?")


def test_long_text_is_cut_and_stays_storable():
    report = read_report(block("ask", summary="\ud800" + "s" * 30_000, ask={"title": "t" * 501}), RULE)
    assert report.summary == "?" + "s" * 19_998 + "…"
    assert report.ask.title == "t" * 499 + "…"
    assert read_report(block(summary="s" * 20_000), RULE).summary == "s" * 20_000


def test_the_most_options_and_emits_pass():
    text = block("ask", ask={"title": "t", "options": list("abcdef")}, emit=[{"type": "review.x"}] * 100)
    report = read_report(text, RULE)
    assert (len(report.ask.options), len(report.emit)) == (6, 100)


@pytest.mark.parametrize(
    ("text", "problem"),
    [
        ("", "the message has no report"),
        ('All done! {"outcome": "done"}', "the message has no report"),
        ('say ```autoloop\n{"outcome": "done"}\n```', "the message has no report"),
        (block() + '```autoloop\n{"outcome": "fai', "is not closed"),
        ("```autoloop\n{'outcome': 'done'}\n```", "the report is not JSON"),
        ("```autoloop\n[]\n```", "the report must be a JSON object"),
        (block("finished"), "must be one of done, nothing, ask, blocked, failed"),
        (block(["done"]), "must be one of"),
        (block("ask"), "go together"),
        (block("done", ask=ASK), "go together"),
        (block(summary=3), "`summary` must be text"),
        (block(Emits=[]), "misspelling of the key `emit`"),
        (block("ask", ask="Go?"), "`ask` must be a JSON object"),
        (block("ask", ask={}), "needs a `title`"),
        (block("ask", ask={"title": 1}), "`title` must be text"),
        (block("ask", ask={"title": "t", "text": 1}), "`text` must be text"),
        (block("ask", ask={"title": "t", "options": list("abcdefg")}), "up to 6"),
        (block("ask", ask={"title": "t", "options": "ab"}), "up to 6"),
        (block("ask", ask={"title": "t", "options": [1]}), "`options` must be text"),
        (block("ask", ask={"title": "t", "options": [" "]}), "must not be empty"),
        (block(emit={"type": "review.x"}), "`emit` must be a list"),
        (block(emit=[{"type": "review.x"}] * 101), "up to 100"),
    ],
)
def test_anything_else_is_unreadable(text, problem):
    unreadable = read_report(text, RULE)
    assert problem in unreadable.problem
    assert unreadable.refused is False


@pytest.mark.parametrize(
    ("event", "problem"),
    [({"type": "deploy"}, "may not emit deploy"), ({"type": "review.x", "depth": 0}, "only local rules")],
)
def test_an_emit_that_policy_refuses_spoils_the_report(event, problem):
    unreadable = read_report(block(emit=[event]), RULE)
    assert problem in unreadable.problem
    assert unreadable.refused is True
