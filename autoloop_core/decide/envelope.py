"""Policy on events: what a sender may say, and how much of it."""

import json
import re
from typing import Any

from ..model.errors import BadInput, TooLarge
from ..model.event import MAX_BATCH, MAX_BODY_BYTES, MAX_EVENT_BYTES, MAX_NESTING, Event

LOCAL_ONLY = frozenset(("workdir", "cwd", "folder", "agent", "model", "permissions", "access", "depth"))
_KEYS = frozenset(Event._fields)
_TYPE = re.compile(r"[A-Za-z][A-Za-z0-9._-]{0,63}").fullmatch
_LINE = re.compile(r"[^\x00-\x1f\x7f-\x9f\u2028\u2029\ud800-\udfff]{0,200}").fullmatch
_LINK = re.compile(r"https?://[^\x00-\x20\x7f-\x9f\ud800-\udfff]{1,2040}", re.I | re.ASCII).fullmatch
_TOO_DEEP = f"the JSON is nested more than {MAX_NESTING} levels deep; flatten it"
_serialize = json.JSONEncoder(ensure_ascii=False, separators=(",", ":"), allow_nan=False).encode


def parse_json(text: bytes | str, what: str, **leniency: Any) -> Any:
    if len(text) > MAX_BODY_BYTES:
        raise TooLarge(f"{what} is over {MAX_BODY_BYTES >> 20} MiB; send less at a time")
    try:
        return json.loads(text, **leniency)
    except RecursionError:
        raise BadInput(_TOO_DEEP) from None
    except ValueError as error:
        raise BadInput(f"{what} is not JSON ({error}); correct it and send it again") from None


def read_events(given: Any) -> list[Event]:
    """One envelope or a list of them, all or none."""
    if not isinstance(given, list):
        return [read_event(given)]
    if len(given) > MAX_BATCH:
        raise TooLarge(f"the batch has {len(given)} events; send at most {MAX_BATCH} at a time")
    events = []
    for position, item in enumerate(given, 1):
        try:
            events.append(read_event(item))
        except BadInput as error:
            raise type(error)(f"event {position} of {len(given)}: {error}") from None
    return events


def read_event(given: Any) -> Event:
    if not isinstance(given, dict):
        raise BadInput('an event must be a JSON object, such as {"type": "deploy.failed"}')
    if not _KEYS.issuperset(given):
        raise _foreign_key(given)
    kind, link, data = given.get("type"), given.get("link"), given.get("data")
    if not (isinstance(kind, str) and _TYPE(kind)):
        raise BadInput("`type` is required: a letter, then up to 63 letters, digits and ._-")
    if link is not None and not (isinstance(link, str) and _LINK(link)):
        raise BadInput("`link` must be an http or https address; put anything else in `data`")
    if data is not None:
        _check_data(data)
    return Event(kind, _line(given, "id") or None, _line(given, "subject"), link, data)


def _line(given: dict[str, Any], key: str) -> str:
    value = given.get(key)
    if value is None:
        return ""
    text = str(value) if type(value) is int else value
    if not (isinstance(text, str) and _LINE(text)):
        raise BadInput(f"`{key}` must be one line of up to 200 characters; put longer text in `data`")
    return text


def _foreign_key(given: dict[str, Any]) -> BadInput:
    foreign = [str(key) for key in given if key not in _KEYS]
    for key in foreign:
        if key.lower() in LOCAL_ONLY:
            return BadInput(f"an event cannot carry `{key}`: only local rules set it; remove the key")
    return BadInput(
        f"an event has no key {foreign[0][:40]!a}; use id, type, subject and link, and put the rest in `data`"
    )


def _check_data(data: Any) -> None:
    try:
        text = _serialize(data)
    except RecursionError:
        raise BadInput(_TOO_DEEP) from None
    except (ValueError, TypeError) as error:
        raise BadInput(f"`data` is not JSON ({error}); send such values as strings") from None
    if len(text.encode(errors="replace")) > MAX_EVENT_BYTES:
        raise TooLarge(f"`data` is over {MAX_EVENT_BYTES >> 20} MiB; send a link to it instead")
    # Few brackets cannot nest deeply, which spares most events the walk.
    if text.count("[") + text.count("{") > MAX_NESTING and _too_deep(data):
        raise BadInput(_TOO_DEEP)


def _too_deep(data: Any) -> bool:
    level = [data]
    for _ in range(MAX_NESTING):
        level = [
            child
            for parent in level
            if isinstance(parent, dict | list)
            for child in (parent.values() if isinstance(parent, dict) else parent)
            if isinstance(child, dict | list)
        ]
    return bool(level)
