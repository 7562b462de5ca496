"""What holds for every chat platform's robot and app as they send."""

import socket
from contextlib import contextmanager

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from autoloop_core.api import AutoloopError, BadInput, Message, RateLimited, Unavailable
from autoloop_core.api.bots import inert
from tests.support.bots import FAKES, QUESTION, Rig, greeted
from tests.support.fake_dingtalk import FakeDingTalk
from tests.support.fake_feishu import FakeFeishu
from tests.support.fake_platform import GROUP, ROBOT_KEY, rendered
from tests.support.fake_wecom import FakeWeCom

LIVE = """<at id=all></at> <at user_id="all"></at> <@all> <a href="weixin://bizmsgmenu?msgmenucontent=stop">a</a>
[Merge](dtmd://dingtalkclient/sendMessage?content=stop) DTMD://dingtalkclient/sendMessage?content=stop
![x](http://127.0.0.1/x.png) **bold** `code` ~~gone~~ <font color=red>red</font> &lt; \ud800

# heading
[ref]: http://127.0.0.1/
    code ] [ \\"""


@contextmanager
def sender(fake, robot):
    """A rig that can send, and whom it reaches."""
    with Rig(fake, robot=True) if robot else greeted(fake) as rig:
        yield rig, GROUP if robot else "alice"


@pytest.fixture(params=FAKES)
def fake(request):
    with request.param() as made:
        yield made


@pytest.fixture(params=["robot", "app"])
def route(request, fake):
    with sender(fake, request.param == "robot") as made:
        yield made


def test_a_question_has_its_options_and_only_an_app_gives_buttons(fake, route):
    rig, person = route
    rig.send(QUESTION)
    (shown,) = fake.received(person)
    assert all(part in shown.text for part in (QUESTION.title, QUESTION.text, QUESTION.footer))
    assert shown.buttons == (["1. Merge", "2. Wait"] if person else [])
    assert person or "1. Merge\n2. Wait" in shown.text


def test_an_agents_words_stay_text(fake, route):
    rig, person = route
    rig.send(Message(LIVE))
    rig.send(QUESTION._replace(text=LIVE, title=LIVE, options=(LIVE, "a](dtmd://x) [b", "[", "c\\")))
    line, question = fake.received(person)
    assert (line.markup, line.buttons, question.markup) == ([], [], [])
    assert len(question.buttons) == (4 if person else 0)
    assert "# heading" in line.text and "# heading" in question.text


@pytest.mark.parametrize("filler", ["汉", '"\n*😀'])
def test_a_huge_question_keeps_its_ends_its_options_and_the_way_to_answer(fake, route, filler):
    rig, person = route
    options = tuple(f"选项{number}{filler * 3000}" for number in range(6))
    rig.send(QUESTION._replace(text=f"开头{filler * 20_000}结尾", options=options))
    (shown,) = fake.received(person)
    parts = ["开头", "结尾", QUESTION.footer, *(f"{number + 1}. 选项{number}" for number in range(6))]
    assert [part for part in parts if part not in shown.text] == []


@pytest.mark.parametrize(
    "trouble",
    [(502, b"<h1>Bad Gateway</h1>"), (200, b"<h1>Sign in to the Wi-Fi</h1>"), (200, {}), (200, [0])],
)
def test_only_a_body_that_says_so_is_success(fake, trouble):
    fake.trouble = trouble
    for robot in (True,) if fake.use == "wecom" else (True, False):
        with Rig(fake, robot) as rig, pytest.raises(Unavailable):
            rig.send(QUESTION)


