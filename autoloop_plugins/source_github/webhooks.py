"""Checking and reading a delivery."""

import hmac
from urllib.parse import unquote_plus

from autoloop_core.api import Request, Unauthorized
from autoloop_core.api.forge import Delivery, Doc, Happening, Item

from . import objects

_GITEA_REVIEWS = {
    "pull_request_approved": "approved",
    "pull_request_rejected": "changes_requested",
    "pull_request_comment": "commented",
}


async def read(request: Request, secret: str) -> Delivery:
    """The signature is over the bytes as they came, also where they are a form."""
    offered = request.headers.get("x-hub-signature-256", "")
    body = await request.read() if offered else b""
    expected = "sha256=" + hmac.new(secret.encode(), body, "sha256").hexdigest()
    if not hmac.compare_digest(offered.encode("latin-1"), expected.encode()):
        raise Unauthorized("the signature is wrong or missing; give the webhook the source's `secret`")
    if body.startswith(b"payload="):
        field = body.removeprefix(b"payload=").partition(b"&")[0]
        body = unquote_plus(field.decode(errors="replace")).encode()
    return _delivery(request.headers.get("x-github-event", ""), Doc.parse(body))


def _delivery(event: str, payload: Doc) -> Delivery:
    repo, action = payload["repository"]["full_name"].text, payload["action"].text
    item = objects.item(repo, payload["pull_request"] or payload["issue"])
    if event in ("issues", "pull_request"):
        return _change(action, item, payload)
    sender = objects.actor(payload["sender"])
    match event, action:
        case "issue_comment", "created":
            return Delivery([objects.comment(item, payload["comment"])])
        case "pull_request_review", "submitted":
            return Delivery([objects.review(item, payload["review"])])
        case "pull_request_review_comment", "created":
            return Delivery([objects.review_comment(item, payload["comment"])])
        case "workflow_run", "completed":
            run = objects.ci(repo, payload["workflow_run"])
            return Delivery([run if run.actor.login else run._replace(actor=sender)])
        case _, "reviewed" if event in _GITEA_REVIEWS:
            # It has neither the review's id nor its comments on lines.
            text, details = payload["review"]["content"].text, {"result": _GITEA_REVIEWS[event]}
            key = f"{item.updated} {sender.login} {event} {text}"
            return Delivery([Happening("review", item, sender, item.updated, key, text, details)], vague=True)
    return Delivery([])


def _change(action: str, item: Item, payload: Doc) -> Delivery:
    change = Happening("closed", item, objects.actor(payload["sender"]), item.updated)
    match action:
        case "opened":
            return Delivery([change._replace(action="opened", text=item.body)])
        case "closed" | "reopened":
            return Delivery([change._replace(action=action)])
        case "labeled":
            return Delivery([change._replace(action="labeled", key=payload["label"]["name"].text)])
        case "synchronize" | "synchronized":
            return Delivery([change._replace(action="synchronize", key=item.commit)])
        case "label_updated":
            # Gitea does not say which label is new. Dated by the item's creation, each counts once.
            guess = change._replace(action="labeled", at=item.created)
            return Delivery([guess._replace(key=label) for label in item.labels[:100]], vague=True)
    return Delivery([])
