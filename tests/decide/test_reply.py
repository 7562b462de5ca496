import pytest

from autoloop_core.decide.report import read_report
from autoloop_core.model.report import Draft, Reply, Unreadable
from tests.support.world import block, rule

BOTH = rule(reply=("comment", "draft"))


@pytest.mark.parametrize(
    ("given", "read"),
    [
        ({"comment": " Hi. "}, Reply("Hi.")),
        ({"draft": {"title": "One\n line"}}, Reply("", Draft("One line", ""))),
        (
            {"comment": None, "draft": {"title": "t" * 201, "body": "b"}},
            Reply("", Draft("t" * 199 + "…", "b")),
        ),
        (
            {"comment": "c" * 20_001, "draft": {"title": "t", "body": "b" * 20_001}},
            Reply("c" * 19_999 + "…", Draft("t", "b" * 19_999 + "…")),
        ),
    ],
)
def test_a_reply_is_read(given, read):
    assert read_report(block(reply=given), BOTH).reply == read


def test_an_empty_reply_needs_no_permission():
    assert read_report(block(reply={"comment": " "}), rule()).reply == Reply()


@pytest.mark.parametrize(
    ("given", "problem"),
    [
        ("Hi.", "`reply` must be a JSON object"),
        ({"comments": "Hi."}, "`reply` has a misspelling of the key `comment`"),
        ({"comment": 1}, "`comment` must be text"),
        ({"draft": True}, "`draft` must be a JSON object"),
        ({"draft": {"body": "b"}}, "`draft` needs a `title`"),
        ({"draft": {"title": 1}}, "`title` must be text"),
        ({"draft": {"title": "t", "body": 1}}, "`body` must be text"),
    ],
)
def test_a_malformed_reply_spoils_the_report(given, problem):
    assert read_report(block(reply=given), BOTH) == Unreadable(problem)


@pytest.mark.parametrize(("allowed", "other"), [("comment", "draft"), ("draft", "comment")])
def test_only_the_rule_allows_a_kind_of_reply(allowed, other):
    report = read_report(block(reply={"comment": "c", "draft": {"title": "t"}}), rule(reply=(allowed,)))
    assert report == Unreadable(
        f"this run may not reply with a {other}; only its rule's `reply` can allow that"
    )
