"""What every benchmark needs: a home, its daemon, and a row of the table."""

import http.client
import json
import os
import socket
import statistics
import subprocess
import sys
import time
from contextlib import contextmanager
from typing import NamedTuple

import psutil

from autoloop_core.actions import dispatch, finishing, intake
from autoloop_core.model.result import Result, Usage
from autoloop_core.store.log import Log

AUTOLOOP = [sys.executable, "-P", "-m", "autoloop_core"]
TOKEN = "token-for-benchmarks"
# The agent notes when it started, and costs next to nothing itself.
CONFIG = """
agent = "stamp"
[limits]
runs_per_day = 10000000
runs_per_subject_hour = 10000000
[http]
port = {port}
[agents.stamp]
use = "command"
argv = ["/bin/bash", "-c", '''echo $AUTOLOOP_RUN $EPOCHREALTIME >> "$0"; echo "$1"''', {stamps}, {report}]
[sources.bench]
use = "http"
token = "env:BENCH_TOKEN"
[rules.work]
on = {{ type = "job" }}
prompt = "Do the work."
permissions = "full"
[loops]
permissions = "full"
min_interval = "1s"
"""


class Row(NamedTuple):
    what: str
    measured: str
    beside: str = ""
    target: str = ""
    met: bool | None = None

    def cells(self):
        return (*self[:4], {True: "yes", False: "NO", None: ""}[self.met])


def ratio_row(what, ours, theirs, unit, yardstick, most=None):
    """With `most`, the target is that ours is at most so many times theirs."""
    ratio, digits = ours / theirs, 2 if theirs < 10 else 0
    measured, beside = f"{ours:.{digits}f} {unit} ({ratio:.2f}x)", f"{theirs:.{digits}f} {unit}, {yardstick}"
    return Row(what, measured, beside, f"{most}x" if most else "", ratio <= most if most else None)


def block(outcome, **fields):
    return f"```autoloop\n{json.dumps({'outcome': outcome} | fields)}\n```"


def in_turns(rounds, **jobs):
    """The median of each job's figures. They take turns, so that a busy moment hits all alike."""
    figures = {name: [] for name in jobs}
    for _ in range(rounds):
        for name, job in jobs.items():
            figures[name].append(job())
    return {name: statistics.median(found) for name, found in figures.items()}


def milliseconds(argv, env=None):
    began = time.perf_counter()
    subprocess.run(argv, env=env, stdout=subprocess.DEVNULL, check=True)
    return 1000 * (time.perf_counter() - began)


def free_port():
    with socket.create_server(("127.0.0.1", 0)) as server:
        return server.getsockname()[1]


@contextmanager
def serving(argv, port, env=None):
    """Gives the process, and the milliseconds until it answered its first request."""
    began = time.perf_counter()
    with subprocess.Popen(argv, env=env, stderr=subprocess.DEVNULL) as process:
        try:
            while not _answers(port):
                assert process.poll() is None and time.perf_counter() < began + 60, "it did not start"
                time.sleep(0.002)
            yield psutil.Process(process.pid), 1000 * (time.perf_counter() - began)
        finally:
            process.terminate()


def _answers(port):
    connection = http.client.HTTPConnection("127.0.0.1", port, timeout=30)
    try:
        connection.request("GET", "/")
        return bool(connection.getresponse())
    except ConnectionError:
        return False
    finally:
        connection.close()


def megabytes(process):
    return process.memory_info().rss / 1e6


class Rig:
    """A home with one rule, an HTTP source, and an agent that only notes the time."""

    def __init__(self, folder, more_config=""):
        folder.mkdir()
        self.folder, self.port, self.stamps = folder, free_port(), folder / "stamps"
        self.env = os.environ | {"AUTOLOOP_HOME": str(folder), "BENCH_TOKEN": TOKEN, "LC_ALL": "C.UTF-8"}
        values = {"stamps": json.dumps(str(self.stamps)), "report": json.dumps(block("nothing"))}
        (folder / "config.toml").write_text(CONFIG.format(port=self.port, **values) + more_config)
        self.stamps.touch()
        self.command("status")

    def command(self, *arguments):
        return milliseconds([*AUTOLOOP, *arguments], self.env)

    def daemon(self):
        return serving([*AUTOLOOP, "serve"], self.port, self.env)

    def log(self, clock=time.time):
        return Log(self.folder / "autoloop.db", clock)

    def connect(self):
        return http.client.HTTPConnection("127.0.0.1", self.port, timeout=60)

    def started(self):
        """When each run's process started, by the run's id."""
        return {run: float(at) for run, at in map(str.split, self.stamps.read_text().splitlines())}


def post(connection, body):
    connection.request("POST", "/hooks/bench", body, {"Authorization": f"Bearer {TOKEN}"})
    reply = connection.getresponse()
    assert reply.read() and reply.status == 202, reply.status


def play_run(log, subject, message, events=1):
    """One run through the real actions, with its result handed in and no process."""
    intake.submit(
        log, "bench", [{"type": "job", "subject": subject, "data": {"n": n}} for n in range(events)]
    )
    (run,) = dispatch.look(log).started
    finishing.open_conversation(log, run.id, run.spec.conversation.id)
    finishing.finish(log, run.id, Result(message, Usage(100, 10, usd=0.0001)), 1)
    return run


def ask_questions(rig, count):
    question = block(
        "ask", ask={"title": "Merge now?", "text": "CI is green. " * 20, "options": ["Yes", "No"]}
    )
    with rig.log() as log, log.writing():
        first = log.next_id("cards")
        for number in range(count):
            play_run(log, f"question/{number}", question)
    return iter(range(first, first + count))
