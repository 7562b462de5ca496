"""The vendor's SDK proves the fake, and our client then goes through the same script."""

import json
from pathlib import Path

from autoloop_core.api import Message
from tests.support.bots import QUESTION, Rig, vendor_sdk
from tests.support.fake_dingtalk import FakeDingTalk


def script(fake, ask=lambda: None, repeat=lambda: None):
    """What the bot sent, but for its messages: the SDK has no call that sends one unprompted."""
    assert fake.exchange("SYSTEM", "ping", {"opaque": "123-abc"}) == {"opaque": "123-abc"}
    assert fake.say("alice", "合并吗？") == {"response": None}
    ask()
    question = fake.wait("alice", "合并吗？")
    assert question.buttons == ["1. Merge", "2. Wait"]
    fake.press(question, 2, "alice")
    repeat()
    fake.wait("alice", "alice said c12 2")
    acknowledgements = [json.loads(frame) for frame in fake.frames]
    fake.ask_to_reconnect()
    fake.connected(2)
    optional = {"ua": None, "localIp": None}
    calls = [(call.path, call.body | optional) for call in fake.requests if "/robot/" not in call.path]
    return calls, [(ack["code"], ack["headers"], json.loads(ack["data"])) for ack in acknowledgements]


def test_we_send_what_the_sdk_sends():
    with FakeDingTalk() as fake, vendor_sdk(Path(__file__).with_name("sdk_bot.py"), fake.url):
        theirs = script(fake)

    def repeat():
        said = rig.input()
        rig.send(Message(f"{said.person} said {said.text}"))

    with FakeDingTalk() as fake, Rig(fake) as rig:
        rig.listen()
        ours = script(fake, lambda: rig.send(QUESTION._replace(text=rig.input().text)), repeat)
    assert ours == theirs
