"""A home on disk, driven as a person would: through the command, the daemon and HTTP."""

import fnmatch
import http.client
import json
import os
import signal
import subprocess
import sys
import time
from contextlib import suppress
from pathlib import Path
from urllib.parse import urlsplit

from tests.support.systems import SYSTEM_PATH, WINDOWS, variables_of

AUTOLOOP = [sys.executable, "-P", "-m", "autoloop_core"]
STUB = Path(__file__).with_name("stub_agent.py")
TOKEN = "token-for-tests"
HTTP = """
[http]
port = 0

[sources.alerts]
use = "http"
token = "env:ALERTS_TOKEN"
"""


def wait_for(condition, seconds=30):
    """The condition's first true value."""
    deadline = time.monotonic() + seconds
    while not (value := condition()):
        assert time.monotonic() < deadline, f"waited {seconds} s in vain"
        time.sleep(0.03)
    return value


def is_alive(pid):
    import psutil

    try:
        return psutil.Process(pid).status() != psutil.STATUS_ZOMBIE
    except psutil.NoSuchProcess:
        return False


def text_under(folder, pattern="*"):
    """Of the files in a tree where a program is at work, so that any may go or end within a character."""
    texts = []
    for parent, _, names in os.walk(folder):
        for path in (Path(parent, name) for name in fnmatch.filter(names, pattern)):
            with suppress(FileNotFoundError):
                texts.append(path.read_bytes().decode("latin-1") if path.is_file() else "")
    return "".join(texts)


class TestHome:
    """`user` is a fresh HOME, and `path` is autoloop's home inside it. `env` is all that children get."""

    __test__ = False
    command = AUTOLOOP

    def __init__(self, root):
        self.root, self.user = root, root / "user"
        self.path, self.calls_folder = self.user / "autoloop", root / "calls"
        self.path.mkdir(parents=True)
        self.calls_folder.mkdir()
        self.env = {
            "PATH": f"{Path(sys.executable).parent}{os.pathsep}{SYSTEM_PATH}",
            **variables_of(self.user),
            "LANG": "C.UTF-8",
            "AUTOLOOP_HOME": str(self.path),
            "ALERTS_TOKEN": TOKEN,
        }
        self.daemon = None

    def configure(self, text):
        (self.path / "config.toml").write_text(text, "utf-8")

    def configure_stub(self, rule="", tables="", top=""):
        """The rule `work` takes every event to the scripted stub. `rule` and `tables` are more TOML."""
        argv = json.dumps([sys.executable, "-I", "-S", str(STUB), str(self.calls_folder)])
        self.configure(
            f'agent = "stub"\ntimezone = "UTC"\n{top}\n[agents.stub]\nuse = "command"\nargv = {argv}\n'
            '[rules.work]\non = { type = "*" }\nprompt = "Do the work."\npermissions = "full"\n'
            f"{rule}\n{tables}"
        )

    def run(self, *arguments, stdin="", env=None, code=0):
        done = subprocess.run(
            [*self.command, *map(str, arguments)],
            input=stdin,
            env=self.env | (env or {}),
            cwd=self.root,
            capture_output=True,
            encoding="utf-8",
            timeout=120,
            check=False,
        )
        assert "Traceback" not in done.stderr, done.stderr
        assert code is None or done.returncode == code, done.stdout + done.stderr
        return done

    def json(self, *arguments):
        return json.loads(self.run(*arguments, "--json").stdout)

    def refused(self, *arguments, **options):
        """The one line with which bad input is turned away."""
        (line,) = self.run(*arguments, code=2, **options).stderr.splitlines()
        return line

    def emit(self, kind="job", *arguments, **data):
        return self.json("emit", kind, *arguments, "--data", json.dumps(data))["events"][0]

    def start(self, prefix=(), arguments=()):
        with (self.root / "daemon.log").open("ab") as output:
            self.daemon = subprocess.Popen(
                [*prefix, *AUTOLOOP, "serve", *arguments],
                env=self.env,
                cwd=self.root,
                stdout=output,
                stderr=output,
            )
        wait_for(lambda: self.daemon.poll() is not None or self.view("status")["daemon"]["running"], 120)
        assert self.daemon.poll() is None, self.daemon_output()

    def move_clock(self, seconds):
        """For the Python processes that start from now on."""
        (self.root / "site").mkdir(exist_ok=True)
        later = f"import time; real = time.time; time.time = lambda: real() + {seconds}"
        (self.root / "site/sitecustomize.py").write_text(later)
        self.env["PYTHONPATH"] = str(self.root / "site")

    def stop(self, how=signal.SIGTERM):
        daemon, self.daemon = self.daemon, None
        if WINDOWS:
            from autoloop_core.actions.requests import ask_to_stop
            from autoloop_core.cli.session import session
            from autoloop_core.system.home import Home

            with session(Home.at(self.path)) as now:
                ask_to_stop(now.log)
        else:
            daemon.send_signal(how)
        return daemon.wait(20)

    def kill(self):
        daemon, self.daemon = self.daemon, None
        daemon.kill()
        daemon.wait(20)
        # On Windows that was a launcher, which the daemon follows in a moment.
        wait_for(lambda: not WINDOWS or not self.view("status")["daemon"]["running"])

    def close(self):
        if self.daemon:
            assert self.stop() == 0, self.daemon_output()
        assert "Traceback" not in self.daemon_output()

    def daemon_output(self):
        log = self.root / "daemon.log"
        return log.read_text("utf-8") if log.exists() else ""

    def post(self, body, source="alerts", token=TOKEN, method="POST", headers=None):
        """Status and JSON reply. Anything but bytes is sent as JSON."""
        address = urlsplit(wait_for(lambda: self.view("status")["daemon"]["listening"]))
        connection = http.client.HTTPConnection(address.hostname, address.port, timeout=30)
        try:
            content = body if isinstance(body, bytes) else json.dumps(body)
            fields = {"Authorization": f"Bearer {token}"} if token else {}
            connection.request(method, f"/hooks/{source}", content, fields | (headers or {}))
            reply = connection.getresponse()
            return reply.status, json.load(reply)
        finally:
            connection.close()

    def view(self, name):
        """What `status`, `runs` or `cards` would show, without the cost of a process for each poll."""
        from autoloop_core.actions import keeping, overview
        from autoloop_core.system.home import Home
        from autoloop_core.system.wake import daemon_is_running

        home = Home.at(self.path)
        with keeping.open_log(home) as log:
            if name == "cards":
                return [card._asdict() for card in overview.card_list(log, False)]
            running = daemon_is_running(home)
            return (
                overview.status(log, running) if name == "status" else overview.run_list(log, 10**6, running)
            )

    def ended_runs(self, count, seconds=30):
        """Wait until so many runs have ended, and give them oldest first."""

        def ended():
            found = [run for run in reversed(self.view("runs")) if run["outcome"]]
            return len(found) >= count and found

        return wait_for(ended, seconds)

    def card(self, kind="question", seconds=30):
        """Wait for an open card of the kind."""
        return wait_for(lambda: [card for card in self.view("cards") if card["kind"] == kind], seconds)[0]

    def call(self, run):
        """What the stub was given in a run."""
        path = self.calls_folder / f"{run}.json"
        wait_for(path.exists)
        return json.loads(path.read_text("utf-8"))

    def stored_text(self):
        """Everything under the home, for looking for what must not be there."""
        return text_under(self.path)
