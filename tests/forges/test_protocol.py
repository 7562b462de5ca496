"""Signatures, payloads of any shape, and what the API's errors are taken to mean. No daemon runs."""

import json
from types import SimpleNamespace
from urllib.parse import urlencode

import httpx
import pytest
import trio
from hypothesis import given
from hypothesis import strategies as st

from autoloop_core.actions import health
from autoloop_core.api import BadInput, RateLimited, Request, Unauthorized, Unavailable
from autoloop_core.api.forge import Api, Missing
from autoloop_core.api.forge.sightings import sighting
from autoloop_core.decide.envelope import read_event
from autoloop_core.host.context import STALE_SECONDS, PluginContext, Services
from autoloop_core.host.plugins import Plugins
from autoloop_core.host.secrets import Secrets
from autoloop_core.host.writer import Writer
from autoloop_core.model.config import Instance
from autoloop_plugins.source_github import webhooks as github
from autoloop_plugins.source_gitlab import webhooks as gitlab
from tests.support.fake_forge import SECRET
from tests.support.fake_github import signature

ISSUE = {
    "number": 1,
    "iid": 1,
    "action": "open",
    "labels": [{"name": "a"}],
    "updated_at": "2027-01-01 10:00:00 UTC",
}
PAYLOAD = {
    "action": "opened",
    "object_kind": "issue",
    "repository": {"full_name": "a/b"},
    "project": {"path_with_namespace": "a/b"},
    "issue": ISSUE,
    "object_attributes": ISSUE,
}


def request(body, headers):
    async def read():
        return body

    return Request(headers, read)


async def test_githubs_published_signature_passes_and_no_other():
    secret = "It's a Secret to Everybody"
    headers = {
        "x-hub-signature-256": "sha256=757107ea0eb2509fc211221cce984b8a37570b6d7586c22c46f4379c8b043e17"
    }
    assert (await github.read(request(b"Hello, World!", headers), secret)).happenings == []
    with pytest.raises(Unauthorized):
        await github.read(request(b"Hello, World?", headers), secret)


async def test_a_form_is_signed_as_it_is_sent():
    body = urlencode({"payload": json.dumps(PAYLOAD | {"issue": ISSUE | {"title": "a+b é"}})}).encode()
    headers = {"x-github-event": "issues", "x-hub-signature-256": signature(body)}
    (happening,) = (await github.read(request(body, headers), SECRET)).happenings
    assert (happening.type, happening.item.title) == ("issues.opened", "a+b é")


@pytest.mark.parametrize(
    ("change", "late", "passes"),
    [
        ({}, 300, True),
        ({}, 301, False),
        ({"webhook-id": "msg-2"}, 0, False),
        ({"webhook-timestamp": "x"}, 0, False),
    ],
)
async def test_gitlabs_signing_token_follows_standard_webhooks(monkeypatch, change, late, passes):
    """The signature was made by the standardwebhooks library."""
    token = "whsec_dGVzdHRlc3R0ZXN0dGVzdHRlc3R0ZXN0dGVzdHRlc3Q="
    headers = {"webhook-id": "msg-1", "webhook-timestamp": "1700000000", "x-gitlab-token": token}
    headers["webhook-signature"] = "v1,old v1,Oez2Se3waQqBkgK9YpgM4O0kLc2hUBzEaofPFywBnrI="
    monkeypatch.setattr(gitlab, "time", SimpleNamespace(time=lambda: 1700000000 + late))
    reading = gitlab.read(request(b'{"object_kind":"push"}', headers | change), token)
    if passes:
        assert (await reading).happenings == []
    else:
        with pytest.raises(Unauthorized):
            await reading


KEYS = st.sampled_from([*ISSUE, "id", "body", "title", "user", "login", "name", "head", "note", "status"])
WORDS = st.sampled_from(
    ["failed", "DiffNote", "9999-12-31T23:59:59-23:00", "0001-01-01", "\ud800", "x" * 300_000]
)
ANY = st.recursive(
    st.none() | st.booleans() | st.integers() | st.floats() | st.text(max_size=5) | WORDS,
    lambda inner: st.lists(inner, max_size=3) | st.dictionaries(KEYS, inner, max_size=4),
    max_leaves=8,
)
KINDS = [
    ("issues", "labeled", "issue"),
    ("issues", "label_updated", "merge_request"),
    ("issue_comment", "created", "note"),
    ("pull_request_review", "submitted", "work_item"),
    ("pull_request_review_comment", "created", "note"),
    ("workflow_run", "completed", "pipeline"),
]


