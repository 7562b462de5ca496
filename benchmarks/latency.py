"""From an event, an answer or a slot to the agent's process, which notes the time of its own start."""

import json
import sqlite3
import statistics
import subprocess
import time
from contextlib import closing
from functools import partial

from autoloop_core.actions import answering
from autoloop_core.store import runs
from tests.support.home import wait_for

from .load import event
from .programs import PYTHON
from .rig import Rig, Row, ask_questions, in_turns, make_loops, post, scaled

BARE_GUARD = "import os, sys; os.waitpid(os.posix_spawn(sys.argv[1], sys.argv[1:], os.environ), 0)"
# Long enough for a run to end, and for the processor to go idle as it is before a real event.
PAUSE_SECONDS = 0.06


def until_started(rig, cause):
    """Milliseconds. Nothing is polled while the process starts."""
    before, began = len(rig.started()), time.time()
    cause()
    time.sleep(PAUSE_SECONDS)
    (started,) = wait_for(lambda: list(rig.started().values())[before:], 120)
    return 1000 * (started - began)


def commit_and_spawn(rig, db):
    for _ in range(5):
        db.execute("insert into bodies values (?)", (json.dumps(event("app")),))
    env = rig.env | {"AUTOLOOP_RUN": f"bare{db.total_changes}"}
    subprocess.run(
        [PYTHON, "-I", "-S", "-c", BARE_GUARD, *rig.agent], env=env, stdout=subprocess.DEVNULL, check=True
    )


def answer(rig, log, questions):
    """What the command does once it is loaded."""
    answering.answer(log, next(questions), 1, None)
    rig.wake()


def start_rows(rig, rounds):
    questions, db = ask_questions(rig, rounds), sqlite3.connect(rig.folder / "bare.db", isolation_level=None)
    db.executescript("pragma journal_mode = wal; pragma synchronous = full; create table bodies (body)")
    with closing(db), rig.daemon(), rig.log() as log, closing(rig.connect()) as connection:
        causes = {
            "Event": lambda: post(connection, json.dumps(event(f"app/{log.last_seq()}")).encode()),
            "Answer": partial(answer, rig, log, questions),
            "bare": partial(commit_and_spawn, rig, db),
        }
        times = in_turns(
            rounds, **{name: partial(until_started, rig, cause) for name, cause in causes.items()}
        )
    bare = times.pop("bare")
    for name, took in times.items():
        beside = f"{bare:.1f} ms, five commits and a bare guard"
        yield Row(
            f"{name} to process start",
            f"{took:.1f} ms ({took - bare:+.1f})",
            beside,
            "≤ +5 ms",
            took - bare <= 5,
        )


def lateness_rows(rig, sleeping, seconds):
    make_loops(rig, [f"@every {2 + number % 30}d" for number in range(sleeping)])
    with rig.daemon():
        wait_for(lambda: len(list(rig.folder.glob("loops/**/*.md"))) >= sleeping, 300)
        make_loops(rig, ["@every 2s"] * 16, stagger=1 / 8)
        rig.wake()
        time.sleep(seconds + 2)
        wait_for(lambda: len(rig.started()) > 1, 120)
    with rig.log() as log:
        found = [(runs.get(log, int(name[1:])), at) for name, at in rig.started().items()]
    for what, late in (
        ("its run's recorded start", [1000 * (run.started - run.spec.round.memory.slot) for run, _ in found]),
        ("its agent's process", [1000 * (at - run.spec.round.memory.slot) for run, at in found]),
    ):
        p99 = statistics.quantiles(late, n=100, method="inclusive")[98]
        beside = f"median {statistics.median(late):.0f} ms"
        yield Row(f"Slot to {what}, p99 of {len(late)}", f"{p99:.0f} ms", beside, "≤ 30 ms", p99 <= 30)


def measure(folder, scale):
    yield from start_rows(Rig(folder / "events"), scaled(101, scale))
    yield from lateness_rows(Rig(folder / "slots"), scaled(10_000, scale), scaled(40, scale))
