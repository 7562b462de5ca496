"""What must hold of a forge's webhook. With no token, the source makes no request."""

import hmac
import json
import re

import trio

from autoloop_core.api.forge import ForgeSettings, ForgeSource
from autoloop_core.testing import FakeContext, post
from autoloop_plugins.source_github.forge import GitHub
from autoloop_plugins.source_gitlab.forge import GitLab

from .core import require_safe

URL, SECRET = "http://127.0.0.1/forge", "secret"
SETTINGS = ForgeSettings(url=URL, secret="env:SECRET", trust=["alice"])


def _check_delivery(vendor, body, headers):
    context = FakeContext({"env:SECRET": SECRET})
    reply = trio.run(ForgeSource(vendor, SETTINGS).receive, post(body, headers), context)
    json.dumps([reply, context.events, context.standings], ensure_ascii=False, allow_nan=False).encode()
    assert not context.requests and len(context.events) <= 101
    for event, standing in zip(context.events, context.standings, strict=True):
        require_safe(event)
        # These two enter prompts.
        assert re.fullmatch(r"[a-z0-9._/#!-]+", event.subject), event.subject
        assert re.fullmatch(rf"{re.escape(URL)}(/(?!\.\.?(/|$))[a-z0-9._-]+)+", event.link), event.link
        assert standing.trusted == (standing.actor == "alice"), "a stranger is trusted"
        assert len(json.dumps(event.data, ensure_ascii=False)) < 500_000, "an event keeps all that it is sent"
    return "accepted" if context.events else "refused"


def check_github(body):
    """The first line is the kind of event."""
    kind, _, body = body.partition(b"\n")
    signature = "sha256=" + hmac.new(SECRET.encode(), body, "sha256").hexdigest()
    headers = {"x-github-event": kind.decode("latin-1"), "x-hub-signature-256": signature}
    return _check_delivery(GitHub, body, headers)


def check_gitlab(body):
    return _check_delivery(GitLab, body, {"x-gitlab-token": SECRET})
