"""ntfy's two topics, and the checks that keep them private.

Whoever reads the cards can answer them, since the buttons hold the tickets. A tap posts a ticket to the
answer topic without credentials, so that no button ever holds the access token.
"""

import re
import secrets
from hashlib import sha256
from typing import NamedTuple

import trio

from autoloop_core.api import AutoloopError, BadInput, Context
from autoloop_core.api.web import Reply

from .calling import Address, call, refusal

_SALT = "ntfy salt"
_ANSWERS = "autoloop-answers-"
_DENIED = (401, 403)
_NEW_TOPIC = "python -c \"import secrets; print('autoloop-' + secrets.token_hex(20))\""


class Topics(NamedTuple):
    server: str
    cards: str
    answers: str
    headers: dict[str, str]


async def topics_of(address: Address, context: Context, lock: trio.Lock) -> Topics:
    """The answer topic comes from a stored salt, so it is this home's alone and outlasts the token."""
    url = address.url
    if url.username or url.query:
        raise BadInput("buttons would show the credentials in `webhook`; take them out, and set `token`")
    folder, _, cards = url.path.rstrip("/").rpartition("/")
    if not re.fullmatch(r"[A-Za-z0-9_-]{1,64}", cards):
        raise BadInput("`webhook` must end in an ntfy topic: up to 64 letters, digits, - and _")
    async with lock:
        if not (salt := context.cursor(_SALT)):
            await context.witness([], (_SALT, salt := secrets.token_hex(16)))
    answers = _ANSWERS + sha256(f"{salt} {cards}".encode()).hexdigest()[:32]
    return Topics(f"{url.scheme}://{url.netloc}{folder}", cards, answers, address.headers)


def looks_random(topic: str) -> bool:
    """Words make a few long runs of letters, and a random name makes many short ones."""
    packed = re.sub("[_-]", "", topic)
    runs = re.findall(r"[A-Z]?[a-z]+|[A-Z]+|[0-9]+", packed)
    return len(packed) >= 16 and len(set(packed)) >= 10 and len(runs) >= 7


async def require_private(topics: Topics, context: Context) -> None:
    if looks_random(topics.cards):
        return
    reply = await call(context, "GET", f"{topics.server}/{topics.cards}/auth")
    if reply.accepted:
        raise BadInput(
            "anyone who guesses the ntfy topic could read and answer your cards; "
            f"close it to anonymous readers, or use a name from `{_NEW_TOPIC}`"
        )
    if reply.status not in _DENIED:
        raise refused(reply)


async def require_tappable(topics: Topics, context: Context) -> None:
    """Post as a button does, with nothing that would be kept or count as an answer."""
    quiet = {"cache": "no", "firebase": "no"}
    reply = await call(context, "POST", f"{topics.server}/{topics.answers}", content="check", headers=quiet)
    if reply.status in _DENIED:
        raise BadInput(
            f"ntfy would refuse the buttons; on its server run `ntfy access everyone '{_ANSWERS}*' write`"
        )
    if not reply.accepted:
        raise refused(reply)


def refused(reply: Reply) -> AutoloopError:
    rights = f"set `token` to one that may read and write the topic and '{_ANSWERS}*'"
    fix = rights if reply.status in _DENIED else "check that `webhook` is an ntfy server and a topic"
    return refusal("ntfy", reply, reply.body["code"].value, fix)
