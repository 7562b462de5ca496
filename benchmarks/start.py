"""Commands and the daemon's start, beside the bare imports of the stack."""

import statistics
import sys
import time
from functools import partial
from pathlib import Path

from .rig import Rig, ask_questions, free_port, in_turns, megabytes, milliseconds, ratio_row, serving


def bare_server(folder):
    port = free_port()
    script = Path(__file__).with_name("bare_server.py")
    return port, serving([sys.executable, "-P", script, str(port), folder / "bare.db"], port)


def commands(rig, rounds):
    questions = ask_questions(rig, rounds)
    jobs = {
        name: partial(rig.command, *name.split())
        for name in ("status", "cards", "runs", "why r1", "job list")
    }
    return jobs | {"answer": lambda: rig.command("answer", f"c{next(questions)}", "1")}


def measure(folder, scale):
    rig, rounds = Rig(folder / "home"), max(1, int(21 * scale))
    bare = partial(milliseconds, [sys.executable, "-c", "import typer, sqlite_utils"])
    others = {
        "--help": ["--help"],
        "emit": ["emit", "other"],
        "loop --dry-run": ["loop", "every hour look", "--dry-run"],
    }
    jobs = commands(rig, rounds) | {name: partial(rig.command, *words) for name, words in others.items()}
    times = in_turns(rounds, bare=bare, **jobs)
    for name in jobs:
        most = None if name.startswith("loop") else 1.4
        yield ratio_row(f"`{name}`", times[name], times["bare"], "ms", "bare imports", most)

    idle, samples = Rig(folder / "idle"), {"ours": [], "bare": []}
    for _ in range(max(1, rounds // 2)):
        for name, server in (("ours", idle.daemon()), ("bare", bare_server(folder)[1])):
            with server as (process, took):
                time.sleep(0.3)
                samples[name].append((took, megabytes(process)))
    ours, theirs = (
        [statistics.median(column) for column in zip(*found, strict=True)] for found in samples.values()
    )
    yield ratio_row("Daemon start to first reply", ours[0], theirs[0], "ms", "bare stack", 1.4)
    yield ratio_row("Daemon memory, listening", ours[1], theirs[1], "MB", "bare stack", 1.2)
