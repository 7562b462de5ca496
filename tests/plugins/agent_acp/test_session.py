"""The protocol, against a scripted agent with no process. The real ones are in tests/real."""

import json
import sys
from collections import deque
from contextlib import asynccontextmanager
from pathlib import Path

import pytest
import trio
from pydantic import ValidationError

from autoloop_core.api import Access, BadInput, Exit, Usage
from autoloop_plugins.agent_acp import presets, steering
from autoloop_plugins.agent_acp.agent import AcpAgent, AcpSettings
from autoloop_plugins.agent_cli.steering import STEERING_FILES
from tests.support.local_turn import LocalTurn
from tests.support.real_agents import write

DONE = {"result": {"stopReason": "end_turn"}}
OPTIONS = [{"optionId": kind, "kind": kind} for kind in ("allow_always", "allow_once", "reject_once")]


def update(kind, **fields):
    return {"method": "session/update", "params": {"update": {"sessionUpdate": kind, **fields}}}


def says(text):
    return update("agent_message_chunk", content={"type": "text", "text": text})


def asks(kind, *paths, options=OPTIONS):
    call = {"toolCallId": "c1", "kind": kind, "locations": [{"path": path} for path in paths]}
    return {
        "id": "q",
        "method": "session/request_permission",
        "params": {"toolCall": call, "options": options},
    }


def error(code, message="no"):
    return {"error": {"code": code, "message": message}}


class ScriptedTurn(LocalTurn):
    """Each call is answered with the messages in `script` under its method. Where they run out, it hangs."""

    def __init__(self, person):
        super().__init__(person)
        self.sent, self.waiting = [], deque()
        self.script = {
            "initialize": [{"result": {"protocolVersion": 1, "agentCapabilities": {"loadSession": True}}}],
            "session/new": [{"result": {"sessionId": "s1"}}],
            "session/prompt": [says("words"), DONE],
        }

    @asynccontextmanager
    async def converse(self, argv, env):
        yield self

    async def send(self, line):
        self.sent.append(message := json.loads(line))
        for reply in self.script.get(message["method"], [error(-32601)]) if "method" in message else ():
            is_answer = isinstance(reply, dict) and "method" not in reply
            self.waiting.append({"id": message.get("id")} | reply if is_answer else reply)

    async def receive(self):
        if not self.waiting:
            await trio.sleep_forever()
        message = self.waiting.popleft()
        return message if isinstance(message, str | Exit) else json.dumps(message)

    def answers(self):
        return [message.get("result") or message["error"] for message in self.sent if "method" not in message]

    async def run(self, **settings):
        return await AcpAgent(AcpSettings(**settings or {"argv": ["agent"]})).run(self)


@pytest.fixture
def turn(tmp_path):
    return ScriptedTurn(tmp_path.resolve() / "person")


async def test_the_last_message_is_what_follows_the_last_tool_and_noise_is_passed_over(turn):
    noise = ["plain text", "[" * 100_000, "null", {"method": "own/thing", "id": 9}, update("plan")]
    turn.script["session/prompt"] = [says("before"), update("tool_call"), *noise, says("a"), says("b"), DONE]
    result = await turn.run()
    assert (result.text, result.failure, turn.handles) == ("ab", None, ["s1"])
    assert turn.answers() == [{"code": -32601, "message": "Method not found"}]


async def test_a_request_whose_id_is_no_id_gets_no_reply(turn):
    turn.script["session/prompt"] = [{"method": "own/thing", "id": [[]]}, says("a"), DONE]
    assert ((await turn.run()).text, turn.answers()) == ("a", [])


async def test_a_replayed_history_is_neither_a_message_nor_a_cost(turn):
    turn.handle, turn.memo = "s1", {"usd": 2}
    turn.script["session/load"] = [says("an old report"), asks("execute"), {"result": None}]
    turn.script["session/prompt"] = [update("usage_update", cost={"amount": 2.5, "currency": "USD"}), DONE]
    result = await turn.run()
    assert (result.text, result.usage, result.memo) == ("", Usage(usd=0.5), {"usd": 2.5})
    assert turn.answers() == [{"outcome": {"outcome": "cancelled"}}]


async def test_an_agent_that_cannot_load_leaves_no_handle(turn):
    turn.script["initialize"] = [{"result": {"protocolVersion": 1}}]
    assert ((await turn.run()).text, turn.handles) == ("words", [])


@pytest.mark.parametrize(
    ("method", "replies", "kind", "words"),
    [
        ("initialize", [], "error", "known format"),
        ("initialize", [{"result": {"protocolVersion": 2}}], "error", "known format"),
        ("initialize", ["All done!", Exit(0, "", "")], "error", "known format"),
        ("session/new", [{"result": {}}], "error", "known format"),
        ("session/new", [error(-32000)], "login", "run `agent`"),
        ("session/load", [error(-32002)], "lost", "s0"),
        ("session/load", [error(-32000)], "login", "log in"),
        ("session/set_model", [error(-32601)], "error", "offers no choice"),
        ("session/prompt", [says("words"), {"result": {}}], "error", "known format"),
        ("session/prompt", [{"result": {"stopReason": "refusal"}}], "error", "refused"),
        ("session/prompt", [error(429)], "usage", "no"),
        ("session/prompt", [Exit(9, "", "out of memory")], "error", "code 9: out of memory"),
    ],
)
async def test_a_failure_is_named(turn, autojump_clock, method, replies, kind, words):
    turn.script[method] = replies
    turn.handle, turn.model = ("s0" if "load" in method else None), ("big" if "model" in method else None)
    failure = (await turn.run()).failure
    assert failure.kind == kind and words in failure.message


