import sqlite3

import pytest

from autoloop_core.actions import steering
from autoloop_core.model import facts
from autoloop_core.model.errors import AutoloopError, StorageTrouble
from autoloop_core.store import replay
from autoloop_core.store.log import Log
from tests.support.world import World


def rebuild(world):
    return replay.rebuild(world.log, lambda _: None)


@pytest.fixture
def on_disk(tmp_path):
    made = World(tmp_path / "autoloop.db")
    with made.log:
        yield made


@pytest.mark.parametrize(
    "statement",
    ["update facts set kind = 'x'", "delete from facts", "replace into facts select * from facts"],
)
def test_facts_cannot_be_changed(world, statement):
    with pytest.raises(sqlite3.IntegrityError, match="append-only"), world.log.writing():
        world.log.execute(statement)


def test_commits_are_durable(on_disk):
    assert [on_disk.log.value(f"pragma {name}") for name in ("journal_mode", "synchronous")] == ["wal", 2]


def test_a_fact_and_its_projection_are_undone_together(world):
    before = world.log.last_seq()
    with pytest.raises(KeyError), world.log.writing():
        world.emit()
        raise KeyError
    assert (world.log.last_seq(), world.status()["queued"]) == (before, 0)


def test_a_failed_step_leaves_the_rest_of_its_group(world):
    with world.log.writing():
        world.emit(subject="a")
        with pytest.raises(KeyError), world.log.writing():
            world.emit(subject="b")
            raise KeyError
    assert world.status()["queued"] == 1


@pytest.mark.parametrize(
    "damage", ["update threads set waiting = 9", "delete from queue", "drop table spend"]
)
def test_verify_finds_what_rebuild_mends(world, damage):
    world.emit()
    with world.log.writing():
        world.log.set_mark("cursor", 7)
        world.log.execute(damage)
    (problem,) = world.verify()
    assert "differs from the log" in problem
    assert rebuild(world) == []
    assert (world.log.mark("cursor"), len(world.drain())) == (7, 1)


def test_an_older_fact_is_upgraded_on_reading(on_disk, monkeypatch):
    world = on_disk
    with world.log.writing():
        world.log.append(facts.EventRefused("cli", "old"))
    monkeypatch.setitem(
        facts.UPGRADES, "event.refused", [lambda data: data | {"reason": data["reason"].upper()}]
    )
    with world.log.writing():
        world.log.append(facts.EventRefused("cli", "new"))
    assert [fact.reason for fact in world.facts("event.refused")] == ["OLD", "new"]
    assert world.log.column("select version from facts where kind = 'event.refused'") == [1, 2]


def test_a_newer_format_is_refused_untouched(on_disk):
    on_disk.log.execute("pragma user_version = 2")
    with pytest.raises(AutoloopError, match=r"format 2, which is newer .* upgrade autoloop"):
        Log(on_disk.log.path)


def test_a_full_disk_refuses_the_whole_event_and_says_why(on_disk):
    on_disk.log.execute(f"pragma max_page_count = {on_disk.log.value('pragma page_count')}")
    with pytest.raises(StorageTrouble, match="disk is full; free some disk space"):
        on_disk.emit(data="x" * 100_000)
    on_disk.log.execute("pragma max_page_count = 1000000")
    assert (on_disk.status()["queued"], on_disk.verify()) == (0, [])
    assert on_disk.emit().event == "e1"


def test_a_damaged_row_stops_only_its_own_thread(world):
    for subject in "abc":
        world.emit(subject=subject)
        world.ask(world.start())
    for card in world.questions():
        world.answer(card, 1)
    with world.log.writing():
        world.log.execute("update runs set spec = substr(spec, 1, 40) where id = 2")
    assert sorted(run.spec.subject for run in world.drain()) == ["a", "c"]
    assert any("run r2 is damaged" in card.text for card in world.notices())
    assert rebuild(world) == []
    steering.resume(world.log, None)
    assert [run.spec.subject for run in world.drain()] == ["b"]


def test_a_damaged_fact_is_named_and_kept(on_disk):
    for subject in "abc":
        on_disk.emit(subject=subject)
    with on_disk.log.writing():
        on_disk.log.execute("drop trigger facts_are_not_changed")
        on_disk.log.execute("update facts set body = substr(body, 1, 30) where seq = 5")
    assert [problem[:34] for problem in rebuild(on_disk)] == ["fact 5 (event.received) is damaged"]
    assert sorted(run.spec.subject for run in on_disk.drain()) == ["a", "c"]
    assert len(on_disk.log.entry(5).body) == 30
