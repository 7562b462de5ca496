"""Against the real ntfy server."""

import json
import re
from hashlib import sha256

import pytest

from autoloop_core.api import BadInput, Click, Delivery, RateLimited, Unavailable
from autoloop_plugins.notify_webhook.ntfy_topics import looks_random
from tests.support.notifier_context import DELIVERY, LATE, NOTICE, SIX, listening, question, until
from tests.support.ntfy import TOPIC

TICKET = question().ticket


@pytest.fixture
def ntfy(serve):
    return serve()


@pytest.fixture
def ours(ntfy, make):
    return make(f"{ntfy.url}/{TOPIC}", "ntfy")


def notes(ntfy):
    return [event for event in ntfy.shown() if event["message"] == LATE]


async def test_all_six_options_have_buttons_and_an_answer_takes_them_away(ntfy, ours):
    notifier, context = ours
    async with listening(notifier, context):
        sent = await notifier.send(question(options=SIX), DELIVERY, context)
        buttons = ntfy.buttons()
        assert list(buttons) == [f"{number}. {name}" for number, name in enumerate(SIX, 1)]
        ntfy.tap(buttons["6. Six"])
        assert await until(lambda: context.clicks) == [Click(TICKET, 6)]
    await notifier.update(sent, question(ticket=None, options=(), footer="Answered: Six"), context)
    (card,) = ntfy.shown()
    assert (card["message"], card["priority"], ntfy.buttons()) == ("CI is green.\n\nAnswered: Six", 2, {})
    assert TICKET not in sent and TOPIC not in sent


async def test_a_second_try_or_a_reminder_replaces_the_first(ntfy, ours):
    notifier, context = ours
    for message, key in ((NOTICE, "a"), (NOTICE, "a"), (NOTICE, "b"), (question(), "c"), (question(), "d")):
        await notifier.send(message, Delivery(key), context)
    assert [event["title"] for event in ntfy.shown()] == ["nightly: done", "nightly: done", "Merge 1?"]


async def test_taps_made_while_away_count_once_and_the_second_is_told(ntfy, ours, make):
    notifier, context = ours
    await notifier.send(question(1), DELIVERY, context)
    await notifier.send(question(2, options=("Keep",)), DELIVERY, context)
    buttons = ntfy.buttons()
    ntfy.tap(buttons["2. Wait"])
    ntfy.tap(buttons["1. Merge"])
    async with listening(notifier, context):
        await until(lambda: notes(ntfy))
    ntfy.tap(buttons["1. Keep"])
    ntfy.stop()
    ntfy.start()
    restarted, _ = make(f"{ntfy.url}/{TOPIC}", "ntfy")
    async with listening(restarted, context):
        await until(lambda: question(2).ticket in context.answered)
    assert context.clicks == [Click(TICKET, 2), Click(TICKET, 1), Click(question(2).ticket, 1)]
    assert len(notes(ntfy)) == 1


async def test_an_outage_is_reported_and_outlasted(ntfy, ours, monkeypatch):
    monkeypatch.setattr("autoloop_plugins.notify_webhook.ntfy._RETRY_SECONDS", (0.1, 0.1))
    notifier, context = ours
    async with listening(notifier, context):
        await notifier.send(question(), DELIVERY, context)
        await until(lambda: context.reports)
        ntfy.stop()
        await until(lambda: isinstance(context.reports[-1], Unavailable))
        ntfy.start()
        ntfy.tap(ntfy.buttons()["1. Merge"])
        await until(lambda: context.clicks)
    assert context.reports[-1] is None


@pytest.mark.parametrize(
    ("typed", "answer"),
    [
        ("{code} wait for\nFriday ①", (None, "wait for\nFriday ①")),
        ("{wide}\u3000２", (2, None)),
        ("{code}: 7", (None, "7")),
    ],
)
async def test_words_after_the_code_answer_and_other_talk_does_not(ntfy, ours, typed, answer):
    notifier, context = ours
    async with listening(notifier, context):
        await notifier.send(question(), DELIVERY, context)
        (code,) = re.findall(r"this topic: (\w+) your answer", ntfy.shown()[0]["message"])
        await notifier.send(NOTICE._replace(text=f"{code} yes"), DELIVERY, context)
        for junk in ("c1 yes", "abcdef yes", code):
            ntfy.type(junk)
        button = ntfy.buttons()["1. Merge"]
        for junk in (b"\xc3\xa9", "{", "unknown-ticket 1", f"{TICKET} one"):
            ntfy.tap(button | {"body": junk})
        ntfy.type(typed.format(code=code, wide="".join(chr(ord(x) + 0xFEE0) for x in code.title())))
        assert await until(lambda: context.clicks) == [Click(TICKET, *answer)]
    assert not notes(ntfy)


