"""The vendor's SDK proves the fake, and our client then goes through the same script."""

from pathlib import Path

from autoloop_core.api import Click, Message
from tests.support.bots import QUESTION, Rig, vendor_sdk
from tests.support.fake_feishu import FakeFeishu, parsed

WORDS = "合并吗？" * 40  # so that a piece ends inside a character


def script(fake, ask=lambda: None, close=lambda message: None):
    """What the bot sent, less the cards themselves."""
    fake.until(lambda: fake.pings)
    assert fake.say("alice", WORDS, pieces=7)["code"] == 200
    ask()
    question = fake.wait("alice", WORDS)
    assert question.buttons == ["1. Merge", "2. Wait"]
    assert fake.press(question, 2, "alice", pieces=2) == "Taken."
    assert not question.buttons
    assert fake.say("alice", "Closed.", reply_to=question)["code"] == 200
    close(question)
    assert question.text == "Closed."
    calls = [
        (
            call.method,
            call.path.removesuffix(question.id),
            call.query,
            call.body | {"content": None, "uuid": None},
        )
        for call in fake.requests
    ]
    return calls, fake.frames[0], [sorted(parsed(frame)[1]) for frame in fake.frames]


def test_we_send_what_the_sdk_sends():
    with FakeFeishu() as fake, vendor_sdk(Path(__file__).with_name("sdk_bot.py"), fake.url):
        theirs = script(fake)

    def close(question):
        assert rig.input() == Click(QUESTION.ticket, 2, None, "alice")
        said = rig.input()
        rig.update(said.replies_to, Message(said.text))

    with FakeFeishu() as fake, Rig(fake) as rig:
        rig.listen()
        ours = script(fake, lambda: rig.send(QUESTION._replace(text=rig.input().text)), close)
    assert ours == theirs
