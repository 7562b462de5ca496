"""Checking and reading a delivery."""

import hmac
import time
from base64 import b64decode, b64encode

from autoloop_core.api import Request, Unauthorized, Unavailable
from autoloop_core.api.forge import Delivery, Doc, Happening, Item

from . import objects

SIGNING_PREFIX = "whsec_"
SKEW_SECONDS = 300


async def read(request: Request, secret: str) -> Delivery:
    """The source's `secret` is a signing token if it looks like one, and otherwise a secret token."""
    if secret.startswith(SIGNING_PREFIX):
        body = await _signed(request, secret.removeprefix(SIGNING_PREFIX))
    elif hmac.compare_digest(request.headers.get("x-gitlab-token", "").encode("latin-1"), secret.encode()):
        body = await request.read()
    else:
        raise Unauthorized("the secret token is wrong or missing; give the webhook the source's `secret`")
    return Delivery(_happenings(Doc.parse(body)))


async def _signed(request: Request, token: str) -> bytes:
    name, sent, offered = (
        request.headers.get(f"webhook-{part}", "") for part in ("id", "timestamp", "signature")
    )
    if not (sent.isascii() and sent.isdecimal() and abs(time.time() - float(sent)) <= SKEW_SECONDS):
        raise Unauthorized("the signature's time is missing or over five minutes off; check both clocks")
    try:
        key = b64decode(token, validate=True)
    except ValueError:
        raise Unavailable("the signing token is not base64; copy it from GitLab again") from None
    body = await request.read()
    expected = b"v1," + b64encode(hmac.digest(key, f"{name}.{sent}.".encode("latin-1") + body, "sha256"))
    if not any(hmac.compare_digest(one, expected) for one in offered.encode("latin-1").split()):
        raise Unauthorized("the signature is wrong or missing; give the source the webhook's signing token")
    return body


def _happenings(payload: Doc) -> list[Happening]:
    repo, kind = payload["project"]["path_with_namespace"].text, payload["object_kind"].text
    given, user = payload["object_attributes"], payload["user"]
    if kind in ("issue", "work_item", "merge_request"):
        item = objects.item(repo, given, kind == "merge_request")
        return _changes(item._replace(labels=objects.labels(payload["labels"])), payload)
    if kind == "note" and not given["system"] and given["action"].text in ("", "create"):
        on = objects.item(repo, payload["merge_request"] or payload["issue"], bool(payload["merge_request"]))
        return [] if given["internal"] else [objects.note(on, given, user)]
    if kind == "pipeline" and given["status"].text in objects.RESULTS:
        return [objects.ci(repo, given, user, payload["merge_request"])]
    return []


def _changes(item: Item, payload: Doc) -> list[Happening]:
    """One delivery can tell of several."""
    given, labels = payload["object_attributes"], payload["changes"]["labels"]
    change = Happening("closed", item, objects.actor(payload["user"]), item.updated)
    before = set(objects.labels(labels["previous"]))
    # Some versions list every label as new when an item is closed.
    now = objects.labels(labels["current"]) if given["action"].text == "update" else ()
    added = [label for label in now if label not in before]
    found = []
    match given["action"].text:
        case "open":
            found, added = [change._replace(action="opened", text=item.body)], list(item.labels)
        case "close" | "merge":
            found = [change]
        case "reopen":
            found = [change._replace(action="reopened")]
        case "approved" | "approval":
            found = [objects.approval(item, change.actor, item.updated)]
        case "update" if given["oldrev"]:
            found = [change._replace(action="synchronize", key=item.commit)]
    return found + [change._replace(action="labeled", key=label) for label in added[:100]]
