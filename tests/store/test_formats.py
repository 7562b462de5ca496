"""What a release stored opens, whole, in every later one.

Each file in formats/ is a dump of a database as that format's version wrote it, and never changes.
`python -m tests.store.test_formats` writes the current format's, if it is not there yet.
"""

import sqlite3
import tempfile
from contextlib import closing
from pathlib import Path

import pytest

from autoloop_core.actions import steering
from autoloop_core.store import replay, schema
from autoloop_core.store.log import Log
from tests.support.world import DAY, START, World, rule

FORMATS = Path(__file__).with_name("formats")


def leave_work_of_every_sort(world):
    world.configure(
        rule(folder="/srv/app", emits=("next",)), rule("paused", {"type": ["later"]}, folder="/srv/b")
    )
    steering.pause(world.log, "paused", None)
    world.emit(subject="設計", id="first", data={"n": 1})
    world.ask(world.start())
    world.emit(subject="costly")
    world.report(world.start(), usd=1.5, emit=[{"type": "next", "subject": "retried"}])
    world.fail(world.start(), "server")
    world.loop("0 9 * * *", start_now=True)
    world.report(world.start(), notes="kept notes", alert="db")
    world.emit("later", "cut off")
    world.start()


def test_the_current_format_has_its_dump():
    assert (FORMATS / f"{schema.FORMAT}.sql").exists()


@pytest.mark.parametrize("dump", sorted(FORMATS.glob("*.sql")), ids=lambda path: path.stem)
def test_a_stored_database_opens_and_its_work_goes_on(tmp_path, dump):
    with closing(sqlite3.connect(tmp_path / "autoloop.db")) as db:
        db.executescript(dump.read_text("utf-8"))
    with Log(tmp_path / "autoloop.db", lambda: START) as log:
        assert replay.verify(log, lambda _: None) == []
    world = World(tmp_path / "autoloop.db", configured=True)
    with world.log:
        assert world.status()["spend"]["today"]["usd"] >= 1.5
        assert world.emit(id="first").duplicate
        world.crash()
        world.answer(world.questions()[0], 2)
        went_on = {(run.spec.subject, run.spec.purpose): run.spec for run in world.live(DAY)}
        assert went_on.keys() == {
            ("設計", "answer"),
            ("retried", "retry"),
            ("cut off", "interrupted"),
            ("", "event"),
        }
        assert went_on["設計", "answer"].conversation.handle
        assert went_on["", "event"].round.memory[:2] == ("kept notes", "db")
        assert world.status()["queued"] == 1
        assert world.verify() == []


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as folder:
        made = World(Path(folder, "autoloop.db"), configured=True)
        with made.log as log, (FORMATS / f"{schema.FORMAT}.sql").open("x", encoding="utf-8") as file:
            leave_work_of_every_sort(made)
            for name in ("journal_mode", "application_id", "user_version"):
                print(f"pragma {name} = {log.value(f'pragma {name}')};", file=file)
            file.writelines(f"{line}\n" for line in log.conn.iterdump())