@pytest.mark.parametrize(
    ("platform", "robot", "trouble", "expected"),
    [
        (FakeFeishu, True, (200, {"code": 11232}), 10),
        (FakeFeishu, True, (200, {"code": 19024}), "keywords"),
        (FakeFeishu, False, (400, {"code": 99991400}, {"x-ogw-ratelimit-reset": 52}), 52),
        (FakeFeishu, False, (400, {"code": 230020}), 10),
        (FakeFeishu, False, (400, {"code": 230049}), None),
        (FakeFeishu, False, (429, {"code": 99991403}), "month"),
        (FakeFeishu, False, (400, {"code": 230013}), "availability"),
        (FakeDingTalk, True, (200, {"errcode": 410100}), 600),
        (FakeDingTalk, True, (200, {"errcode": -1}), None),
        (FakeDingTalk, True, (200, {"errcode": 310000}), "signing_secret"),
        (FakeDingTalk, False, (403, {"code": "Forbidden.AccessDenied.QpsLimitForApi"}), 60),
        (FakeDingTalk, False, (403, {"code": "Forbidden.AccessDenied.AccessTokenPermissionDenied"}), "grant"),
        (FakeDingTalk, False, (200, {"processQueryKey": "k", "flowControlledStaffIdList": ["alice"]}), 60),
        (FakeDingTalk, False, (200, {"processQueryKey": "k", "invalidStaffIdList": ["alice"]}), "visible"),
        (FakeWeCom, True, (200, {"errcode": 45009}), 60),
        (FakeWeCom, True, (429, b""), 60),
        (FakeWeCom, False, (200, {"errcode": 846607}), 60),
        (FakeWeCom, False, (200, {"errcode": -1}), None),
        (FakeWeCom, False, (200, {"errcode": 93006}), "visible"),
    ],
)
def test_a_refusal_says_what_to_do(platform, robot, trouble, expected):
    """Seconds to wait, the words of a fix, or None for trying again."""
    with platform() as fake, sender(fake, robot) as (rig, _), pytest.raises(AutoloopError) as raised:
        fake.trouble = trouble
        rig.send(QUESTION)
    assert raised.type is {int: RateLimited, str: BadInput}.get(type(expected), Unavailable)
    assert expected in (getattr(raised.value, "seconds", None),) or expected in str(raised.value)


def test_no_error_repeats_a_robots_address(fake):
    with Rig(fake, robot=True) as rig, socket.socket() as closed:
        closed.bind(("127.0.0.1", 0))
        name = f"{fake.use.upper()}_URL"
        address = rig.context.env[name]
        for wrong, kind, words in (
            (address + "-old", BadInput, "address"),
            (ROBOT_KEY, BadInput, "whole webhook address"),
            (
                address.replace(fake.url, f"http://127.0.0.1:{closed.getsockname()[1]}"),
                Unavailable,
                "reached",
            ),
            (address.replace(fake.url, "http://127.0.0.1:port"), AutoloopError, "whole webhook address"),
            (address.replace(fake.url, "http://127.0.0.1:99999"), AutoloopError, "whole webhook address"),
        ):
            rig.context.env[name] = wrong
            with pytest.raises(kind, match=words) as raised:
                rig.send(QUESTION)
            assert "canary" not in str(raised.value)


@pytest.mark.parametrize("platform", [FakeFeishu, FakeDingTalk])
def test_an_expired_token_costs_one_renewal(platform, monkeypatch):
    def renewals():
        return sum("token" in request.path.lower() for request in fake.requests)

    with platform() as fake, Rig(fake) as rig:
        rig.send(QUESTION)
        rig.send(QUESTION)
        fake.tokens.clear()
        rig.send(QUESTION)
        assert (len(fake.received("alice")), renewals()) == (3, 2)
        fake.tokens.clear()
        monkeypatch.setattr(fake, "issue", lambda _: "canary-never-valid")
        with pytest.raises(BadInput) as raised:
            rig.send(QUESTION)
        assert renewals() == 3 and "canary" not in str(raised.value)


PIECES = [
    *"*_`~[]()<>!#-+=|:&;\\ \t\n\r1.a汉",
    "\n\n",
    "    ",
    "&amp;",
    "](",
    "<b>",
    "---",
    "http://x",
    "\u2028",
]


@settings(max_examples=500)
@given(st.lists(st.sampled_from(PIECES), max_size=25).map("".join))
def test_inert_text_has_no_markup_and_loses_no_character(text):
    shown = rendered(inert(text))
    assert set(shown.markup) == set()
    assert len("".join(shown.text.split())) == len("".join(text.split()))


def test_inert_text_leaves_addresses_paths_and_names_as_they_are():
    text = "See https://example.com/a_b/~c?d=1&e=2#f, ~/code, C:\\Users\\me, my_name[0], (a < b)!"
    assert inert(text) == text
