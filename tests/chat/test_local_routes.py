import json
import re
from contextlib import closing

import pytest
import trio

from autoloop_core.actions import delivering
from autoloop_core.cli import terminal_chat
from autoloop_core.model.chat import TERMINAL, chat_of
from autoloop_core.store import outbox
from autoloop_core.store.log import Log
from tests.chat.story import LOOPS, script, tell_the_story
from tests.support.home import is_alive, wait_for
from tests.support.plugins import provide
from tests.support.routes import Editor, Terminal


@pytest.mark.parametrize("kind", [Terminal, Editor])
def test_the_story(home, kind):
    home.configure_stub(tables=LOOPS)
    home.start()
    with closing(kind(home)) as route:
        tell_the_story(home, route)


def test_results_go_to_notify_while_the_chat_is_closed_and_come_back_when_it_opens(home):
    sent = home.root / "sent"
    body = f"""    async def send(self, message, *_):
        with open({str(sent)!r}, "a") as file:
            file.write(message.card)"""
    provide(home, "notifier", "file", body)
    home.configure_stub(top='notify = ["file"]', tables=LOOPS)
    script(home, report={"outcome": "done", "summary": "All is well."})
    home.start()
    with closing(Terminal(home)) as terminal:
        terminal.say("/loop every 3 days check staging\nnow")
        terminal.expect("All is well")
        wait_for(lambda: len(home.view("cards")) == 1)
        terminal.say("/loops")
        terminal.expect("j1")
        # What is shown and not yet recorded would go to `notify` too.
        with Log(home.path / "autoloop.db") as log:
            wait_for(lambda: not outbox.chats(log))
        terminal.process.kill()
    home.run("job", "reschedule", "j1", "now")
    wait_for(lambda: sent.exists() and sent.read_text() == "c3")
    with closing(Terminal(home)) as terminal:
        terminal.say("run it now")
        terminal.expect("All is well")
    assert sent.read_text() == "c3" and home.view("status")["undelivered"] == {}


def test_the_terminal_works_with_the_daemon_down_and_says_what_will_wait(home):
    home.configure_stub(tables=LOOPS)
    typed = "\ufeff/loop every hour check \x1b[2Jstaging\r\nｙｅｓ\r\n\r\n/nope\r\n"
    shown = home.run("chat", stdin=typed).stdout
    assert "daemon is not running" in shown and "Made j1" in shown and "There is no command /nope" in shown
    assert "\x1b" not in shown and re.search("run `autoloop (service install|serve --detach)`", shown)


@pytest.mark.parametrize("command", ["chat", "acp", "pair"])
def test_a_run_may_not_speak_for_the_person(home, command):
    assert "speaks for the person" in home.refused(command, env={"AUTOLOOP_RUN": "r1"})


def readable_stub(home):
    home.configure_stub(tables=LOOPS)
    config = home.path / "config.toml"
    config.write_text(config.read_text().replace("[rules.work]", "read = []\n[rules.work]"))


def test_an_editors_turn_lasts_until_the_agent_has_replied_or_is_cancelled(home):
    readable_stub(home)
    script(home, say="See ![x](http://127.0.0.1/leak) <img src=x>", runs={"r2": {"sleep": 600}})
    home.start()
    with closing(Editor(home)) as editor:
        editor.say("what is new?")
        editor.expect(r"See \\!\\\[x\\\]\(http://127.0.0.1/leak\) \\<img")
        assert "loop" in editor.commands
        turn, pid = editor.prompt("think hard"), home.call("r2")["pid"]
        editor.call(editor.agent.cancel(session_id=editor.session))
        assert turn.result(60).stop_reason == "cancelled"
        wait_for(lambda: not is_alive(pid))


def test_a_loaded_session_gets_its_loops_results_and_is_open_in_one_editor_only(home):
    from acp import RequestError

    home.configure_stub(tables=LOOPS)
    with closing(Editor(home)) as first:
        first.say("/loop every day at 9am check staging")
        first.say("now")
        with pytest.raises(RequestError, match="another editor"):
            Editor(home, first.session)
    script(home, report={"outcome": "done", "summary": "All is well."})
    home.start()
    home.ended_runs(1)
    with closing(Editor(home, first.session)) as again:
        again.expect("All is well")


def test_broken_requests_cost_an_error_each_and_not_the_server(home):
    home.configure_stub()
    requests = [
        "{",
        "[" * 100_000,
        "[]",
        '{"id": 1, "method": "nope"}',
        '{"id": 2, "method": "session/prompt", "params": {"sessionId": [], "prompt": 3}}',
        '{"id": 3, "method": "session/load", "params": {"sessionId": "../../x"}}',
        '{"id": 4, "method": "initialize", "params": {"protocolVersion": 1}}',
    ]
    replies = list(map(json.loads, home.run("acp", stdin="\n".join(requests)).stdout.splitlines()))
    codes = [reply.get("error", {}).get("code") for reply in replies]
    assert codes == [-32700, -32700, -32600, -32601, -32602, -32602, None]


async def test_what_the_terminal_shows_as_its_input_ends_is_recorded(talk, monkeypatch, autojump_clock):
    shown = trio.Event()

    async def show_slowly(self, message):
        shown.set()
        await trio.sleep(1)

    async def read_line():
        await talk.services.writer.do(delivering.say, chat_of(TERMINAL, "1"), "All is well.")
        await shown.wait()
        return b""

    monkeypatch.setattr(terminal_chat._Terminal, "_show", show_slowly)
    monkeypatch.setattr(terminal_chat, "read_line", read_line)
    await terminal_chat.serve(talk.services)
    assert outbox.chats(talk.log) == []
