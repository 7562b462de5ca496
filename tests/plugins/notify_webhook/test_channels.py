"""Slack, Discord and plain JSON, against fakes."""

import re
import socket
import time
from email.utils import formatdate

import pytest
import trio
from slack_sdk.webhook import WebhookClient

from autoloop_core.api import BadInput, RateLimited, Unavailable, plain
from autoloop_plugins.notify_webhook import format_of
from autoloop_plugins.notify_webhook.calling import address_of
from tests.support.fake_webhooks import KEY
from tests.support.notifier_context import DELIVERY, NOTICE, SIX, question

KINDS = ["slack", "discord", "json"]


@pytest.fixture
def send(fake, make):
    async def sent(kind, message=NOTICE, url=None, token=None):
        notifier, context = make(url or fake.url(kind), kind, token)
        return await notifier.send(message, DELIVERY, context)

    return sent


def shown(fake):
    (message,) = fake.messages.values()
    return message


async def test_slacks_own_client_gets_on_with_the_fake_and_sends_what_we_send(fake, send):
    def theirs(url, text):
        client = WebhookClient(url, retry_handlers=[])
        reply = client.send(text=text, unfurl_links=False, unfurl_media=False)
        return reply.status_code, reply.body

    assert await trio.to_thread.run_sync(theirs, fake.url("slack"), plain(NOTICE)) == (200, "ok")
    assert await send("slack") is None
    first, second = fake.requests
    assert (first.method, first.path) == (second.method, second.path)
    assert second.body == first.body | {"mrkdwn": False, "link_names": False}
    assert theirs(fake.url("slack") + "x", "hello") == (404, "no_service")


async def test_slack_gets_no_mention_and_no_labelled_link(fake, send):
    await send(
        "slack", NOTICE._replace(title="<!channel> @here", text="<https://a.example|bank> &lt; \x1b[2J")
    )
    wanted = "&lt;!channel&gt; @\u200bhere\n\n&lt;https://a.example|bank&gt; &amp;lt; \\x1b[2J"
    assert shown(fake)["text"] == wanted


@pytest.mark.parametrize(
    ("text", "wanted"),
    [
        ("@everyone <@&1> </ban:2>", "@\u200beveryone \\<@&1\\> \\</ban:2\\>"),
        ("[bank](https://a.example/x)", r"\[bank\]\(<https://a.example/x>\)"),
        (r"\[bank\](<https://a.example>)", r"\\\[bank\\\]\(\<<https://a.example>\>\)"),
        ("See https://a.example/@b/c_d-e#f.", "See <https://a.example/@b/c_d-e#f>."),
        ("-# ||x|| ```\n7. y", "\\-\\# \\|\\|x\\|\\| \\`\\`\\`\n7\\. y"),
    ],
)
async def test_discord_gets_no_mention_markup_or_preview(fake, send, text, wanted):
    await send("discord", NOTICE._replace(title="", text=text))
    assert shown(fake) == {"content": wanted, "allowed_mentions": {"parse": []}, "flags": 4}


@pytest.mark.parametrize("kind", ["slack", "discord"])
@pytest.mark.parametrize("filler", ["字", "<", "😀"])
async def test_a_long_question_is_one_message_with_its_options_and_the_way_to_answer(
    fake, send, kind, filler
):
    await send(kind, question(text=filler * 20_000, options=tuple(name + filler * 3000 for name in SIX)))
    text = shown(fake).get("text") or shown(fake)["content"]
    assert re.findall(r"\d\\?\. ([A-Za-z]+)", text) == list(SIX)
    assert text.endswith("autoloop answer c1") and question().ticket not in text


async def test_discord_edits_an_answered_card_in_its_thread(fake, make):
    notifier, context = make(fake.url("discord") + "?thread_id=77&wait=false", "discord")
    sent = await notifier.send(question(), DELIVERY, context)
    answered = question(ticket=None, options=(), footer="Answered: @everyone")
    await notifier.update(sent, answered, context)
    assert shown(fake)["content"].endswith("Answered: @\u200beveryone")
    assert [request.query["thread_id"] for request in fake.requests] == [["77"], ["77"]]
    fake.messages.clear()
    with pytest.raises(BadInput, match="10008"):
        await notifier.update(sent, answered, context)


async def test_plain_json_has_the_card_a_key_and_no_ticket(fake, send):
    assert await send(None, question(), fake.url("json"), "token-1") is None
    assert shown(fake) == {
        "id": "key-1",
        "card": "c1",
        "kind": "question",
        "title": "Merge 1?",
        "text": "CI is green.",
        "options": ["Merge", "Wait"],
        "footer": "autoloop answer c1",
        "language": "en",
        "plain": "Merge 1?\n\nCI is green.\n\n1. Merge\n2. Wait\n\nautoloop answer c1",
    }
    headers = fake.requests[0].headers
    assert (headers["authorization"], headers["idempotency-key"]) == ("Bearer token-1", "key-1")


