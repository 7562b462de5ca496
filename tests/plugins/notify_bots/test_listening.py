"""What holds for every chat platform's long connection."""

import time
from contextlib import suppress

import pytest
from websockets.exceptions import ConnectionClosed

from autoloop_core.api import BadInput, Clicked, Message, Unavailable
from autoloop_core.host import http
from autoloop_core.host.websocket import LONGEST_MESSAGE
from autoloop_plugins.notify_dingtalk import stream
from autoloop_plugins.notify_feishu import connection as feishu
from autoloop_plugins.notify_wecom import connection as wecom
from tests.support.bots import FAKES, QUESTION, Rig, greeted
from tests.support.fake_feishu import FakeFeishu
from tests.support.fake_wecom import FakeWeCom

BROKEN = [
    b"",
    b"\xff" * 20,
    b"\x08\x01\x10",
    "not JSON",
    "[" * 100_000,
    "null",
    '{"cmd": 1, "type": [], "headers": 2, "body": "x"}',
    '{"cmd": "aibot_msg_callback", "body": {"chattype": "single", "from": 1}}',
    '{"type": "CALLBACK", "headers": {"topic": "/v1.0/im/bot/messages/get"}, "data": "{"}',
]


@pytest.fixture(params=FAKES)
def fake(request):
    with request.param() as made:
        yield made


def test_only_direct_messages_are_heard_and_a_repeat_keeps_its_id(fake):
    with greeted(fake) as rig:
        fake.say("bob", "in the group", group=True)
        for _ in range(2):
            fake.say("bob", "每天 9 点", id="same")
            said = rig.input()
            assert said[:3] == ("bob", "每天 9 点", "same")
        assert fake.use == "wecom" or abs(said.at - time.time()) < 600


def test_a_reply_names_the_message_that_it_answers(fake):
    with greeted(fake) as rig:
        sent = rig.send(Message("The report is ready."))
        fake.say("alice", "restart it", reply_to=fake.wait("alice", "report"))
        said = rig.input()
        assert said.replies_to == sent and (sent or said.quoted == "The report is ready.")


def test_nothing_is_acknowledged_before_it_is_stored(fake):
    def storing():
        time.sleep(0.2)  # for an acknowledgement that went too early to arrive
        seen.append(dict(fake.replies) or returned[:])

    seen, returned = [], []
    with greeted(fake) as rig:
        rig.send(QUESTION)
        rig.context.storing = storing
        returned.append(fake.press(fake.wait("alice", buttons=True), 1, "alice"))
        rig.input()
    assert seen == [[]]


def test_broken_frames_cost_nothing_and_one_too_large_costs_a_reconnect(fake):
    with greeted(fake) as rig:
        for frame in BROKEN:
            fake.push(frame)
        fake.say("alice", "still there?")
        assert (rig.input().text, fake.connections) == ("still there?", 1)
        fake.push("x" * (LONGEST_MESSAGE + 1))
        assert type(rig.failure()) is Unavailable
        rig.listen()
        fake.connected(2)
        fake.say("alice", "and now?")
        assert rig.input().text == "and now?"


def test_a_cut_connection_is_a_passing_fault_that_names_no_ticket(fake):
    with greeted(fake) as rig:
        fake.drop()
        error = rig.failure()
        assert (type(error), str(error)) == (
            Unavailable,
            "the connection to 127.0.0.1 has closed (code 1006)",
        )


def test_a_silent_connection_is_given_up(fake, monkeypatch):
    monkeypatch.setattr(wecom, "PING_SECONDS", 0.1)
    monkeypatch.setattr(stream, "PING_SECONDS", 0.1)
    fake.ping_seconds = 1
    with greeted(fake) as rig:
        socket = fake.socket
        monkeypatch.setattr(feishu, "GRACE_SECONDS", 0)
        monkeypatch.setattr(wecom, "ANSWER_SECONDS", 0.1)
        monkeypatch.setattr(http, "TIMEOUT_SECONDS", 0.1)
        fake.silent = True
        socket.protocol.receive_data = lambda data: None  # so that it sends no pong either
        with suppress(ConnectionClosed):
            socket.send("the last word")
        error = rig.failure()
        assert type(error) is Unavailable and "check the network" in str(error)


def test_wrong_credentials_name_their_keys_in_the_same_words_each_time(fake):
    with Rig(fake) as rig:
        rig.context.env[f"{fake.use.upper()}_SECRET"] = "canary-wrong"
        first, second = (rig.listen().failure() for _ in range(2))
    assert type(first) is BadInput and f"`{fake.secret_key}`" in str(first)
    assert str(first) == str(second)


@pytest.mark.parametrize("platform", [FakeFeishu, FakeWeCom])
def test_a_stranger_is_told_nothing_and_a_second_answerer_is_told_so(platform):
    with platform() as fake, greeted(fake) as rig:
        rig.send(QUESTION)
        question, closed = fake.wait("alice", buttons=True), rig.context.outcome.message
        rig.context.outcome = Clicked("stranger")
        assert fake.press(question, 1, "mallory", wait=False) == ""
        assert rig.input().person == "mallory"
        rig.send(Message("Anything sent for the click has arrived before this."))
        assert question.buttons == ["1. Merge", "2. Wait"]
        rig.context.outcome = Clicked("invalid", "No such option.", QUESTION)
        assert fake.press(question, 1, "alice") == "No such option."
        assert question.buttons == ["1. Merge", "2. Wait"]
        rig.context.outcome = Clicked("late", "It has its answer: Wait", closed)
        assert fake.press(question, 1, "alice") == "It has its answer: Wait"
        assert "1. Merge" not in question.buttons
