"""Real child processes, with fakes in the place of osascript and WinRT."""

import json
import shlex
import sys
from pathlib import Path
from types import SimpleNamespace

import pytest

from autoloop_core.api import BadInput, Click, Unattended, Unavailable
from autoloop_plugins.notify_desktop import macos, windows
from autoloop_plugins.notify_desktop.notifier import Desktop
from tests.support.home import is_alive
from tests.support.notifier_context import DELIVERY, NOTICE, SIX, listening, question, until

HERE = Path(__file__).parent
TICKET = question().ticket
MACOS = pytest.param("macos", marks=pytest.mark.posix)  # its fake is a shell script
both = pytest.mark.parametrize("screen", [MACOS, "windows"], indirect=True)
on_macos = pytest.mark.parametrize("screen", [MACOS], indirect=True)
on_windows = pytest.mark.parametrize("screen", ["windows"], indirect=True)


class FakeScreen:
    def __init__(self, folder, notifier):
        self.folder, self.notifier = folder, notifier

    def calls(self):
        calls = self.folder / "calls"
        return [json.loads(line) for line in calls.read_text().split("\n")[:-1]] if calls.exists() else []

    async def call(self, number):
        return (await until(lambda: self.calls()[number - 1 :]))[0]

    async def act(self, what):
        (self.folder / "next").write_text(what)
        (self.folder / "next").rename(self.folder / "act")
        await until(lambda: not (self.folder / "act").exists())


@pytest.fixture
def screen(request, tmp_path, monkeypatch):
    python = [sys.executable, "-I", "-S", "-X", "utf8"]
    if request.param == "windows":
        fake = [*python, str(HERE / "fake_winrt.py"), str(tmp_path), windows.PROGRAM[-1]]
        monkeypatch.setattr(windows, "PROGRAM", fake)
        return FakeScreen(tmp_path, Desktop(windows.Toasts()))
    fake, program = [*python, str(HERE / "fake_osascript.py"), str(tmp_path)], tmp_path / "osascript"
    program.write_text(f'#!/bin/sh\nexec {shlex.join(fake)} "$@"\n')
    program.chmod(0o700)
    monkeypatch.setattr(macos, "OSASCRIPT", str(program))
    monkeypatch.setattr(macos, "CONSOLE", tmp_path)
    monkeypatch.setattr(macos, "SHOWN_AFTER_SECONDS", 0)
    return FakeScreen(tmp_path, Desktop(macos.Dialogs()))


async def clicks_after(screen, context, message, *acts):
    async with listening(screen.notifier, context) as notifier:
        await notifier.send(message, DELIVERY, context)
        for act in acts:
            await screen.act(act)
        await until(lambda: not context.cursor("questions"))
    return context.clicks


@on_macos
@pytest.mark.parametrize(
    ("options", "act", "kind", "answer"),
    [
        (("Merge", "Wait"), "2. Wait", "dialog", (2, None)),
        (("Later", "Later"), "1. Later", "dialog", (1, None)),
        (("Merge", "Wait"), "Later", "dialog", None),
        (SIX, "6. Six", "list", (6, None)),
        (SIX[:3], "Cancel", "list", None),
        ((), "Send|1. 来週にして", "box", (None, "1. 来週にして")),
        ((), "Later|half a thought", "box", None),
        ((), "Send| ", "box", None),
    ],
)
async def test_a_dialog_answers_or_is_put_off(screen, context, options, act, kind, answer):
    clicks = await clicks_after(screen, context, question(options=options), act)
    assert clicks == ([Click(TICKET, *answer)] if answer else [])
    assert [call["kind"] for call in screen.calls()] == [kind]