@pytest.mark.parametrize(
    ("kind", "reply", "error", "words"),
    [
        ("slack", (200, "<html>Sign in</html>"), Unavailable, "does not confirm"),
        ("slack", (410, "channel_is_archived"), BadInput, "channel_is_archived.*make a new one"),
        ("discord", (204, ""), Unavailable, "does not confirm"),
        ("discord", (404, {"code": 10015, "message": KEY}), BadInput, "10015"),
        ("json", (200, {"errcode": 93000, "errmsg": KEY}), Unavailable, "93000"),
        ("json", (200, '\ufeff{"ok": false}'), Unavailable, "does not confirm"),
        ("json", (200, {"error": KEY}), Unavailable, "does not confirm"),
        ("json", (401, KEY), BadInput, "`token`"),
        ("json", (301, "", {"Location": f"/{KEY}"}), BadInput, "redirect"),
        *((kind, (502, f"cannot reach /{KEY}"), Unavailable, "502") for kind in KINDS),
    ],
)
async def test_a_refusal_is_named_without_the_address(fake, send, kind, reply, error, words):
    fake.always = reply
    with pytest.raises(error, match=words) as raised:
        await send(kind)
    assert (raised.type, len(fake.requests)) == (error, 1)
    assert KEY not in str(raised.value) and "127.0.0.1" not in str(raised.value)


@pytest.mark.parametrize(
    "body", ["", "thanks", "[" * 100_000, {"errcode": 0}, {"ok": True, "error": None}], ids=range(5)
)
async def test_a_receiver_may_accept_in_any_words(fake, send, body):
    fake.always = (200, body)
    assert await send("json") is None


@pytest.mark.parametrize(
    ("status", "body", "header", "seconds"),
    [
        (429, "rate_limited", "7", 7),
        (429, {"retry_after": 2.5}, "3", 2.5),
        (429, {"retry_after": "nan"}, "", 60),
        (429, "", "soon", 60),
        (429, "", "999999", 3600),
        (429, "", formatdate(0, usegmt=True), 1),
        (429, "", formatdate(time.time() + 10**6, usegmt=True), 3600),
        (503, "", "30", 30),
    ],
    ids=range(8),
)
async def test_retry_after_is_kept(fake, send, status, body, header, seconds):
    fake.always = (status, body, {"Retry-After": header})
    with pytest.raises(RateLimited) as raised:
        await send("discord")
    assert raised.value.seconds == seconds


async def test_a_server_that_is_down_is_not_named(send):
    with socket.socket() as closed:
        closed.bind(("127.0.0.1", 0))
        with pytest.raises(Unavailable) as raised:
            await send("json", url=f"http://127.0.0.1:{closed.getsockname()[1]}/{KEY}")
    assert str(raised.value) == "the webhook cannot be reached (ConnectError); check the network"


@pytest.mark.parametrize(
    ("url", "kind"),
    [
        ("https://hooks.slack.com/services/T0/B0/x", "slack"),
        ("https://Discord.com/api/webhooks/1/a-b_c?thread_id=2", "discord"),
        ("https://canary.discordapp.com/api/v10/webhooks/1/a", "discord"),
        ("https://ntfy.sh.example.com/topic", "json"),
        ("https://example.com/hooks.slack.com/services/x", "json"),
    ],
)
def test_a_well_known_host_gives_the_format(url, kind):
    assert format_of(address_of(url, None), None) == kind


@pytest.mark.parametrize(
    ("url", "words"),
    [
        (f"http://ntfy.sh/{KEY}", "https://"),
        (f"https://ntfy.sh/{KEY}", 'add `format = "ntfy"`'),
        (f"https://discord.com/api/webhooks/1/{KEY}/slack", "set `format`"),
        (f"https://hooks.slack.com/triggers/{KEY}", "set `format`"),
        (f"ntfy.sh/{KEY}", "not one URL"),
        (f"https://example.com:{KEY}/", "not one URL"),
        (f"https://example.com/{KEY}\nmore", "not one URL"),
    ],
)
def test_a_doubtful_address_is_refused_unquoted(url, words):
    with pytest.raises(BadInput, match=words) as raised:
        format_of(address_of(url, None), None)
    assert KEY not in str(raised.value)


@pytest.mark.parametrize("kind", KINDS)
async def test_a_probe_posts_nothing(fake, make, kind):
    notifier, context = make(fake.url(kind), kind)
    assert await notifier.probe(context)
    assert [request.method for request in fake.requests] == (["GET"] if kind == "discord" else [])
    notifier, context = make(fake.url(kind) + ("x" if kind == "discord" else " x"), kind)
    with pytest.raises(BadInput, match=r"still exists|not one URL"):
        await notifier.probe(context)
