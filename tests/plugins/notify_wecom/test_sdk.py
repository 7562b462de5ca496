"""The vendor's SDK proves the fake, and our client then goes through the same script."""

import json
from pathlib import Path

from autoloop_core.api import Click
from autoloop_plugins.notify_wecom import connection
from tests.support.bots import QUESTION, Rig, vendor_sdk
from tests.support.fake_wecom import FakeWeCom


def script(fake, ask=lambda: None):
    """What the presser was told, and the shape of each kind of frame that the bot sent."""
    fake.until(lambda: fake.pings)
    fake.say("alice", "合并吗？")
    ask()
    question = fake.wait("alice", "合并吗？", buttons=True)
    assert question.buttons == ["1. Merge", "2. Wait"]
    told = fake.press(question, 2, "alice", nested=False)
    assert question.buttons == ["✓"]
    frames = map(json.loads, list(fake.frames))
    # The chat's type is optional.
    return told, {
        (frame["cmd"], *frame, *sorted(set(frame.get("body", ())) - {"chat_type"})) for frame in frames
    }


def test_we_send_what_the_sdk_sends(monkeypatch):
    with FakeWeCom() as fake, vendor_sdk(Path(__file__).with_name("sdk_bot.py"), fake.socket_url):
        told, theirs = script(fake)
    assert told == "alice chose 2"
    monkeypatch.setattr(connection, "PING_SECONDS", 0.5)
    with FakeWeCom() as fake, Rig(fake) as rig:
        rig.listen()
        told, ours = script(fake, lambda: rig.send(QUESTION._replace(text=rig.input().text)))
        assert (told, rig.input()) == ("Answered: Wait", Click(QUESTION.ticket, 2, None, "alice"))
    assert ours == theirs