@pytest.mark.parametrize("filler", ["字", '"', "\0"])
async def test_a_long_question_fits_with_its_options_and_stays_plain(ntfy, ours, filler):
    notifier, context = ours
    options = tuple(name + filler * 3000 for name in SIX)
    await notifier.send(
        question(title=filler * 200, text=filler * 20_000, options=options), DELIVERY, context
    )
    card, _ = ntfy.shown()
    assert re.findall(r"\d\. ([A-Za-z]+)", card["message"]) == list(SIX)
    assert card["message"].endswith("autoloop answer c1")
    assert not {"attachment", "content_type", "click"} & card.keys()
    assert len(json.dumps(card, ensure_ascii=False).encode()) < 4000


async def test_a_guessable_topic_on_an_open_server_gets_nothing(ntfy, make):
    notifier, context = make(f"{ntfy.url}/my-alerts", "ntfy", "tk_ignored")
    for attempt in (lambda: notifier.send(question(), DELIVERY, context), lambda: notifier.listen(context)):
        with pytest.raises(BadInput, match=r"guesses.*token_hex") as raised:
            await attempt()
        assert "my-alerts" not in str(raised.value)
    assert ntfy.shown("my-alerts") == []


def test_which_topics_look_random():
    weak = ["alerts", "my-own-auto-loop-alerts-for-the-home", "MyAutoLoopAlerts2027", "a1" * 20, "x7Kp2Qz9"]
    assert not any(map(looks_random, weak))
    made = (sha256(bytes([seed])).hexdigest()[:40] for seed in range(256))
    assert all(looks_random(f"autoloop-{name}") for name in made)


async def test_the_documented_set_up_with_access_control_keeps_the_token_out_of_buttons(
    serve, make, tmp_path
):
    ntfy = serve(auth_file=str(tmp_path / "auth.db"), auth_default_access="deny-all")
    ntfy.command("user", "add", "me")
    ntfy.command("access", "me", "cards", "read-write")
    (token,) = re.findall(r"tk_\w+", ntfy.command("token", "add", "me"))
    with pytest.raises(BadInput, match="set `token`"):
        notifier, context = make(f"{ntfy.url}/cards", "ntfy")
        await notifier.send(NOTICE, DELIVERY, context)
    notifier, context = make(f"{ntfy.url}/cards", "ntfy", token)
    with pytest.raises(BadInput, match="ntfy access everyone 'autoloop-answers-\\*' write"):
        await notifier.listen(context)
    ntfy.command("access", "everyone", "autoloop-answers-*", "write")
    ntfy.command("access", "me", "autoloop-answers-*", "read-write")
    async with listening(notifier, context):
        await notifier.send(question(), DELIVERY, context)
        button = ntfy.buttons("cards", authorization=f"Bearer {token}")["2. Wait"]
        ntfy.tap(button)
        assert await until(lambda: context.clicks) == [Click(TICKET, 2)]
    assert token not in json.dumps(ntfy.shown("cards", authorization=f"Bearer {token}"))
    assert ntfy.phone.get(f"{button['url']}/json?poll=1").status_code == 403


@pytest.mark.parametrize(
    "url", ["http://me:canary@{host}/{topic}", "http://{host}/{topic}?auth=canary", "http://{host}/"]
)
async def test_an_address_that_buttons_cannot_hold_is_refused(fake, make, url):
    notifier, context = make(url.format(host=fake.url("json").split("/")[2], topic=TOPIC), "ntfy")
    with pytest.raises(BadInput, match="`webhook`") as raised:
        await notifier.send(question(), DELIVERY, context)
    assert "canary" not in str(raised.value) and not fake.requests


async def test_the_servers_rate_limit_is_a_wait(serve, make):
    ntfy = serve(visitor_request_limit_burst=1, visitor_request_limit_replenish="1h")
    notifier, context = make(f"{ntfy.url}/{TOPIC}", "ntfy")
    await notifier.send(NOTICE, DELIVERY, context)
    with pytest.raises(RateLimited, match="42901"):
        await notifier.send(NOTICE, DELIVERY, context)


async def test_only_a_reply_of_ntfys_is_a_delivery_and_an_old_server_gets_no_updates(fake, make):
    notifier, context = make(f"{fake.url('json')}/{TOPIC}", "ntfy")
    fake.script = [(200, "<html>Welcome</html>"), (200, {"id": "abc", "event": "message"})]
    with pytest.raises(Unavailable, match="does not confirm"):
        await notifier.send(question(), DELIVERY, context)
    assert await notifier.send(question(), DELIVERY, context) is None


async def test_a_probe_tests_access_and_publishes_nothing(ntfy, ours, serve, make, tmp_path):
    notifier, context = ours
    assert await notifier.probe(context) and not ntfy.shown()
    ntfy.stop()
    closed = serve(auth_file=str(tmp_path / "auth.db"), auth_default_access="deny-all")
    notifier, context = make(f"{closed.url}/{TOPIC}", "ntfy")
    with pytest.raises(BadInput, match="set `token`"):
        await notifier.probe(context)
