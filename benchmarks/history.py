"""Whether anything grows with history: 1.1 million facts beside none."""

import json
import sqlite3
import subprocess
import time
from contextlib import closing, suppress
from functools import partial

import psutil

from autoloop_core.actions import dispatch, finishing, intake
from autoloop_core.model.result import Result, Usage

from .programs import AUTOLOOP
from .rig import Rig, block, in_turns, play_run, ratio_row, scaled, start_time
from .start import EVERYDAY, commands

YEAR = 365 * 86400


def with_history(folder, facts):
    """A year of runs, each with twenty events."""
    rig, start = Rig(folder), time.time() - YEAR
    moment = start
    with rig.log(lambda: moment) as log:
        while (written := log.last_seq()) < facts:
            moment = start + YEAR * written / facts
            with log.writing():
                for number in range(max(1, facts // 10_000)):
                    play_run(log, f"app/{written}/{number}", block("done", summary="It is done."), events=20)
    return rig


def starting_a_run(log):
    """Milliseconds to weigh every limit and start one run, without the commit, which would hide that."""
    with log.writing():
        intake.submit(log, "bench", {"type": "job", "subject": f"new/{log.last_seq()}"})
        began = time.perf_counter()
        (run,) = dispatch.look(log).started
        took = time.perf_counter() - began
        finishing.finish(log, run.id, Result(block("nothing"), Usage(usd=0)), 1)
    return 1000 * took


def rebuild(rig):
    """Its seconds, and the most megabytes that it held."""
    began, most = time.perf_counter(), 0
    with psutil.Popen([*AUTOLOOP, "rebuild"], env=rig.env, stdout=subprocess.DEVNULL) as process:
        while process.poll() is None:
            with suppress(psutil.NoSuchProcess):
                most = max(most, process.memory_info().rss / 1e6)
            time.sleep(0.02)
    assert process.returncode == 0
    return time.perf_counter() - began, most


def read_and_decode(rig):
    """Seconds, with the standard library alone."""
    began = time.perf_counter()
    with closing(sqlite3.connect(rig.folder / "autoloop.db")) as db:
        for *_, body in db.execute("select * from facts order by seq"):
            json.loads(body)
    return time.perf_counter() - began


def measure(folder, scale):
    facts, rounds = scaled(1_100_000, scale, 1000), scaled(9, scale)
    empty, large = Rig(folder / "empty"), with_history(folder / "large", facts)

    def row(what, rounds, ours, theirs, yardstick="an empty home", most=1.2):
        times = in_turns(rounds, large=ours, small=theirs)
        return ratio_row(f"{what} at {facts:,} facts", *times.values(), "ms", yardstick, most)

    with with_history(folder / "small", 1000).log() as few, large.log() as many:
        checks = (partial(starting_a_run, log) for log in (many, few))
        yield row("Limit checks", 20 * rounds, *checks, "at 1,000")
    yield row("Start to listening", rounds, partial(start_time, large), partial(start_time, empty))
    on_large, on_empty = commands(large, rounds), commands(empty, rounds)
    for name in on_large:
        yield row(f"`{name}`", rounds, on_large[name], on_empty[name], most=1.2 if name in EVERYDAY else None)

    (seconds, held), what = rebuild(large), f"`rebuild` of {facts:,} facts"
    yield ratio_row(what, seconds, read_and_decode(large), "s", "reading and decoding them", 10)
    _, held_for_tenth = rebuild(with_history(folder / "tenth", facts // 10))
    yield ratio_row(f"{what}: most memory", held, held_for_tenth, "MB", "for a tenth of them", 1.1)
