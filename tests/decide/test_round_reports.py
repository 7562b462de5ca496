"""The keys of a report that only loops have, and the bounds on a report's keys and texts."""

import sys

import pytest

from autoloop_core.decide.report import read_report
from autoloop_core.model.report import Ask, Report
from tests.support.world import block, rule

LOOP = rule("j1", kind="tracker")


def read(outcome="done", **fields):
    return read_report(block(outcome, **fields), LOOP)


def test_a_loops_keys_are_read_for_a_loop_alone():
    fields = {"alert": "down", "helpers": ["Read A.", " "], "wake": "30m", "finished": True, "notes": "n"}
    assert read(**fields) == Report("done", "", None, (), "down", True, ("Read A.",), 1800, True, "n")
    assert read() == read_report(block(**fields), rule()) == Report("done")


def test_an_empty_alert_still_marks_a_monitor():
    assert read(alert=None) == read(alert=" ") == Report("done", monitors=True)
    assert read(alert="None") == read(alert="null") == read(alert=False) == read(alert=None)


def test_notes_and_tasks_of_any_shape_are_kept_as_readable_json():
    report = read(notes={"件": [1]}, helpers=[{"read": "A"}])
    assert (report.notes, report.helpers) == ('{"件": [1]}', ('{"read": "A"}',))


def test_a_loops_texts_are_cut():
    report = read(alert="a" * 501, notes="n" * 4001, helpers=["h" * 4001] * 8)
    assert (report.alert, report.notes) == ("a" * 499 + "…", "n" * 3999 + "…")
    assert report.helpers == ("h" * 3999 + "…",) * 8


def test_a_title_is_enough_for_a_question_and_one_made_from_its_text_is_cut():
    assert read("ask", ask={"title": "Go?"}).ask == Ask("Go?", "", ())
    assert read("ask", ask={"text": "t" * 501}).ask == Ask("t" * 499 + "…", "t" * 501)


def test_a_foreign_key_that_only_resembles_a_known_one_is_no_misspelling():
    assert read(summary_of_work="s", alerted_at="noon") == Report("done")


def test_notes_nested_near_the_interpreters_limit_are_read_or_refused():
    limit = sys.getrecursionlimit()
    for depth in range(limit - 200, limit):
        report = read_report(block(notes="here").replace('"here"', "[" * depth + "]" * depth), LOOP)
        assert isinstance(report, Report) or "nested" in report.problem


def test_a_report_may_have_100_keys():
    assert read(**{f"k{n}": n for n in range(99)}) == Report("done")
    assert read(**{f"k{n}": n for n in range(100)}).problem == "the report has over 100 keys"


@pytest.mark.parametrize(
    ("fields", "problem"),
    [
        ({"helpers": ["h"] * 9}, "`helpers` must be a list of up to 8"),
        ({"helpers": "Read A."}, "`helpers` must be a list"),
        ({"finished": "yes"}, "`finished` must be true or false"),
        ({"alert": True}, "`alert` must be text"),
        ({"wake": 30}, "`wake` must be text"),
        ({"wake": "soon"}, "'soon' is not a duration"),
        ({"NOTE": "n"}, "misspelling of the key `notes`"),
    ],
)
def test_a_malformed_key_spoils_the_report(fields, problem):
    assert problem in read(**fields).problem
