"""Against real dunst."""

from xml.etree.ElementTree import fromstring

import pytest
import trio

from autoloop_core.api import Click, Unattended
from autoloop_plugins.notify_desktop.linux import Notifications
from autoloop_plugins.notify_desktop.notifier import Desktop
from tests.support.notifier_context import DELIVERY, LATE, NOTICE, SIX, listening, question, until


def desktop(context):
    return listening(Desktop(Notifications()), context)


async def press(dunst, label):
    await trio.to_thread.run_sync(dunst.press, label)


def kept(context):
    return context.cursor("questions")


async def test_every_one_of_six_options_has_a_button(dunst, context):
    async with desktop(context) as notifier:
        await notifier.send(question(options=SIX), DELIVERY, context)
        for page in (["1. One", "2. Two"], ["3. Three", "4. Four"]):
            await until(lambda page=page: dunst.buttons() == [*page, "More…"])
            await press(dunst, "More…")
        await press(dunst, "6. Six")
        await until(lambda: context.clicks and not kept(context) and not dunst.count())
    assert context.clicks == [Click(question().ticket, 6)]


async def test_dismissing_is_no_answer_and_is_remembered(dunst, context):
    async with desktop(context) as notifier:
        await notifier.send(question(), DELIVERY, context)
        assert kept(context)
        dunst.dismiss()
        await until(lambda: not kept(context))
    assert context.clicks == []


async def test_an_answer_elsewhere_closes_that_question_alone(dunst, context):
    async with desktop(context) as notifier:
        first = await notifier.send(question(1), DELIVERY, context)
        await notifier.send(question(2, options=("Keep",)), DELIVERY, context)
        await notifier.update(first, question(1, ticket=None), context)
        assert dunst.buttons() == ["1. Keep"]
    assert question(1).ticket not in first


async def test_a_reminder_takes_the_place_of_its_question(dunst, context):
    async with desktop(context) as notifier:
        names = {await notifier.send(question(title=title), DELIVERY, context) for title in ("Now?", "Well?")}
        assert (len(names), dunst.count(), len(kept(context))) == (1, 1, 1)


async def test_a_restarted_server_reuses_ids_and_still_answers_the_right_card(dunst, context):
    async with desktop(context) as notifier:
        await notifier.send(question(1), DELIVERY, context)
        dunst.stop()
        dunst.start()
        await notifier.send(question(2, options=("Drop",)), DELIVERY, context)
        await press(dunst, "1. Drop")
        await until(lambda: context.clicks)
        await press(dunst, "2. Wait")
        await until(lambda: not kept(context))
    assert context.clicks == [Click(question(2).ticket, 1), Click(question(1).ticket, 2)]


async def test_a_stopped_daemon_leaves_no_dead_buttons_and_the_next_shows_them_again(dunst, context):
    async with desktop(context) as notifier:
        await notifier.send(question(), DELIVERY, context)
    assert dunst.count() == 0
    async with desktop(context):
        await press(dunst, "1. Merge")
        await until(lambda: context.clicks)
    assert context.clicks == [Click(question().ticket, 1)]


async def test_a_second_answer_is_told_that_the_first_stands(dunst, context):
    context.answered.add(question().ticket)
    async with desktop(context) as notifier:
        await notifier.send(question(), DELIVERY, context)
        await press(dunst, "2. Wait")
        await until(lambda: not kept(context))
    dunst.dismiss()
    assert LATE in [row["body"] for row in dunst.history()]


async def test_markup_and_control_characters_stay_text(dunst, context):
    text = '<a href="https://example.com">click</a> <img src="/etc/passwd"/> &amp; 1 < 2'
    await Desktop(Notifications()).send(
        NOTICE._replace(text=f"{text}\0\ud800", title="<i>x"), DELIVERY, context
    )
    dunst.dismiss()
    (row,) = dunst.history()
    drawn = fromstring(f"<all>{row['message']}</all>")
    assert "".join(drawn.itertext()) == f"<i>x\n{text}\\x00\\ud800"
    assert [tag.tag for tag in drawn.iter()] == ["all", "b"]


async def test_the_bus_is_found_without_its_address(dunst, context, monkeypatch):
    monkeypatch.delenv("DBUS_SESSION_BUS_ADDRESS")
    monkeypatch.setenv("XDG_RUNTIME_DIR", str(dunst.root))
    await Desktop(Notifications()).send(NOTICE, DELIVERY, context)
    assert dunst.count() == 1


@pytest.mark.parametrize("lacking", ["address", "bus", "sense", "server"])
async def test_with_no_desktop_a_card_is_not_delivered(display, context, monkeypatch, tmp_path, lacking):
    address = {"bus": f"unix:path={tmp_path}/none", "sense": "autolaunch:", "server": display.address}
    monkeypatch.setenv("DBUS_SESSION_BUS_ADDRESS", address.get(lacking, ""))
    async with desktop(context) as notifier:
        for message in (NOTICE, question()):
            with pytest.raises(Unattended, match="autoloop cards"):
                await notifier.send(message, DELIVERY, context)
    assert not kept(context)
