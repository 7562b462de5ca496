"""What every benchmark needs: a home, its daemon, and a row of the table."""

import http.client
import json
import statistics
import subprocess
import time
from contextlib import contextmanager
from functools import partial
from typing import NamedTuple

import psutil

from autoloop_core.actions import dispatch, finishing, intake, jobs
from autoloop_core.decide.loops import loop_from
from autoloop_core.model.plan import Proposal
from autoloop_core.model.result import Result, Usage
from autoloop_core.store import configs
from autoloop_core.store.log import Log
from autoloop_core.system.home import Home
from autoloop_core.system.wake import daemon_is_running, wake
from tests.support.ports import free_port

from .programs import AUTOLOOP, emptied

TOKEN = "token-for-benchmarks"
# The agent notes when it started, and costs next to nothing itself.
STAMP = 'echo $AUTOLOOP_RUN $EPOCHREALTIME >> "$0"; echo "$1"'
CONFIG = """
agent = "stamp"
[limits]
runs_per_day = 10000000
runs_per_subject_hour = 10000000
[agents.stamp]
use = "command"
argv = {argv}
[rules.work]
on = {{ type = "job" }}
prompt = "Do the work."
permissions = "full"
[loops]
permissions = "full"
min_interval = "1s"
"""
LISTENER = """
[http]
port = {port}
[sources.bench]
use = "http"
token = "env:BENCH_TOKEN"
"""


class Row(NamedTuple):
    what: str
    measured: str
    beside: str = ""
    target: str = ""
    met: bool | None = None

    def cells(self):
        return (*self[:4], {True: "yes", False: "NO", None: ""}[self.met])


def ratio_row(what, ours, theirs, unit, yardstick, most=None, least=None):
    """The target bounds ours over theirs. Theirs is None where the peer is not installed."""

    def amount(value):
        return f"{value:,.{0 if value >= 100 else 1 if value >= 10 else 2}f} {unit}".replace(" /", "/")

    if theirs is None:
        return Row(what, amount(ours), f"{yardstick}: not run")
    ratio = ours / theirs
    target, met = (
        (f"≤ {most}x", ratio <= most) if most else (f"≥ {least}x", ratio >= least) if least else ("", None)
    )
    return Row(what, f"{amount(ours)} ({ratio:.2f}x)", f"{amount(theirs)}, {yardstick}", target, met)


def scaled(size, scale, least=1):
    return max(least, int(size * scale))


def block(outcome, **fields):
    return f"```autoloop\n{json.dumps({'outcome': outcome} | fields)}\n```"


def in_turns(rounds, **jobs):
    """The median of each job's figures. They take turns, so that a busy moment hits all alike."""
    figures = {name: [] for name in jobs}
    for _ in range(rounds):
        for name, job in jobs.items():
            figures[name].append(job())
    return {name: statistics.median(found) for name, found in figures.items()}


def milliseconds(argv, env, typed=b""):
    began = time.perf_counter()
    subprocess.run(argv, input=typed, env=env, cwd=env["HOME"], stdout=subprocess.DEVNULL, check=True)
    return 1000 * (time.perf_counter() - began)


@contextmanager
def serving(argv, ready, env):
    """Gives the process, and the milliseconds until it was ready."""
    began, silent = time.perf_counter(), dict.fromkeys(("stdin", "stdout", "stderr"), subprocess.DEVNULL)
    with subprocess.Popen(argv, env=env, cwd=env["HOME"], **silent) as process:
        try:
            while not ready():
                assert process.poll() is None and time.perf_counter() < began + 60, f"{argv} did not start"
                time.sleep(0.002)
            yield psutil.Process(process.pid), 1000 * (time.perf_counter() - began)
        finally:
            process.terminate()


def answers(port):
    connection = http.client.HTTPConnection("127.0.0.1", port, timeout=30)
    try:
        connection.request("GET", "/")
        return bool(connection.getresponse())
    except ConnectionError:
        return False
    finally:
        connection.close()


def start_time(program):
    with program.daemon() as (_, took):
        return took


def megabytes(process):
    """The resident sets of a process and all its descendants."""
    return sum(one.memory_info().rss for one in (process, *process.children(recursive=True))) / 1e6


class Rig:
    """A home with one rule, an HTTP source, and an agent that only notes the time."""

    def __init__(self, folder, more_config="", listens=True):
        folder.mkdir()
        self.folder, self.port, self.stamps = folder, free_port() if listens else None, folder / "stamps"
        self.env = emptied(folder / "person", AUTOLOOP_HOME=str(folder), BENCH_TOKEN=TOKEN)
        self.agent = ["/bin/bash", "-c", STAMP, str(self.stamps), block("nothing")]
        config = (CONFIG + LISTENER if listens else CONFIG).format(
            port=self.port, argv=json.dumps(self.agent)
        )
        (folder / "config.toml").write_text(config + more_config)
        self.stamps.touch()
        self.command("status")

    def command(self, *arguments, typed=b""):
        return milliseconds([*AUTOLOOP, *arguments], self.env, typed)

    def daemon(self, program=AUTOLOOP):
        ready = partial(answers, self.port) if self.port else partial(daemon_is_running, Home.at(self.folder))
        return serving([*program, "serve"], ready, self.env)

    def wake(self):
        wake(Home.at(self.folder))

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


def make_loops(rig, specs, stagger=0):
    with rig.log() as log, log.writing() as now:
        for number, spec in enumerate(specs):
            proposal = Proposal("fixed", f"Check service {number}, and tell me if it is slow.", spec)
            jobs.create(log, loop_from(proposal, "new", configs.current(log), now + number * stagger), False)