@pytest.mark.parametrize(
    ("access", "message", "chosen"),
    [
        (Access("full"), asks("execute"), "allow_once"),
        (Access("full"), asks("execute", options=OPTIONS[:1]), None),
        (Access("edit"), asks("execute", "a"), "reject_once"),
        (Access("edit"), asks("switch_mode"), "reject_once"),
        (Access("edit"), asks("delete", "a"), "allow_once"),
        (Access("edit"), asks("move", "a", "/tmp/a"), "reject_once"),
        (Access("edit"), asks("delete"), "reject_once"),
        (Access("read"), asks("delete", "a"), "reject_once"),
        (Access("read"), asks("read", "a"), "allow_once"),
        (Access("read"), asks("fetch"), "reject_once"),
        (Access("read", True), asks("fetch"), "allow_once"),
    ],
)
async def test_a_request_is_answered_from_the_level(turn, autojump_clock, access, message, chosen):
    turn.access, turn.script["session/prompt"] = access, [message, says("words"), DONE]
    await turn.run(preset="qwen")
    assert [answer["outcome"].get("optionId") for answer in turn.answers()] == [chosen]


async def test_a_turn_that_a_refusal_ends_is_told_to_go_on_but_not_for_ever(turn):
    turn.tools, turn.script["session/prompt"] = False, [asks("read", "a"), DONE]
    assert (await turn.run()).text == ""
    assert [answer["outcome"]["optionId"] for answer in turn.answers()] == ["reject_once"] * 21


async def test_the_probe_opens_a_session_and_sends_no_prompt(turn):
    agent = AcpAgent(AcpSettings(argv=["agent"], env=["OWN_*"]))
    turn.environ |= {"OWN_KEY": "hush", "OTHER_KEY": "hush"}
    assert agent.login_variables(turn) == ["OWN_KEY"]
    assert await agent.probe(turn)
    assert [message["method"] for message in turn.sent] == ["initialize", "session/new"]
    turn.script["session/new"] = [error(-32000)]
    with pytest.raises(BadInput, match="log in"):
        await agent.probe(turn)


@pytest.mark.posix
def test_only_a_preset_holds_a_level_below_full():
    with pytest.raises(BadInput, match='permissions = "full"'):
        AcpAgent(AcpSettings(argv=["gemini", "--acp"])).fit(Access("read"))
    assert "without one" in AcpAgent(AcpSettings(preset="gemini")).fit(Access("read"))
    with pytest.raises(ValidationError, match="argv"):
        AcpSettings()


@pytest.mark.posix
async def test_what_an_agent_would_search_unasked_is_refused(turn):
    turn.access = Access("read", readable=(str(turn.person),))
    with pytest.raises(BadInput, match="narrower"):
        await turn.run(preset="qwen")
    turn.access = Access("read")
    write(turn.person / ".gemini/settings.json", '{"context": {"includeDirectories": ["~"]}}')
    with pytest.raises(BadInput, match="includeDirectories"):
        await turn.run(preset="gemini")
    turn.environ["GEMINI_CLI_HOME"] = str(moved := turn.person / "moved")
    moved.mkdir()
    (turn.person / ".gemini").rename(moved / ".gemini")
    with pytest.raises(BadInput, match="includeDirectories"):
        await turn.run(preset="gemini", env=["GEMINI_CLI_HOME"])


@pytest.mark.posix
async def test_a_folder_that_gemini_would_take_for_two_is_refused(turn):
    turn.access = Access("read", readable=(str(write(turn.person / "notes,old/a", "").parent),))
    with pytest.raises(BadInput, match="comma"):
        await turn.run(preset="gemini")


@pytest.mark.posix
async def test_a_login_that_was_moved_into_the_workdir_is_hidden_too(turn):
    turn.access, turn.environ["XDG_DATA_HOME"] = Access("read"), str(turn.folder / "data")
    with pytest.raises(BadInput, match="narrower"):
        await turn.run(preset="opencode")


async def test_qwen_keeps_the_administrator_s_settings(turn, tmp_path, monkeypatch):
    write(tmp_path / "system/settings.json", '{"permissions": {"deny": ["WebFetch"]}}')
    monkeypatch.setitem(presets.QWEN_SYSTEM_FOLDERS, sys.platform, str(tmp_path / "system"))
    start = presets.start_qwen(turn, True, tmp_path)
    given = json.loads(Path(start.env["QWEN_CODE_SYSTEM_SETTINGS_PATH"]).read_bytes())["permissions"]
    assert given["deny"] == ["WebFetch"] and "read_file" in given["ask"]


def test_it_keeps_out_the_same_files_as_the_command_line_agents():
    assert steering.STEERING_FILES == STEERING_FILES
