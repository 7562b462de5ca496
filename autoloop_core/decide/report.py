"""Reading the report from an agent's last message. Prose is never a control signal."""

import json
import re
from difflib import get_close_matches
from typing import Any, get_args

from ..model.config import Rule
from ..model.duration import seconds
from ..model.errors import BadInput
from ..model.event import Event
from ..model.loop import MAX_HELPERS, MAX_NOTES
from ..model.report import (
    MAX_EMITS,
    MAX_LINE,
    MAX_OPTIONS,
    MAX_TEXT,
    MAX_TITLE,
    Ask,
    Draft,
    Reply,
    Report,
    Reported,
    Unreadable,
)
from .envelope import parse_json, read_events
from .routing import check_emits

_OPENING = re.compile(r"^[ \t]*```autoloop[ \t\r]*$", re.MULTILINE | re.IGNORECASE)
_CLOSING = re.compile(r"^[ \t]*```[ \t\r]*$", re.MULTILINE)
_OUTCOMES = get_args(Reported)
_KEYS = tuple(key for key in Report._fields if key != "monitors")
MAX_SAID = 4000
_MOST_KEYS = 100


class _Refused(BadInput):
    pass


def read_report(message: str, rule: Rule) -> Report | Unreadable:
    """A report is good as a whole or not at all."""
    try:
        # Models often leave a line break in a string as it is, which can mean only one thing.
        given = parse_json(_last_block(message.removeprefix("\ufeff")), "the report", strict=False)
        return _report(given, rule)
    except BadInput as error:
        return Unreadable(str(error), isinstance(error, _Refused))


def shortened(text: str, most: int = MAX_TEXT) -> str:
    """Text fit to store: bounded, and without the lone surrogates that JSON lets through."""
    text = text.strip().encode(errors="replace").decode()
    return text if len(text) <= most else text[: most - 1] + "…"


def _last_block(message: str) -> str:
    starts = [opening.end() for opening in _OPENING.finditer(message)]
    if not starts:
        raise BadInput("the message has no report")
    closing = _CLOSING.search(message, starts[-1])
    if not closing:
        raise BadInput("the report's block is not closed by a line of three backticks")
    return message[starts[-1] : closing.start()]


def _report(given: Any, rule: Rule) -> Report:
    fields = _fields(given, _KEYS, "the report")
    outcome: Any = fields.get("outcome")
    if outcome not in _OUTCOMES:
        raise BadInput(f"`outcome` must be one of {', '.join(_OUTCOMES)}")
    if (outcome == "ask") != ("ask" in fields):
        raise BadInput('`ask` and the outcome "ask" go together')
    report = Report(
        outcome,
        _text(fields.get("summary", ""), "summary", MAX_TEXT),
        _ask(fields["ask"]) if outcome == "ask" else None,
        _emits(fields.get("emit", []), rule),
        reply=_reply(fields.get("reply", {}), rule),
    )
    return _of_round(report, fields)._replace(monitors="alert" in given) if rule.kind else report


def _of_round(report: Report, fields: dict[str, Any]) -> Report:
    tasks, finished, notes = fields.get("helpers", []), fields.get("finished", False), fields.get("notes")
    if not isinstance(tasks, list) or len(tasks) > MAX_HELPERS:
        raise BadInput(f"`helpers` must be a list of up to {MAX_HELPERS} texts")
    if not isinstance(finished, bool):
        raise BadInput("`finished` must be true or false")
    return report._replace(
        alert=_alert(fields.get("alert") or ""),
        helpers=tuple(filter(None, (_written(task, MAX_SAID) for task in tasks))),
        wake=seconds(_text(fields["wake"], "wake", MAX_LINE)) if "wake" in fields else None,
        finished=finished,
        notes=None if notes is None else _written(notes, MAX_NOTES),
    )


def _alert(given: Any) -> str | None:
    """A null that a model has spelt as a word would be a false alarm."""
    key = _text(given, "alert", MAX_LINE)
    return None if key.lower() in ("", "null", "none") else key


def _written(given: Any, most: int) -> str:
    """Only an agent reads it, so it may have any shape."""
    try:
        return shortened(given if isinstance(given, str) else json.dumps(given, ensure_ascii=False), most)
    except RecursionError:
        raise BadInput("the report is nested too deeply") from None


def _fields(given: Any, known: tuple[str, ...], what: str) -> dict[str, Any]:
    """The keys that have a value. A foreign key means nothing, but a misspelt one would lose its value."""
    if not isinstance(given, dict):
        raise BadInput(f"{what} must be a JSON object")
    if len(given) > _MOST_KEYS:
        raise BadInput(f"{what} has over {_MOST_KEYS} keys")
    for key in given.keys() - known:
        for meant in get_close_matches(key[:40].lower(), known, 1, 0.8):
            raise BadInput(f"{what} has a misspelling of the key `{meant}`")
    return {key: value for key, value in given.items() if value is not None}


def _text(given: Any, key: str, most: int) -> str:
    if not isinstance(given, str):
        raise BadInput(f"`{key}` must be text")
    return shortened(given, most)


def _ask(given: Any) -> Ask:
    fields = _fields(given, Ask._fields, "`ask`")
    title = _text(fields.get("title", ""), "title", MAX_LINE)
    text = _text(fields.get("text", ""), "text", MAX_TEXT)
    if not (title or text):
        raise BadInput("`ask` needs a `title`")
    offered = fields.get("options", [])
    if not isinstance(offered, list) or len(offered) > MAX_OPTIONS:
        raise BadInput(f"`options` must be a list of up to {MAX_OPTIONS} texts")
    options = tuple(_text(option, "options", MAX_TEXT) for option in offered)
    if not all(options):
        raise BadInput("an option must not be empty")
    return Ask(title or shortened(text, MAX_LINE), text, options)


def _emits(given: Any, rule: Rule) -> tuple[Event, ...]:
    if not isinstance(given, list) or len(given) > MAX_EMITS:
        raise BadInput(f"`emit` must be a list of up to {MAX_EMITS} events")
    try:
        events = read_events(given)
        check_emits(rule, events)
    except BadInput as error:
        raise _Refused(f"`emit`: {error}") from None
    return tuple(events)


def _reply(given: Any, rule: Rule) -> Reply:
    fields = _fields(given, Reply._fields, "`reply`")
    comment = _text(fields.get("comment", ""), "comment", MAX_TEXT)
    reply = Reply(comment, _draft(fields["draft"]) if "draft" in fields else None)
    for key, value in reply._asdict().items():
        if value and key not in rule.reply:
            raise BadInput(f"this run may not reply with a {key}; only its rule's `reply` can allow that")
    return reply


def _draft(given: Any) -> Draft:
    fields = _fields(given, Draft._fields, "`draft`")
    title = " ".join(_text(fields.get("title", ""), "title", MAX_TITLE).split())
    if not title:
        raise BadInput("`draft` needs a `title`")
    return Draft(title, _text(fields.get("body", ""), "body", MAX_TEXT))
