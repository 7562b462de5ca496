import pytest

from autoloop_core.api import Message
from autoloop_plugins.notify_dingtalk.robot import signature
from tests.support.bots import QUESTION, Rig, greeted
from tests.support.fake_dingtalk import SAY, FakeDingTalk


@pytest.fixture
def fake():
    with FakeDingTalk() as made:
        yield made


def test_the_robots_signature():
    assert signature("SECdemo", 1700000000000) == "lOvVf9TQCVugV68mGbSZCg0gzOl1SVjxWi1MyVZCUuA="


def test_a_link_says_only_the_card_and_the_number(fake):
    with Rig(fake) as rig:
        rig.send(QUESTION._replace(options=("stop everything", "x)(y")))
    assert fake.wait("alice").wire.links == [f"{SAY}c12%201", f"{SAY}c12%202"]


def test_all_but_a_question_arrives_letter_for_letter(fake):
    text = "Run `ls *.py` in __init__ <here>\n# done"
    with Rig(fake) as rig:
        rig.send(Message(text))
    assert fake.wait("alice").text == text


def test_speech_and_rich_text_are_heard_and_an_outsider_is_not(fake):
    with greeted(fake) as rig:
        fake.say("outsider", "hello", senderStaffId=None)
        for kind, content in (
            ("audio", {"recognition": "暂停 日报"}),
            ("richText", {"richText": [{"text": "暂停 "}, {"type": "picture"}, {"text": "日报"}]}),
        ):
            fake.say("alice", "", msgtype=kind, content=content)
            said = rig.input()
            assert (said.person, said.name, said.text) == ("alice", "Alice", "暂停 日报")


def test_a_filtered_message_is_replaced_by_word_of_it(fake):
    fake.troubles = [(200, {"errcode": 430101, "errmsg": "unsafe link"})]
    with Rig(fake, robot=True) as rig:
        rig.send(QUESTION)
    assert fake.wait().text.startswith("c12\n\nThe content filter")
