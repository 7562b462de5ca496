"""What happens on a forge, in terms that belong to no vendor."""

import re
from datetime import UTC, datetime
from typing import Any, Literal, NamedTuple

from ...model.errors import BadInput

Kind = Literal["issue", "pull_request", "commit"]
Action = Literal[
    "opened", "closed", "reopened", "labeled", "synchronize", "comment", "review", "review_comment", "ci"
]
REMARKS = ("comment", "review", "review_comment")
REPO = r"(?=[^#!]{1,150}(?:[#!]|$))(?!.*(?:^|/)\.{1,2}(?:[/#!]|$))[A-Za-z0-9_.-]+(?:/[A-Za-z0-9_.-]+)+"
_SIGNS: dict[Kind, str] = {"commit": "#commit-", "issue": "#", "pull_request": "!"}
_SUBJECT = re.compile(rf"({REPO})(?:([#!])([1-9][0-9]*)|(#commit-)([0-9a-f]{{40}}))").fullmatch
_TYPES = {
    "comment": "issue_comment.created",
    "review": "pull_request_review.submitted",
    "review_comment": "pull_request_review_comment.created",
    "ci": "ci.completed",
}


def iso(moment: float) -> str:
    return f"{datetime.fromtimestamp(moment, UTC):%Y-%m-%dT%H:%M:%SZ}"


class Subject(NamedTuple):
    """`id` is a number, or a commit's hash."""

    repo: str
    kind: Kind
    id: int | str

    def __str__(self) -> str:
        return f"{self.repo.lower()}{_SIGNS[self.kind]}{self.id}"

    @property
    def is_sound(self) -> bool:
        """Whether it is safe in an address and a prompt."""
        return bool(re.fullmatch(REPO, self.repo) and _SUBJECT(str(self)))

    @classmethod
    def read(cls, text: str) -> "Subject":
        if not (found := _SUBJECT(text)):
            raise BadInput(f"{text[:80]!r} names no issue, pull request or commit")
        repo, sign, name = filter(None, found.groups())
        kind = next(kind for kind in _SIGNS if _SIGNS[kind] == sign)
        return cls(repo, kind, name if kind == "commit" else int(name))


class Actor(NamedTuple):
    login: str
    bot: bool = False


class Item(NamedTuple):
    """An issue or a pull request. Of a commit there is only the subject."""

    subject: Subject
    title: str = ""
    body: str = ""
    author: Actor = Actor("")
    labels: tuple[str, ...] = ()
    is_open: bool = True
    created: float = 0
    updated: float = 0
    branch: str = ""
    base: str = ""
    commit: str = ""
    from_fork: bool = False


class Happening(NamedTuple):
    """`key` tells it from others of its action on the item, by webhook and by polling alike.

    Where the two share no key, as for a label, they are matched by their times.
    """

    action: Action
    item: Item
    actor: Actor
    at: float
    key: str | int = ""
    text: str = ""
    details: dict[str, Any] | None = None

    @property
    def type(self) -> str:
        family = "issues" if self.item.subject.kind == "issue" else "pull_request"
        return _TYPES.get(self.action) or f"{family}.{self.action}"


def opening(item: Item) -> Happening:
    return Happening("opened", item, item.author, item.created, text=item.body)