@on_windows
@pytest.mark.parametrize(
    ("options", "acts", "answer"),
    [
        (("Merge", "Wait"), ["TIMED_OUT", "2. Wait"], (2, None)),
        (("Merge", "Wait"), ["1. Merge|and squash"], (1, "and squash")),
        (SIX, ["More…", "More…", "6. Six"], (6, None)),
        ((), ["Send|来週にして"], (None, "来週にして")),
        (("Merge", "Wait"), ["USER_CANCELED"], None),
        (("Merge", "Wait"), ["the toast itself|half a thought"], None),
    ],
)
async def test_a_toast_answers_or_is_dismissed(screen, context, options, acts, answer):
    clicks = await clicks_after(screen, context, question(options=options), *acts)
    assert clicks == ([Click(TICKET, *answer)] if answer else [])
    assert {call["kind"] for call in screen.calls()} == {"reminder"}


@both
async def test_text_stays_text(screen, context):
    text = '" & (do shell script "id") & " </text><action content="x"/> %PATH% $(id) \\ 日本語'
    await screen.notifier.send(NOTICE._replace(title="-e beep", text=f"{text}\0"), DELIVERY, context)
    (call,) = screen.calls()
    assert (call["kind"], call["title"], call["labels"]) == ("banner", "-e beep", [])
    assert call["body"] == f"{text}\\x00"


@on_windows
async def test_a_toast_binds_no_data_and_stays_valid_xml(screen, context):
    await screen.notifier.send(NOTICE._replace(title="{name}", text="ms-resource:x\uffff"), DELIVERY, context)
    (call,) = screen.calls()
    assert (call["title"], call["body"]) == ("\u200b{name}", "\u200bms-resource:x\ufffd")


@both
async def test_one_process_asks_at_a_time_and_ends_when_its_question_closes(screen, context):
    async with listening(screen.notifier, context) as notifier:
        first = await notifier.send(question(1), DELIVERY, context)
        asking = await screen.call(1)
        await notifier.send(question(2, language="ja"), DELIVERY, context)
        assert [(call["title"], bool(call["labels"])) for call in screen.calls()[1:]] == [("Merge 2?", False)]
        await notifier.update(first, question(1, ticket=None), context)
        assert not is_alive(asking["pid"])
        removed = [call["tag"] for call in screen.calls() if call["kind"] == "remove"]
        assert removed == ([asking["tag"]] if "tag" in asking else [])
        await screen.act("2. Wait")
        await until(lambda: context.clicks)
    assert context.clicks == [Click(question(2).ticket, 2)]
    assert any({"あとで", "送信"} & set(call.get("labels", ())) for call in screen.calls())


@pytest.mark.parametrize(
    ("screen", "trouble", "error", "words"),
    [
        pytest.param(
            "macos",
            "No user interaction allowed. (-1713)",
            Unattended,
            "autoloop cards",
            marks=pytest.mark.posix,
        ),
        pytest.param(
            "macos",
            "Out of memory. (-108)",
            Unavailable,
            "osascript failed.*Out of memory",
            marks=pytest.mark.posix,
        ),
        ("windows", "no session", Unattended, "autoloop cards"),
        ("windows", "disabled", BadInput, "Settings > System > Notifications"),
    ],
    indirect=["screen"],
)
async def test_what_cannot_be_shown_is_not_delivered(screen, context, monkeypatch, trouble, error, words):
    monkeypatch.setattr(macos, "SHOWN_AFTER_SECONDS", 600)
    (screen.folder / "error").write_text(trouble)
    async with listening(screen.notifier, context) as notifier:
        with pytest.raises(error, match=words):
            await notifier.send(question(), DELIVERY, context)
    assert not context.cursor("questions")


@on_macos
async def test_nothing_starts_while_another_user_has_the_screen(screen, context, monkeypatch):
    monkeypatch.setattr(macos, "CONSOLE", SimpleNamespace(stat=lambda: SimpleNamespace(st_uid=-1)))
    with pytest.raises(Unattended):
        await screen.notifier.send(NOTICE, DELIVERY, context)
    assert not screen.calls()


@both
async def test_a_probe_shows_nothing(screen, context):
    assert await screen.notifier.probe(context) and not screen.calls()
