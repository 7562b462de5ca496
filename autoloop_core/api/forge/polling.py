"""One look at one repository. All times are the server's."""

from collections.abc import Awaitable, Callable
from typing import Any, NamedTuple

from ...model.errors import BadInput
from .client import Missing
from .forge import Forge
from .values import Happening, Item, opening

# Lists lag behind what happened, so each look goes back a little. Ids keep an event from coming twice.
OVERLAP_SECONDS = 120
REFUSED_SECONDS = 3600


class Cursor(NamedTuple):
    items_since: float
    ci_since: float
    seen: dict[str, float]  # by subject, the time of update that was read, once it had settled
    heads: dict[str, str]  # the head of each open pull request, since no list shows pushes
    etags: dict[str, str]
    ci_refused: float = 0


Store = Callable[[list[Happening], dict[str, Any]], Awaitable[None]]
"""Stores happenings together with the cursor that lies past them."""


async def poll(forge: Forge, repo: str, stored: dict[str, Any] | None, store: Store) -> None:
    if stored is None:
        heads = {str(pull.subject): pull.commit for pull in await forge.open_pulls(repo)}
        return await store([], Cursor(forge.api.now, forge.api.now, {}, heads, {})._asdict())
    before = Cursor(**stored)
    forge.api.etags = dict(before.etags)
    cursor = await _read_items(forge, repo, before, store)
    finished, cursor = await _read_ci(forge, repo, cursor)
    cursor = cursor._replace(etags=forge.api.etags)
    if finished or cursor != before:
        await store(finished, cursor._asdict())
    return None


async def _read_items(forge: Forge, repo: str, cursor: Cursor, store: Store) -> Cursor:
    """Each item is stored as it is read, so a long catching-up goes on where a rate limit ended it."""
    listed = await forge.changed(repo, cursor.items_since)
    for found in sorted(listed, key=lambda item: item.updated):
        name = str(found.subject)
        if cursor.seen.get(name) == found.updated or not found.subject.is_sound:
            continue
        happenings, heads = await _read_item(forge, found, cursor)
        settled = forge.api.now > found.updated + forge.settle_seconds
        cursor = cursor._replace(seen=cursor.seen | ({name: found.updated} if settled else {}), heads=heads)
        await store(happenings, cursor._asdict())
        if not settled:
            # It must be read again, though its list may stay as it is.
            forge.api.etags.clear()
    # A time of update can be set by hand, and one in the future must not carry the cursor away.
    latest = min(forge.api.now, max((item.updated for item in listed), default=0))
    since = max(cursor.items_since, latest - OVERLAP_SECONDS)
    return cursor._replace(
        items_since=since, seen={name: at for name, at in cursor.seen.items() if at >= since}
    )


async def _read_item(forge: Forge, found: Item, cursor: Cursor) -> tuple[list[Happening], dict[str, str]]:
    name = str(found.subject)
    heads = {other: head for other, head in cursor.heads.items() if other != name}
    try:
        item = await forge.item(found.subject)
        history = [opening(item), *await forge.history(item)]
    except Missing:
        return [], heads
    happenings = [one for one in history if one.at >= cursor.items_since]
    if item.commit and item.is_open:
        heads[name] = item.commit
        if cursor.heads.get(name, item.commit) != item.commit:
            happenings.append(Happening("synchronize", item, item.author, item.updated, item.commit))
    return happenings, heads


async def _read_ci(forge: Forge, repo: str, cursor: Cursor) -> tuple[list[Happening], Cursor]:
    now, since = forge.api.now, cursor.ci_since
    if 0 <= now - cursor.ci_refused < REFUSED_SECONDS:
        return [], cursor
    try:
        finished = [one for one in await forge.finished_ci(repo, since) if one.at >= since]
    except BadInput:
        # There is no CI, or the token may not read it. Each refusal counts against the quota.
        return [], cursor._replace(ci_since=now, ci_refused=now)
    latest = min(now, max((one.at for one in finished), default=0))
    return finished, cursor._replace(ci_since=max(since, latest - OVERLAP_SECONDS))
