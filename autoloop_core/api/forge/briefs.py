"""What a run is given about its subject, since the agent has no token to look with."""

from collections.abc import Awaitable, Callable, Sequence
from typing import Any

from ...model.errors import BadInput
from ...model.event import Event
from ..document import Doc
from .forge import Forge
from .sightings import cut, details_view, is_own, item_view
from .values import REMARKS, Actor, Happening, Item, Subject, iso

MOST_REMARKS = 100
LONGEST_DISCUSSION = 100_000
LONGEST_DIFF = 200_000
LONGEST_LOG = 30_000
MOST_LOGS = 5
Trusts = Callable[[Actor], Awaitable[bool]]


async def whole(forge: Forge, subject: Subject) -> Item:
    return Item(subject) if subject.kind == "commit" else await forge.item(subject)


async def brief(forge: Forge, subject: Subject, events: Sequence[Event], trusts: Trusts) -> dict[str, Any]:
    item = await whole(forge, subject)
    remarks = sorted(
        (one for one in await forge.history(item) if one.action in REMARKS), key=lambda one: one.at
    )
    shown = item_view(item) | await _discussion(remarks, trusts)
    if subject.kind != "commit":
        shown |= {"open": item.is_open, "author_trusted": await trusts(item.author)}
    if subject.kind == "pull_request":
        shown["diff"] = cut(await _or_why_not(forge.diff(subject, LONGEST_DIFF)), LONGEST_DIFF)
    failed = [data["run"].number for event in events if (data := Doc(event.data))["result"].text == "failure"]
    if failed:
        shown["failed_jobs"] = await _logs(forge, subject.repo, failed[-MOST_LOGS:])
    return shown


async def _discussion(remarks: list[Happening], trusts: Trusts) -> dict[str, Any]:
    """The latest remarks that fit, oldest first."""
    kept: list[dict[str, Any]] = []
    room = LONGEST_DISCUSSION
    for remark in reversed(remarks[-MOST_REMARKS:]):
        shown = {
            "kind": remark.action,
            "at": iso(remark.at),
            "text": cut(remark.text),
            **details_view(remark),
        }
        room -= sum(len(str(value)) for value in shown.values())
        if room < 0:
            break
        # What the daemon posted is an agent's wording, whoever's login it bears.
        own = is_own(remark.text)
        trusted = not own and await trusts(remark.actor)
        kept.append({"author": remark.actor.login, "trusted": trusted, "by_autoloop": own, **shown})
    return {"comments": kept[::-1], "comments_left_out": len(remarks) - len(kept)}


async def _logs(forge: Forge, repo: str, runs: list[int]) -> list[dict[str, Any]]:
    jobs = [
        (run, *job) for run in dict.fromkeys(reversed(runs)) for job in await forge.failed_jobs(repo, run)
    ]
    return [
        {"run": run, "name": name, "log_tail": await _or_why_not(forge.api.text(path, LONGEST_LOG - 1, True))}
        for run, name, path in jobs[:MOST_LOGS]
    ]


async def _or_why_not(text: Awaitable[str]) -> str:
    """Forges refuse a diff that is too large and a log that has expired, and the rest is still of use."""
    try:
        return await text
    except BadInput as error:
        return f"[not available: {error}]"