@given(st.sampled_from(KINDS), st.dictionaries(KEYS, ANY), ANY)
def test_any_authentic_payload_gives_valid_events_or_none(kinds, fields, other):
    payload = PAYLOAD | dict.fromkeys(("sender", "user", "comment", "review", "workflow_run", "label"), other)
    payload |= {
        "action": kinds[1],
        "object_kind": kinds[2],
        "issue": ISSUE | fields,
        "object_attributes": ISSUE | fields,
    }
    body = json.dumps(payload).encode()
    headers = {"x-github-event": kinds[0], "x-hub-signature-256": signature(body), "x-gitlab-token": SECRET}
    for vendor in (github, gitlab):
        for happening in trio.run(vendor.read, request(body, headers), SECRET).happenings:
            if happening.item.subject.is_sound:
                envelope = sighting(happening, "https://forge.test/a", (), True, False).envelope
                assert read_event(envelope).subject.startswith("a/b")


async def test_who_closes_an_issue_on_gitlab_has_not_applied_its_labels():
    changes = {"labels": {"previous": [], "current": [{"title": "agent"}]}}
    body = json.dumps(
        PAYLOAD | {"object_attributes": ISSUE | {"action": "close"}, "changes": changes}
    ).encode()
    delivery = await gitlab.read(request(body, {"x-gitlab-token": SECRET}), SECRET)
    assert [happening.type for happening in delivery.happenings] == ["issues.closed"]


async def ask(handler, call=lambda api: api.get("/x")):
    async with httpx.AsyncClient(transport=httpx.MockTransport(handler)) as client:
        return await call(Api(client, "https://forge.test/api", "the-token"))


@pytest.mark.parametrize(
    ("status", "headers", "kind", "seconds"),
    [
        (403, {"x-ratelimit-remaining": "0", "x-ratelimit-reset": "500"}, RateLimited, 440),
        (429, {"ratelimit-remaining": "0", "ratelimit-reset": "90"}, RateLimited, 30),
        (429, {}, RateLimited, 60),
        (403, {"x-ratelimit-remaining": "9"}, BadInput, None),
        (401, {}, Unauthorized, None),
        (404, {}, Missing, None),
        (503, {}, Unavailable, None),
        (200, {}, Unavailable, None),
    ],
)
async def test_an_error_is_named_for_the_reaction(status, headers, kind, seconds):
    headers |= {"date": "Thu, 01 Jan 1970 00:01:00 GMT"}
    with pytest.raises(kind) as raised:
        await ask(lambda _: httpx.Response(status, headers=headers, text="<html>"))
    assert (raised.type, getattr(raised.value, "seconds", None)) == (kind, seconds)


async def test_the_token_follows_neither_a_link_nor_a_redirect_to_another_host():
    seen = []

    def handler(sent):
        seen.append((sent.url.host, "authorization" in sent.headers))
        if len(seen) == 2:
            return httpx.Response(302, headers={"location": "https://blobs.test/2"})
        links = {"link": '<https://other.test/x?page=2>; rel="next"'} if len(seen) == 1 else {}
        return httpx.Response(200, json=[len(seen)], headers=links)

    assert [row.number for row in await ask(handler, lambda api: api.every("/x"))] == [1, 3]
    assert seen == [("forge.test", True), ("forge.test", True), ("blobs.test", False)]


async def test_a_source_that_stays_out_of_reach_raises_one_card_after_a_while(
    world, autojump_clock, tmp_path
):
    writer = Writer(world.log)
    services = Services(None, writer, Plugins(), Secrets(tmp_path))
    context = PluginContext(services, "source", Instance("gh", "github", {}))
    async with writer.running():
        for wait, cards in ((0, 0), (STALE_SECONDS - 1, 0), (1, 1), (STALE_SECONDS, 1)):
            await trio.sleep(wait)
            for part in ("polling", "replies"):
                await context.report(part, Unavailable("no network"))
            assert len(world.cards(every=True)) == cards
        await context.report("polling", None)
        health.set_health(world.log, "source_github:gh", None)
        assert [card.title for card in world.cards()] == ["source_github:gh is not working"]
        await context.report("replies", None)
        assert world.cards() == []
