"""Through the real daemon."""

import re
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

from autoloop_plugins.notify_webhook import WebhookSettings
from tests.support.fake_webhooks import KEY
from tests.support.home import wait_for
from tests.support.notifier_context import SIX
from tests.support.ntfy import TOPIC

ASK = {"outcome": "ask", "summary": "Ready.", "ask": {"title": "Which?", "options": SIX}}


def start(home, url, kind, rule=""):
    home.env["HOOK"] = url
    table = f'[notifiers.ops]\nuse = "webhook"\nformat = "{kind}"\nwebhook = "env:HOOK"'
    home.configure_stub(rule, table, 'notify = ["ops"]')
    home.start()


def all_that_is_told(home):
    return home.run("log", "--json").stdout + home.run("status", "--json").stdout + home.daemon_output()


def test_a_tap_made_while_the_daemon_is_down_resumes_the_run_and_a_second_is_told(home, serve):
    ntfy = serve()
    start(home, f"{ntfy.url}/{TOPIC}", "ntfy", 'tell = "never"')
    home.emit("job", report=ASK)
    buttons = wait_for(lambda: len(found := ntfy.buttons()) == 6 and found, 120)
    wait_for(lambda: not home.view("status")["undelivered"])
    home.kill()
    ntfy.tap(buttons["5. Five"])
    ntfy.tap(buttons["1. One"])
    home.start()
    assert "Five" in home.call("r2")["prompt"]
    card, note = wait_for(lambda: not ntfy.buttons() and len(found := ntfy.shown()) == 2 and found, 120)
    assert "Five" in card["message"] and "already answered" in note["message"]
    assert len(home.ended_runs(2)) == 2
    told, button = all_that_is_told(home), buttons["1. One"]
    assert not [x for x in (TOPIC, ntfy.url, button["url"][-32:], button["body"].split()[0]) if x in told]
    assert TOPIC not in home.stored_text() and button["url"][-32:] not in home.stored_text()


def test_the_test_card_is_answered_from_the_phone(home, serve):
    ntfy = serve()
    start(home, f"{ntfy.url}/{TOPIC}", "ntfy")
    with ThreadPoolExecutor() as pool:
        command = pool.submit(home.json, "test-card", "ops")
        ntfy.tap(*wait_for(ntfy.buttons, 120).values())
        assert command.result()["answered"]


def test_a_refusal_under_http_200_is_undelivered_and_is_sent_again_without_another_run(home, fake):
    def error():
        return str(status["plugins"]) if (status := home.view("status"))["undelivered"] else ""

    fake.always = (502, "Bad Gateway")
    start(home, fake.url("json"), "json")
    home.emit("job")
    wait_for(lambda: "502" in error(), 120)
    home.kill()
    fake.always = (200, {"errcode": 45009, "errmsg": f"no room at {KEY}"})
    home.start()
    wait_for(lambda: "45009" in error(), 120)
    home.kill()
    fake.always = None
    home.start()
    wait_for(lambda: not home.view("status")["undelivered"], 120)
    assert [card["text"] for card in fake.messages.values()] == ["It is done."]
    assert len({request.body["id"] for request in fake.requests}) == len(home.view("runs")) == 1
    assert KEY not in all_that_is_told(home) + home.stored_text()


def test_an_answer_in_the_cli_edits_the_discord_message(home, fake):
    start(home, fake.url("discord"), "discord", 'tell = "never"')
    home.emit("job", report=ASK)
    wait_for(lambda: fake.messages and not home.view("status")["undelivered"], 120)
    home.run("answer", "c1", 3)
    wait_for(lambda: fake.requests[-1].method == "PATCH", 120)
    (message,) = fake.messages.values()
    assert "Three" in message["content"] and "Four" not in message["content"]


def test_the_page_has_every_setting_and_a_valid_example(home):
    page = (Path(__file__).parents[3] / "docs/webhooks.md").read_text("utf-8")
    assert not [key for key in WebhookSettings.model_fields if f"| `{key}` |" not in page]
    home.configure('agent = "demo"\n' + re.findall(r"```toml\n(.*?)```", page, re.DOTALL)[0])
    home.run("check")
