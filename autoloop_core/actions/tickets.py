"""The token in a question's buttons. It is good for that card and notifier alone, and so for one answer."""

import hmac
import os
import re

from ..model.card import StoredCard
from ..model.errors import BadInput
from ..model.ids import card_id
from ..store import cards
from ..store.log import Log

_KEY = "ticket_key"


def issue(log: Log, notifier: str, stored: StoredCard) -> str:
    """The key is a mark, so no fact holds it. The time tells a card from its namesake in a restored log."""
    key = log.mark(_KEY)
    if key is None:
        log.set_mark(_KEY, key := os.urandom(32).hex())
    proof = hmac.digest(key.encode(), f"{notifier} {stored.id} {stored.opened}".encode(), "sha256")
    return f"{card_id(stored.id)}-{proof.hex()[:24]}"


def redeem(log: Log, notifier: str, ticket: str) -> StoredCard | None:
    found = re.fullmatch(r"c([0-9]{1,15})-[0-9a-f]{24}", ticket)
    try:
        stored = cards.get(log, int(found[1])) if found else None
    except BadInput:
        return None
    return stored if stored and hmac.compare_digest(ticket, issue(log, notifier, stored)) else None
