"""Model-labelled requests. Run this file with table names to measure how many are read.

A row is a request, ` => `, and its label: a spec or a kind, then any other fields as `; name=value`.
`refuse` must raise, and `none` has no right plan. A `?` before a label lets the planner decline.
"""

import sys
from collections import Counter
from datetime import datetime
from pathlib import Path
from zoneinfo import ZoneInfo

import pytest

from autoloop_core.api import BadInput, PlanRequest, Proposal
from autoloop_core.decide.schedule import make, upcoming
from autoloop_plugins.planner_words.proposing import propose

NOW = datetime(2027, 3, 10, 10, tzinfo=ZoneInfo("Asia/Tokyo"))  # A Wednesday.
TABLES = Path(__file__).parent / "requests"


def rows(*tables):
    return [line.split(" => ") for table in tables for line in table.read_text("utf-8").splitlines()]


def labelled(label):
    head, *pairs = label.split("; ")
    fields = dict(pair.split("=") for pair in pairs)
    fields |= {name: int(fields[name]) for name in fields.keys() & {"times", "confirm", "start_now"}}
    if head in ("paced", "tracker"):
        return Proposal(head, "", **fields)
    return Proposal("once" if head.startswith(("@in", "@at")) else "fixed", "", head, **fields)


def meaning(proposal):
    """Two specs are the same if they fire at the same times."""
    rest = proposal._replace(mission="", schedule=None, until=None, times=None, watch=None)
    if not proposal.schedule:
        return rest
    zone = proposal.zone or "Asia/Tokyo"
    schedule = make(proposal.schedule, zone, NOW.timestamp(), proposal.until, proposal.times)
    return rest, upcoming(schedule, 0, 200)


def outcome(words, label):
    try:
        proposal = propose(PlanRequest(words, NOW, ("claude", "codex", "gemini"), ("github", "ops")))
        found = proposal and meaning(proposal)
    except BadInput:
        return "read" if label == "refuse" else "rightly unread" if label == "none" else "misread"
    if proposal is None:
        return "rightly unread" if label == "none" else "declined"
    return "read" if label not in ("refuse", "none") and found == meaning(labelled(label)) else "misread"


@pytest.mark.parametrize(("words", "label"), rows(*sorted(TABLES.iterdir())))
def test_request(words, label):
    allowed = {"read", "rightly unread"} | ({"declined"} if label.startswith("?") else set())
    assert outcome(words, label.removeprefix("?")) in allowed


if __name__ == "__main__":
    chosen = rows(*(TABLES / name for name in sys.argv[1:]))
    print(dict(Counter(outcome(words, label.removeprefix("?")) for words, label in chosen)))
