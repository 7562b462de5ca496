"""The chat platforms, through the real daemon."""

import copy
import json
import subprocess

import pytest

from tests.support.bots import FAKES
from tests.support.fake_dingtalk import FakeDingTalk
from tests.support.fake_platform import GROUP
from tests.support.fake_wecom import FakeWeCom
from tests.support.home import AUTOLOOP, wait_for


def start(home, fake, robot=False, tables=""):
    table, env = fake.config("phone", robot)
    home.env |= env
    home.configure_stub(top='notify = ["phone"]', tables=table + tables)
    home.start()


def ask(home, **question):
    asked = {"title": "Merge now?", "text": "CI is green.", "options": ["Merge", "Wait"]} | question
    home.emit(report={"outcome": "ask", "summary": "The fix is ready.", "ask": asked})


def faults(home):
    return " ".join(plugin["error"] for plugin in home.view("status")["plugins"])


def assert_no_secret(home, fake):
    shown = home.stored_text() + home.daemon_output() + json.dumps(home.view("status"))
    assert "canary" not in shown and all("canary" in secret for secret in fake.secrets)


@pytest.mark.parametrize("platform", FAKES)
def test_two_people_are_asked_and_the_first_answer_wins(home, platform):
    with platform() as fake:
        start(home, fake)
        fake.say("mallory", "/loop every hour empty the trash")
        for person in ("alice", "bob"):
            fake.pair(home, person)
        ask(home)
        hers, his = (fake.wait(person, "Merge now?", buttons=True) for person in ("alice", "bob"))
        stale = copy.deepcopy(his)
        fake.drop()
        fake.tokens.clear()
        fake.press(hers, 1, "mallory", wait=False)
        assert "Wait" in (fake.press(hers, 2, "alice") or fake.wait("alice", "Answered").text)
        assert "first answer stands" in (fake.press(stale, 1, "bob") or fake.wait("bob", "already").text)
        assert home.call("r2")["input"]["answer"]["answer"] == "Wait"

        result = fake.wait("alice", "It is done.")
        fake.say("alice", "what did you do?", reply_to=result)
        assert "what did you do?" in home.call("r3")["prompt"]
        assert (
            home.call("r3")["env"]["AUTOLOOP_CONVERSATION"] == home.call("r1")["env"]["AUTOLOOP_CONVERSATION"]
        )

        assert (fake.received("mallory"), fake.connections, faults(home)) == ([], 2, "")
        assert not [message for message in fake.received("alice") if "notify_" in message.text]
        assert_no_secret(home, fake)


@pytest.mark.parametrize("platform", FAKES)
def test_a_refused_card_shows_as_undelivered_and_is_resent_after_a_restart_without_a_rerun(home, platform):
    with platform() as fake:
        fake.trouble = 502, b"Bad Gateway"
        start(home, fake, robot=True)
        home.emit()
        wait_for(lambda: "502" in faults(home))
        assert home.view("status")["undelivered"]["phone"]
        home.kill()

        said = f"refused: {fake.url}{fake.robot_path}"
        fake.trouble = 200, {"code": 93000, "msg": said, "errcode": 93000, "errmsg": said}
        home.start()
        wait_for(lambda: "93000" in faults(home))
        assert home.view("status")["undelivered"]["phone"] and not fake.received()
        home.stop()

        fake.trouble = None
        home.start()
        wait_for(lambda: not home.view("status")["undelivered"])
        assert sum("It is done." in message.text for message in fake.received()) == 1
        assert len(home.view("runs")) == 1
        assert_no_secret(home, fake)


def test_a_loop_made_in_dingtalk_reports_after_its_reply_address_has_expired(home):
    with FakeDingTalk() as fake:
        start(home, fake, tables='[loops]\nplanners = ["words"]\npermissions = "full"\n')
        (home.calls_folder / "script.json").write_text("{}")
        fake.pair(home, "alice")
        fake.say("alice", "/loop every 3 days check the build")
        fake.press(fake.wait("alice", "check the build", buttons=True), 1, "alice")
        wait_for(lambda: home.view("status")["loops"])
        home.stop()
        assert home.view("runs") == []

        fake.sessions.clear()
        fake.tokens.clear()
        home.move_clock(3 * 86400)
        home.start()
        fake.wait("alice", "It is done.")
        assert not [request for request in fake.requests if "Session" in request.path]
        assert_no_secret(home, fake)


@pytest.mark.parametrize(("robot", "most_bytes"), [(True, 2048), (False, 2048), (False, 20_480)])
def test_a_long_question_on_wecom_keeps_its_choices_and_the_way_to_answer(home, robot, most_bytes):
    text = "背景" + "很长的说明" * 599 + "怎么办"
    with FakeWeCom() as fake:
        fake.markdown_bytes = most_bytes
        start(home, fake, robot)
        if not robot:
            fake.pair(home, "alice")
        ask(home, text=text, options=["保留", "删除"])
        shown = fake.wait(GROUP if robot else "alice", "怎么办", buttons=not robot)
        assert (text in shown.text) == (most_bytes > 2048)
        assert "背景" in shown.text and "1. 保留\n2. 删除" in shown.text
        assert ("autoloop answer c1" if robot else "c1 1") in shown.text


def test_a_link_on_dingtalk_picks_its_own_option_among_numbers(home):
    with FakeDingTalk() as fake:
        start(home, fake)
        fake.pair(home, "alice")
        ask(home, options=["2", "3"])
        fake.press(fake.wait("alice", buttons=True), 2, "alice")
        assert home.call("r2")["input"]["answer"]["answer"] == "3"


def test_an_evicted_daemon_says_so_and_stays_away(home):
    with FakeWeCom() as fake:
        start(home, fake)
        fake.pair(home, "alice")
        fake.evict()
        assert "another program" in home.card("notice")["text"]
        wait_for(lambda: faults(home).count("another program") == 2)
        assert "another program" in home.run("status").stdout
        assert (fake.connections, fake.socket) == (1, None)


@pytest.mark.parametrize("platform", FAKES)
def test_the_test_card_is_answered(home, platform):
    with platform() as fake:
        start(home, fake)
        fake.pair(home, "alice")
        with subprocess.Popen(
            [*AUTOLOOP, "test-card", "phone"], env=home.env, stdout=subprocess.PIPE
        ) as command:
            fake.press(fake.wait("alice", buttons=True), 1, "alice")
            assert b"It was answered." in command.communicate()[0]
