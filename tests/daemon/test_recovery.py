"""A locked database, a disk that takes no writes, a clock that jumps and a damaged record."""

import shutil
import sqlite3
from contextlib import closing

import psutil
import pytest
import trio

from autoloop_core.actions import keeping
from autoloop_core.daemon.clock import keep_time
from autoloop_core.daemon.listener import Listener
from autoloop_core.host.context import Services
from autoloop_core.host.plugins import Plugins
from autoloop_core.host.writer import Writer
from autoloop_core.system.home import Home
from tests.support.home import HTTP, is_alive, wait_for
from tests.support.world import DAY, HOUR

WAITS = "while not (calls / 'go').exists(): time.sleep(0.02)"


def finish_the_waiting_run(home):
    (home.calls_folder / "go").touch()
    wait_for(lambda: not is_alive(home.call("r1")["pid"]))


def assert_nothing_was_lost(home, cause):
    assert [run["outcome"] for run in home.ended_runs(1)] == ["done"]
    assert home.post({"type": "job", "id": "2"})[1]["events"][0]["duplicate"] is False
    (notice,) = [card for card in home.json("cards") if "could not be written" in card["title"]]
    assert cause in notice["text"]
    assert home.json("verify")["ok"]


@pytest.fixture
def busy(home):
    home.configure_stub(tables=HTTP)
    home.start()
    home.emit(code=WAITS)
    home.call("r1")
    return home


def test_a_locked_database_loses_nothing(busy):
    with closing(sqlite3.connect(busy.path / "autoloop.db")) as other:
        other.execute("begin immediate")
        finish_the_waiting_run(busy)
        status, reply = busy.post({"type": "job", "id": "2"})
        assert (status, "locked" in reply["error"]) == (503, True)
        assert busy.json("status")["daemon"]["running"]
    assert_nothing_was_lost(busy, "locked")


@pytest.mark.linux
def test_a_disk_that_takes_no_writes_loses_nothing(busy):
    daemon = psutil.Process(busy.daemon.pid)
    before = daemon.rlimit(psutil.RLIMIT_FSIZE)
    daemon.rlimit(psutil.RLIMIT_FSIZE, (4096, before[1]))
    finish_the_waiting_run(busy)
    assert busy.post({"type": "job", "id": "2"})[0] == 503
    daemon.rlimit(psutil.RLIMIT_FSIZE, before)
    assert_nothing_was_lost(busy, "disk")


@pytest.mark.linux
@pytest.mark.parametrize("replaced", [False, True])
def test_a_daemon_whose_home_is_taken_away_stops_with_its_runs(busy, replaced):
    agent, moved = busy.call("r1")["pid"], busy.path.rename(busy.root / "moved")
    if replaced:
        busy.path.mkdir()
        shutil.copy(moved / "config.toml", busy.path)
        busy.emit()
    assert busy.daemon.wait(60) == 0
    assert "autoloop.db has been removed or replaced" in busy.daemon_output()
    wait_for(lambda: not is_alive(agent))
    assert busy.json("status")["queued"] == replaced


@pytest.mark.parametrize(
    ("jump", "said"), [(3 * HOUR, "jumped forward, by 3h"), (-3 * DAY, "set back by 3d")]
)
async def test_a_jump_of_the_clock_is_noticed_and_said(world, tmp_path, autojump_clock, jump, said):
    world.log.clock = lambda: world.now + trio.current_time()
    writer = Writer(world.log)
    services = Services(Home.at(tmp_path), writer, Plugins(), None)
    async with writer.running(), trio.open_nursery() as nursery:
        await nursery.start(keep_time, services, Listener(services), lambda: None)
        await trio.sleep(100)
        assert world.status()["notes"] == []
        world.now += jump
        assert world.status()["daemon"]["stalled"] == (jump > 0)
        await trio.sleep(3)
        nursery.cancel_scope.cancel()
    assert said in world.status()["notes"][0]["text"]
    assert world.status()["daemon"]["tick_age"] <= 3
    world.log.clock = lambda: world.now


def test_a_damaged_event_stops_only_itself(home):
    home.configure_stub()
    home.emit(n=1), home.emit(n=2)
    with closing(sqlite3.connect(home.path / "autoloop.db")) as db, db:
        db.execute("drop trigger facts_are_not_changed")
        db.execute("update facts set body = substr(body, 1, 20) where seq = (select max(seq) from facts)")
    home.start()
    assert [event["data"] for event in home.call("r1")["input"]["events"]] == [{"n": 1}, None]
    assert "fact 4 (event.received) is damaged" in home.card("notice")["text"]
    assert "fact 4" in home.run("verify", code=1).stdout
    assert any("damaged" in fact["fact"] for fact in home.json("log"))


def test_old_run_folders_go_but_never_those_of_an_open_question(world, tmp_path, monkeypatch):
    home = Home.at(tmp_path)
    for number, subject in enumerate("abcd", 1):
        world.emit(subject=subject)
        (world.ask if subject == "a" else world.report)(world.start())
        home.run_folder(number).mkdir(parents=True)

    def old():
        return sorted(path.name for path in keeping.old_run_folders(world.log, home))

    assert old() == []
    monkeypatch.setattr(keeping, "KEPT_RUNS", 2)
    assert old() == ["r2"]
    world.now += 15 * DAY
    assert old() == ["r2", "r3", "r4"]
