"""From a happening to an event: its id, its data, the attributes for `on`, and the first word on trust."""

import re
from collections.abc import Collection
from hashlib import sha256
from typing import Any

from ...model.event import Sighting, Standing
from .values import REMARKS, Happening, Item

ATTRIBUTES = ("repo", "kind", "label", "branch", "base", "actor", "result", "mention", "command")
LONGEST_TEXT = 20_000
LONGEST_NAME = 300
MOST_NAMES = 100
# A webhook gives an item's time of update, and polling the time of the change itself.
TWIN_SECONDS = 90
_BY_TIME = ("labeled", "closed", "reopened")
_MARKED = re.compile(r"^<!-- autoloop:[0-9a-f]{32} -->\Z", re.MULTILINE).search
_NOT_SAID = re.compile(r"^ {0,3}```.*?(?:^ {0,3}```|\Z)|^ {0,3}>[^\n]*|`[^`\n]*`", re.MULTILINE | re.DOTALL)
_MENTION = re.compile(r"(?<![\w/])@(\w(?:[\w.-]{0,98}\w)?)")
_COMMAND = re.compile(r"^ {0,3}/([\w-]{1,100})(?!\S)", re.MULTILINE)


def marker(key: str) -> str:
    """Ends all that the daemon posts, and is not displayed."""
    return f"<!-- autoloop:{sha256(key.encode()).hexdigest()[:32]} -->"


def is_own(text: str) -> bool:
    return bool(_MARKED(text.rstrip()))


def cut(text: str, most: int = LONGEST_TEXT) -> str:
    return text if len(text) <= most else f"{text[:most]}\n[the rest is left out]"


def item_view(item: Item) -> dict[str, Any]:
    shown = {"repo": item.subject.repo.lower(), "kind": item.subject.kind, "id": item.subject.id}
    names = {"title": item.title, "author": item.author.login, "branch": item.branch, "base": item.base}
    shown |= {key: name[:LONGEST_NAME] for key, name in names.items() if name}
    labels = [label[:LONGEST_NAME] for label in item.labels[:MOST_NAMES]]
    return shown | ({} if item.subject.kind == "commit" else {"body": cut(item.body), "labels": labels})


def details_view(happening: Happening) -> dict[str, Any]:
    details = happening.details or {}
    return {
        key: cut(value, 2000) if isinstance(value, str) else value for key, value in details.items() if value
    }


def sighting(
    happening: Happening, link: str, trust: Collection[str], can_ask: bool, polled: bool
) -> Sighting:
    action, item, actor = happening.action, happening.item, happening.actor
    name, twins = _identity(happening, polled)
    login = actor.login.lower()[:LONGEST_NAME]
    data = item_view(item) | {"actor": login} | details_view(happening)
    if action in REMARKS:
        data["text"] = cut(happening.text)
    if action == "labeled":
        data["label"] = str(happening.key)[:LONGEST_NAME]
    standing = Standing(
        login,
        login in trust or (None if can_ask and login else False),
        _attributes(happening, data),
        automatic=actor.bot or is_own(happening.text),
        continues=action in REMARKS and bool(happening.text.strip()),
        commit=item.commit[:LONGEST_NAME] if action == "synchronize" else None,
        twins=twins,
    )
    envelope = {"id": name, "type": happening.type, "subject": str(item.subject), "link": link, "data": data}
    return Sighting(envelope, standing)


def _identity(happening: Happening, polled: bool) -> tuple[str, tuple[str, ...]]:
    """A CI run is the same whichever subject it is shown with."""
    subject = happening.item.subject
    scope = subject.repo.lower() if happening.action == "ci" else subject
    name = sha256(f"{scope} {happening.action} {happening.key}".encode()).hexdigest()[:20]
    if happening.action not in _BY_TIME:
        return name, ()
    own, other = ("poll", "hook") if polled else ("hook", "poll")
    around = (max(0, happening.at + shift) for shift in (-TWIN_SECONDS, TWIN_SECONDS))
    return f"{name}-{own}-{happening.at:012.0f}", tuple(
        f"{name}-{other}-{moment:012.0f}" for moment in around
    )


def _attributes(happening: Happening, data: dict[str, Any]) -> dict[str, list[str]]:
    """A comment's webhook may not name the branches, so no comment has them."""
    keys = ("repo", "kind", "actor", "result", *(() if happening.action == "comment" else ("branch", "base")))
    found = {key: [data[key]] for key in keys if key in data}
    found["label"] = [data["label"]] if "label" in data else data.get("labels", [])
    said = _NOT_SAID.sub(" ", happening.text[:LONGEST_TEXT])
    for key, sign, pattern in (("mention", "@", _MENTION), ("command", "/", _COMMAND)):
        found[key] = [form for word in pattern.findall(said)[:MOST_NAMES] for form in (word, sign + word)]
    return {key: [value.lower() for value in values] for key, values in found.items() if values}
