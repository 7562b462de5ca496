import pytest

from autoloop_core.api import BadInput, Message, Unavailable
from tests.support.bots import QUESTION, Rig, greeted
from tests.support.fake_wecom import FakeWeCom, refusal

FINE = (200, None)


@pytest.fixture
def fake():
    with FakeWeCom() as made:
        yield made


def test_an_evicted_connection_stays_down_and_says_so(fake):
    with greeted(fake) as first, greeted(fake) as second:
        for error in (first.failure(), first.listen().failure()):
            assert type(error) is BadInput and "another program" in str(error)
        with pytest.raises(BadInput, match="another program"):
            first.send(QUESTION)
        second.send(QUESTION)
        assert fake.connections == 2


def test_a_send_waits_for_the_connection(fake):
    fake.writers.add("alice")
    with Rig(fake) as rig:
        rig.listen().send(Message("Good morning."))
    assert fake.wait("alice").text == "Good morning."


def test_a_second_try_sends_only_the_buttons_that_were_missing(fake):
    with greeted(fake) as rig:
        fake.troubles = [FINE, (200, refusal(-1, "system busy"))]
        with pytest.raises(Unavailable):
            rig.send(QUESTION, key="same")
        rig.send(QUESTION, key="same")
        (question,) = fake.received("alice")
        assert question.buttons == ["1. Merge", "2. Wait"]


def test_buttons_that_arrived_before_a_restart_count_as_sent(fake):
    for _ in range(2):
        with greeted(fake) as rig:
            rig.send(QUESTION, key="same")
        fake.until(lambda: not fake.socket)
    assert rig.context.reports["buttons"] is None
    assert sum(bool(message.buttons) for message in fake.received("alice")) == 1


def test_refused_buttons_are_reported_and_do_not_hold_up_the_question(fake):
    with greeted(fake) as rig:
        fake.troubles = [FINE, (200, refusal(40058, "invalid card"))]
        rig.send(QUESTION)
        assert "1. Merge\n2. Wait" in fake.wait("alice").text
        assert "type the answers" in str(rig.context.reports["buttons"])


def test_speech_and_mixed_messages_are_heard(fake):
    items = [{"msgtype": "image"}, {"msgtype": "text", "text": {"content": "暂停"}}]
    with greeted(fake) as rig:
        fake.say("alice", "", msgtype="voice", voice={"content": "暂停"})
        fake.say("alice", "", msgtype="mixed", mixed={"msg_item": items})
        assert [rig.input().text for _ in range(2)] == ["暂停", "暂停"]
