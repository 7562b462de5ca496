"""Tasks share a commit, and each hears of its own action alone."""

import sqlite3
from contextlib import closing

import pytest
import trio

from autoloop_core.actions import intake
from autoloop_core.host.writer import Writer
from autoloop_core.model.errors import BadInput, StorageTrouble
from tests.support.world import World


@pytest.fixture
def stored(tmp_path):
    world = World(tmp_path / "autoloop.db")
    with world.log, closing(sqlite3.connect(world.log.path)) as other:
        yield world.log, other


def emit(log, key):
    with log.writing():
        intake.submit(log, "cli", {"type": "job", "id": key})
        if key == "bad":
            raise BadInput("refused")


def keys(db):
    return {key for (key,) in db.execute("select key from events")}


async def test_those_that_wait_share_one_commit_and_a_refusal_undoes_only_its_own(stored):
    (log, other), statements = stored, []
    writer = Writer(log)
    log.conn.set_trace_callback(statements.append)

    async def send(key):
        await writer.do(emit, key)
        assert key in keys(other)

    async with writer.running(), trio.open_nursery() as nursery:
        for key in "abc":
            nursery.start_soon(send, key)
        await trio.lowlevel.checkpoint()
        with pytest.raises(BadInput):
            await writer.do(emit, "bad")
    assert keys(other) == set("abc")
    assert statements.count("commit") == 1


async def test_each_waits_its_own_time_for_a_lock(stored, autojump_clock):
    log, other = stored
    writer = Writer(log)

    async def later():
        await trio.sleep(4)
        await writer.do(emit, "patient")

    async with writer.running(), trio.open_nursery() as nursery:
        other.execute("begin immediate")
        nursery.start_soon(later)
        with trio.move_on_after(1):
            await writer.do(emit, "cancelled")
        with pytest.raises(StorageTrouble, match="another program"):
            await writer.do(emit, "refused")
        other.rollback()
    assert keys(other) == {"patient"}
