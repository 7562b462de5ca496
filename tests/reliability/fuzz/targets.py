"""What must hold of each parser for any input. Each check gives a word for what became of the input."""

import json
import math
import re
from types import SimpleNamespace

from autoloop_core.api import Exit
from autoloop_core.decide.envelope import parse_json, read_events
from autoloop_core.decide.report import read_report
from autoloop_core.model import codec
from autoloop_core.model.errors import BadInput
from autoloop_core.model.report import Report
from autoloop_plugins.agent_cli.claude_output import ClaudeOutput
from autoloop_plugins.agent_cli.codex_output import CodexOutput
from tests.support.world import rule

RULE = rule(emits=("review.*",))


def check_event(body):
    try:
        events = read_events(parse_json(body, "the event"))
    except BadInput as refusal:
        _require_line(str(refusal))
        return "refused"
    given = json.loads(body)
    for envelope, event in zip(given if isinstance(given, list) else [given], events, strict=True):
        assert envelope.keys() <= {"id", "type", "subject", "link", "data"}
        assert (event.type, event.data) == (envelope["type"], envelope.get("data"))
        _require_safe(event)
    return "accepted"


def _require_safe(event):
    assert event.type.isascii() and re.fullmatch(r"[^\W\d_][\w.-]{0,63}", event.type)
    for line in (event.subject, event.id or ""):
        assert len(line.encode().decode()) <= 200 and line.splitlines() in ([], [line])
    assert event.link is None or event.link.lower().startswith(("http://", "https://")), event.link
    json.dumps(event.data, allow_nan=False)
    assert codec.load(type(event), codec.dump(event), "it")._replace(data=None) == event._replace(data=None)


def _require_line(message):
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
        _require_line(report.problem)
        return "refused"
    block = last_block(message)
    assert block is not None, "prose was taken for a report"
    stated = json.loads(block)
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
        _require_safe(event)
    return "accepted"


def _follow(reader, body):
    handles = []

    async def opened(handle):
        handles.append(handle)

    async def follow():
        output = reader(SimpleNamespace(handle=None, memo=None, opened=opened))
        for line in filter(None, body.decode(errors="replace").split("\n")):
            if await output.on_line(line):
                return output.result(Exit(None, "", ""))
        return output.result(Exit(0, "", ""))

    # Nothing in it waits, and an event loop for each input would take most of the time.
    try:
        follow().send(None)
    except StopIteration as finished:
        return finished.value, handles
    raise AssertionError("a reader waited for something")


def _check_output(reader, body):
    result, handles = _follow(reader, body)
    json.dumps(result, ensure_ascii=False, allow_nan=False).encode()
    assert len(handles) <= 1 and not any(handle.startswith("-") for handle in handles)
    # The runner takes any other number for a crash of the plugin.
    amounts = [*(result.usage or ()), result.failure and result.failure.reset_at]
    assert all(math.isfinite(amount) and 0 <= amount < 1e15 for amount in amounts if amount), amounts
    assert not (result.usage and result.usage.tokens and result.usage.usd == 0), "tokens pass as free"
    if result.failure:
        assert result.failure.message.isprintable() and len(result.failure.message) < 600
        return "refused"
    assert handles, "a success has no conversation"
    return "accepted"


TARGETS = {
    "event": check_event,
    "report": check_report,
    "claude": lambda body: _check_output(ClaudeOutput, body),
    "codex": lambda body: _check_output(CodexOutput, body),
}
