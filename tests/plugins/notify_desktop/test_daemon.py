"""Through the real daemon, with real dunst."""

from concurrent.futures import ThreadPoolExecutor

from tests.support.home import wait_for

ASK = {"outcome": "ask", "summary": "Ready.", "ask": {"title": "Merge now?", "options": ["Merge", "Wait"]}}


def start(home, address):
    home.env["DBUS_SESSION_BUS_ADDRESS"] = address
    home.configure_stub(rule='tell = "never"', top='notify = ["desktop"]')
    home.start()


def test_a_button_resumes_the_run_after_a_crash_and_the_cli_closes_a_notification(home, dunst):
    start(home, dunst.address)
    home.emit("job", "--subject", "one", report=ASK)
    wait_for(lambda: dunst.count() and not home.view("status")["undelivered"], 120)
    home.kill()
    dead = dunst.ids()
    home.start()
    wait_for(lambda: dunst.ids() not in ([], dead), 120)
    assert dunst.count() == 1
    dunst.press("2. Wait")
    assert "Wait" in home.call("r2")["prompt"]
    assert home.call("r2")["input"]["answer"]
    wait_for(lambda: not dunst.count(), 120)

    home.emit("job", "--subject", "two", report=ASK)
    wait_for(dunst.count, 120)
    home.run("answer", home.card()["id"], 1)
    wait_for(lambda: not dunst.count(), 120)


def test_the_test_card_is_answered(home, dunst):
    start(home, dunst.address)
    with ThreadPoolExecutor() as pool:
        command = pool.submit(home.json, "test-card", "desktop")
        dunst.press("1. ")
        assert command.result()["answered"]


def test_with_no_desktop_cards_wait_quietly_until_there_is_one(home, dunst):
    dunst.stop()
    start(home, dunst.address)
    home.emit("job", report=ASK)
    question = home.card()
    assert "no desktop" in home.run("test-card", "desktop", code=1).stderr
    assert home.view("status")["undelivered"]
    assert home.view("cards") == [question]
    assert home.daemon_output().count("no desktop") <= 1
    dunst.start()
    dunst.press("1. Merge")
    assert "Merge" in home.call("r2")["prompt"]


def test_doctor_finds_the_desktop_and_shows_nothing_on_it(home, dunst):
    def finding():
        return next(one for one in home.json("doctor")["checks"] if one["topic"] == "notifier desktop")

    home.env["DBUS_SESSION_BUS_ADDRESS"] = dunst.address
    home.configure_stub(top='notify = ["desktop"]')
    assert "with buttons" in finding()["text"] and not dunst.count()
    dunst.stop()
    assert finding()["state"] == "warning"
