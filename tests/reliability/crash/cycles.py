"""One home, and one daemon after another, each killed at a random moment."""

import json
import random
import re
import signal
import subprocess
import sys
import threading
import time
from collections import Counter
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from pathlib import Path

import psutil

from autoloop_core.store.log import Log
from autoloop_core.system.home import Home
from tests.support.home import AUTOLOOP, HTTP, TestHome, wait_for

from .audit import audit
from .load import Person, Sender

AGENT = str(Path(__file__).with_name("agent.py"))
SENDERS = 4
VERIFY_EVERY = 250
# Kills follow this pattern, so that even a short run has every kind. Their moments are random.
KINDS = (
    "daemon",
    "daemon",
    "guards",
    "daemon",
    "left dead",
    "start-up",
    *["daemon"] * 12,
    "start-up",
    "start-up",
)
CONFIG = """
agent = "awkward"

[limits]
concurrency = 4
usd_per_day = 1e6
usd_per_month = 1e6
runs_per_day = 1000000
runs_per_subject_hour = 1000000

[agents.awkward]
use = "command"
argv = {argv}
read = []

[rules.work]
on = {{ type = "job" }}
prompt = "Do the work."
"""


class Trial:
    def __init__(self, root, seed):
        self.home, self.chance, self.figures = TestHome(root), random.Random(seed), Counter()
        self.argv = [sys.executable, "-I", "-S", AGENT, str(self.home.calls_folder)]
        self.home.configure(CONFIG.format(argv=json.dumps(self.argv)) + HTTP)
        self.senders = [Sender(f"n{n}", random.Random(f"{seed}/{n}")) for n in range(SENDERS)]
        self.person = Person(Home.at(self.home.path))
        self.output, self.daemon = root / "daemon.log", None
        self.start_up_seconds, self.left_behind = 0, []

    def processes(self):
        """Guards, agents and their children: this trial's own folder ends the arguments of each."""
        found = psutil.process_iter(["cmdline"])
        return [process for process in found if (process.info["cmdline"] or [])[-2:] == self.argv[-2:]]

    def launch(self):
        with self.output.open("wb") as output:
            self.daemon = subprocess.Popen(
                [*AUTOLOOP, "serve"], env=self.home.env, cwd=self.home.root, stdout=output, stderr=output
            )

    def start(self):
        """Give the port. By now the daemon must have ended whatever its forerunners left."""
        began = time.monotonic()
        self.launch()
        port = wait_for(self._port)
        self.start_up_seconds = time.monotonic() - began
        orphans = [process for process in self.processes() if process in self.left_behind]
        assert not orphans, f"these outlived a restart: {orphans}"
        return port

    def _port(self):
        assert self.daemon.poll() is None, self.output.read_text()
        found = re.search(r"listening on http://127\.0\.0\.1:(\d+)\n", self.output.read_text())
        return found and int(found[1])

    def kill_while_starting(self):
        self.launch()
        # Imports take the first half; recovery and the first writes come late.
        time.sleep(self.start_up_seconds * self.chance.triangular(0, 1.1, 0.9))
        self.kill(False)

    def kill_under_load(self, guards_too):
        port, stopped = self.start(), threading.Event()
        with ThreadPoolExecutor(SENDERS + 1) as pool:
            jobs = [pool.submit(sender.send, port, stopped) for sender in self.senders]
            jobs.append(pool.submit(self.person.keep_answering, stopped))
            try:
                time.sleep(self.chance.uniform(0.02, 0.45))
                self.kill(guards_too)
            finally:
                stopped.set()
        for job in jobs:
            job.result()

    def kill(self, guards_too):
        guards = psutil.Process(self.daemon.pid).children() if guards_too else []
        # A guard is stopped first, or it would end its tree before its own death came.
        _signal(guards, signal.SIGSTOP)
        agents = self._agents()
        in_flight = any(sender.in_flight for sender in self.senders)
        self.daemon.kill()
        _signal(guards, signal.SIGKILL)
        code, said = self.daemon.wait(), self.output.read_text()
        assert code == -signal.SIGKILL and "Traceback" not in said, said
        self.left_behind = self.processes()
        self.figures.update(
            {
                "kills": 1,
                "kills during start-up": "listening on" not in said,
                "kills of guards too": bool(guards),
                "kills with agents running": agents,
                "kills with requests in flight": in_flight,
                "kills with agents running and requests in flight": agents and in_flight,
            }
        )

    def _agents(self):
        with suppress(psutil.NoSuchProcess):
            return any(guard.children() for guard in psutil.Process(self.daemon.pid).children())
        return False

    def require_no_processes(self):
        with suppress(AssertionError):
            wait_for(lambda: not self.processes(), 10)
        assert not self.processes(), "processes outlived their daemon"

    def verify(self):
        self.home.run("verify")
        self.figures["clean runs of verify"] += 1

    def finish(self):
        self.start()
        wait_for(self._all_done, 300)
        self.daemon.terminate()
        assert self.daemon.wait(20) == 0, self.output.read_text()
        self.require_no_processes()
        self.verify()
        acknowledged = {key: name for sender in self.senders for key, name in sender.acknowledged.items()}
        with Log(self.person.home.database) as log:
            self.figures.update(
                audit(log, self.home.calls_folder / "journal", acknowledged, self.person.answers)
            )
        self.figures["events sent again and known as duplicates"] = sum(s.duplicates for s in self.senders)
        self.figures["second answers refused"] = self.person.refused

    def _all_done(self):
        assert self.daemon.poll() is None, self.output.read_text()
        self.person.answer_all()
        status = self.home.view("status")
        return not (status["running"] or status["interrupted"] or status["queued"] or status["questions"])

    def close(self):
        if self.daemon:
            self.daemon.kill()
            self.daemon.wait()
        _signal(self.processes(), signal.SIGKILL)


def _signal(processes, number):
    for process in processes:
        with suppress(psutil.NoSuchProcess):
            process.send_signal(number)


def kill_repeatedly(root, kills, seed):
    trial = Trial(root, seed)
    try:
        for number in range(1, kills + 1):
            kind = KINDS[(number - 1) % len(KINDS)]
            if kind == "start-up":
                trial.kill_while_starting()
            else:
                trial.kill_under_load(guards_too=kind == "guards")
            if kind == "left dead":
                trial.require_no_processes()
                trial.figures["kills after which the guards alone had to clear up"] += 1
            if number % VERIFY_EVERY == 0:
                trial.verify()
                print(f"{number} kills", file=sys.stderr)
        trial.finish()
    finally:
        trial.close()
    return trial.figures
