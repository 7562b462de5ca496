"""What is the same on every system."""

import sys

import pytest
import trio

from autoloop_core.actions import overview
from autoloop_core.api import Unattended, Unavailable
from autoloop_core.host.context import PluginContext
from autoloop_core.model.config import Instance
from autoloop_plugins.notify_desktop.notifier import MOST_KEPT, Desktop
from autoloop_plugins.notify_desktop.screen import Screen, note_of
from tests.support.notifier_context import DELIVERY, listening, question
from tests.support.talk import Talk


class Ignored(Screen):
    most_buttons, most_questions = 3, 2

    def __init__(self):
        self.told, self.asked = [], []

    async def probe(self, context):
        return "it is there"

    async def tell(self, note, context):
        self.told.append(note)

    async def ask(self, note, shown, context):
        self.asked.append(note)
        shown()
        await trio.sleep_forever()


async def test_open_questions_cost_a_bounded_number_of_tasks_and_each_is_announced(context):
    async with listening(Desktop(screen := Ignored()), context) as notifier:
        for number in range(100):
            await notifier.send(question(number), DELIVERY, context)
        assert trio.lowlevel.current_statistics().tasks_living < MOST_KEPT + 10
    assert (len(screen.asked), len(screen.told), len(context.cursor("questions"))) == (2, 98, MOST_KEPT)


def test_a_long_question_keeps_its_options_and_the_way_to_answer():
    options = tuple(f"choice {number}\n" * 500 for number in range(6))
    body = note_of(question(text="line\n" * 4000, options=options)).body
    assert len(body) <= 900 and len(body.splitlines()) <= 24
    assert all(f"{number + 1}. choice {number}" in body for number in range(6))
    assert body.endswith("autoloop answer c1")


async def test_a_program_gets_the_session_and_none_of_the_daemons_secrets(context, monkeypatch):
    monkeypatch.setenv("DISPLAY", ":99")
    monkeypatch.setenv("GITHUB_TOKEN", "canary-123")
    code = "import os, sys; print(input(), os.getenv('DISPLAY'), os.getenv('GITHUB_TOKEN')); sys.exit('no')"
    lines = []
    ended = await context.execute([sys.executable, "-I", "-S", "-c", code], b"hello", lines.append)
    assert (ended, lines) == ((1, "hello :99 None\n", "no\n"), ["hello :99 None"])


@pytest.mark.parametrize(("error", "cards"), [(Unattended, 0), (Unavailable, 1)])
async def test_a_month_without_a_desktop_raises_no_card(world, tmp_path, autojump_clock, error, cards):
    services = Talk(world, tmp_path).services
    context = PluginContext(services, "notifier", Instance("desktop", "desktop", {}))
    async with services.writer.running():
        for _ in range(30):
            await context.report("cards", error("it is not there"))
            await trio.sleep(86400)
    assert len(overview.card_list(world.log, True)) == cards
