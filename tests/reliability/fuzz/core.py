"""What must hold of the readers of events and reports."""

import json
import re

from autoloop_core.decide.envelope import parse_json, read_events
from autoloop_core.decide.report import read_report
from autoloop_core.model import codec
from autoloop_core.model.errors import BadInput
from autoloop_core.model.report import Report
from tests.support.world import rule

RULE = rule(emits=("review.*",))


def check_event(body):
    try:
        events = read_events(parse_json(body, "the event"))
    except BadInput as refusal:
        require_line(str(refusal))
        return "refused"
    given = json.loads(body)
    for envelope, event in zip(given if isinstance(given, list) else [given], events, strict=True):
        assert envelope.keys() <= {"id", "type", "subject", "link", "data"}
        assert (event.type, event.data) == (envelope["type"], envelope.get("data"))
        require_safe(event)
    return "accepted"


def require_safe(event):
    assert event.type.isascii() and re.fullmatch(r"[^\W\d_][\w.-]{0,63}", event.type)
    for line in (event.subject, event.id or ""):
        assert len(line.encode().decode()) <= 200 and line.splitlines() in ([], [line])
    assert event.link is None or event.link.lower().startswith(("http://", "https://")), event.link
    json.dumps(event.data, allow_nan=False)
    assert codec.load(type(event), codec.dump(event), "it")._replace(data=None) == event._replace(data=None)


def require_line(message):
    assert message.isprintable() and 0 < len(message) < 500, ascii(message[:600])


def last_block(message):
    """A second reading of the design's fences, line by line and with no pattern."""
    block, closed = None, False
    for line in message.removeprefix("\ufeff").split("\n"):
        bare = line.lstrip(" \t").rstrip(" \t\r")
        if bare.lower() == "```autoloop":
            block, closed = [], False
        elif block is not None and not closed:
            closed = bare == "```"
            block += [] if closed else [line]
    return "\n".join(block) if closed else None


def check_report(body):
    message = body.decode(errors="replace")
    report = read_report(message, RULE)
    if not isinstance(report, Report):
        require_line(report.problem)
        return "refused"
    block = last_block(message)
    assert block is not None, "prose was taken for a report"
    stated = json.loads(block, strict=False)
    assert report.outcome == stated["outcome"] in ("done", "nothing", "ask", "blocked", "failed")
    assert (report.ask is not None) == (report.outcome == "ask")
    texts = [report.summary]
    if report.ask:
        assert report.ask.title and all(report.ask.options) and len(report.ask.options) <= 6
        texts += [report.ask.title, report.ask.text, *report.ask.options]
    assert all(len(text.encode().decode()) <= 20_000 for text in texts)
    assert len(report.emit) == len(stated.get("emit") or []) <= 100
    for event in report.emit:
        assert event.type.startswith("review.")
        require_safe(event)
    return "accepted"
