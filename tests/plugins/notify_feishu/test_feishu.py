from contextlib import suppress

import pytest
import trio
from hypothesis import given
from hypothesis import strategies as st

from autoloop_core.api import BadInput, Click, SocketRefused, Unavailable
from autoloop_core.api.document import Doc
from autoloop_plugins.notify_feishu.app import _said
from autoloop_plugins.notify_feishu.connection import Pieces
from autoloop_plugins.notify_feishu.frames import Frame, decode, encode
from autoloop_plugins.notify_feishu.robot import signature
from tests.support.bots import ANSWERED, QUESTION, Rig, greeted
from tests.support.fake_feishu import FakeFeishu, refusal

PING = "08001000180720002a0c0a0474797065120470696e67"
ACK = "080110ac02180720012a0d0a047479706512056576656e74420c7b22636f6465223a3230307d"


@pytest.fixture
def fake():
    with FakeFeishu() as made:
        yield made


def test_frames_match_those_that_the_sdk_made():
    ack = Frame(1, 300, 7, 1, {"type": "event"}, b'{"code":200}')
    for made, frame in ((PING, Frame(0, 0, 7, 0, {"type": "ping"})), (ACK, ack)):
        assert (encode(frame).hex(), decode(bytes.fromhex(made))) == (made, frame)


@given(st.integers(0, len(ACK) // 2), st.binary(max_size=12))
def test_a_damaged_frame_is_refused_or_can_be_given_back(at, damage):
    with suppress(ValueError):
        frame = decode(bytes.fromhex(ACK)[:at] + damage)
        assert decode(encode(frame))[:6] == frame[:6]


async def test_pieces_are_kept_apart_and_not_for_long(autojump_clock):
    def piece(name, index, total=2):
        headers = {"message_id": name, "sum": str(total), "seq": str(index)}
        return pieces.whole(Frame(0, 0, 7, 1, headers, f"{name}{index}".encode()))

    pieces = Pieces()
    found = [piece("a", 1), piece("b", 0), piece("a", 1), piece("a", 2), piece("a", 0)]
    assert found == [None, None, None, None, b"a0a1"]
    await trio.sleep(6)
    assert piece("b", 1) is None
    assert not any(piece("endless", index, 1000) for index in range(1000))


def test_the_robots_signature():
    assert signature("demo", 1700000000) == "8oT2n3SMKFfEnDoiwer8BUM/SjKLwe9SqoEIHlhDTKo="


def test_a_second_try_makes_no_second_card_and_the_card_can_be_closed(fake):
    with Rig(fake) as rig:
        sent = rig.send(QUESTION, key="same")
        assert rig.send(QUESTION, key="same") == sent
        rig.update(sent, ANSWERED)
        (card,) = fake.received("alice")
        assert (card.buttons, card.wire.box) == ([], None) and "Answered: Wait" in card.text
        with pytest.raises(BadInput):
            rig.update("recalled", ANSWERED)


def test_the_text_box_answers_and_so_does_a_click_in_a_card_frame(fake):
    with greeted(fake) as rig:
        rig.send(QUESTION)
        rig.send(QUESTION._replace(typed=False))
        typed, buttons_only = fake.received("alice")
        assert buttons_only.wire.box is None
        fake.submit(typed, "after\nlunch", "alice")
        assert rig.input() == Click(QUESTION.ticket, None, "after\nlunch", "alice")
        fake.press(buttons_only, 1, "alice", frame_type="card")
        assert rig.input().option == 1


def test_a_click_that_names_no_one_never_reaches_the_core(fake):
    with greeted(fake) as rig:
        rig.send(QUESTION)
        fake.press(fake.wait("alice"), 1, "")
        assert rig.context.inputs.empty()


def test_a_formatted_message_is_heard_as_its_words(fake):
    link = {"tag": "a", "text": "the page", "href": "https://example.com/"}
    lines = [[{"tag": "text", "text": "/loop hourly"}], [{"tag": "text", "text": "- check "}, link]]
    with greeted(fake) as rig:
        fake.say("alice", "", content={"title": "", "content": lines})
        assert rig.input().text == "/loop hourly\n- check the page (https://example.com/)"


def test_what_could_not_be_stored_is_asked_for_again(fake):
    def full_disk():
        raise Unavailable("the disk is full")

    with greeted(fake) as rig:
        rig.context.storing = full_disk
        assert fake.say("alice", "stop it") == {"code": 500}


def test_a_refused_card_arrives_with_less(fake):
    with Rig(fake) as rig:
        fake.troubles = [refusal(230099)]
        rig.send(QUESTION)
        fake.forbidden = "CI"
        rig.send(QUESTION)
        fake.forbidden = "Merge"
        rig.send(QUESTION)
    simple, without_text, bare = fake.received("alice")
    assert simple.text == "Merge now?\n\nCI is green.\n\n1. Merge\n2. Wait\n\nOr send: c12 1"
    assert "content filter" in without_text.text and without_text.buttons == ["1. Merge", "2. Wait"]
    assert bare.text.startswith("c12\n\nThe content filter")


@pytest.mark.parametrize(
    ("headers", "kind"),
    [
        ({"Handshake-Status": "514", "Handshake-Autherrcode": "1000040350"}, BadInput),
        ({"Handshake-Status": "403"}, BadInput),
        ({"Handshake-Status": "514", "Handshake-Autherrcode": "1"}, SocketRefused),
    ],
)
def test_a_refused_handshake_is_told_apart(fake, headers, kind):
    fake.refusal = headers
    with Rig(fake) as rig:
        error = rig.listen().failure()
    assert type(error) is kind and "canary" not in str(error)


def test_a_name_that_looks_like_a_mention_stays_a_name():
    names = {"@_user_1": "Bo", "@_user_10": "_user_1"}
    message = {"message_id": "m", "chat_type": "p2p", "content": '{"text": "@_user_10 @_user_1 @_user_2"}'}
    message["mentions"] = [{"key": key, "name": name} for key, name in names.items()]
    sender = {"sender_type": "user", "sender_id": {"open_id": "ou"}}
    assert _said(Doc({"sender": sender, "message": message})).text == "@_user_1 @Bo @_user_2"
