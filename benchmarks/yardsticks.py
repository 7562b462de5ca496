"""What autoloop is measured beside: the peers, and its own stack with nothing on it."""

import json
import subprocess
from functools import partial
from pathlib import Path

from tests.support.ports import free_port

from .programs import ENVIRONMENTS, PYTHON, emptied
from .rig import TOKEN, answers, milliseconds, serving

SCRIPTS = Path(__file__).with_name("scripts")


class BareStack:
    def __init__(self, folder):
        self.folder, self.port, self.env = folder, free_port(), emptied(folder)

    def imports(self):
        return milliseconds([PYTHON, "-P", "-c", "import typer, sqlite_utils"], self.env)

    def daemon(self):
        argv = [PYTHON, "-P", SCRIPTS / "bare_server.py", str(self.port), self.folder / "bare.db"]
        return serving(argv, partial(answers, self.port), self.env)


class Hermes:
    """With its webhook platform and one route. Its first start fills its home, and is not counted."""

    def __init__(self, folder):
        self.port, self.env, self._program = free_port(), emptied(folder), ENVIRONMENTS / "hermes/bin/hermes"
        routes = {"bench": {"secret": TOKEN, "prompt": "Do the work."}}
        webhook = {"enabled": True, "extra": {"host": "127.0.0.1", "port": self.port, "routes": routes}}
        # By default it sleeps before a sixth start in two minutes, which would count against it.
        config = {"platforms": {"webhook": webhook}, "gateway": {"respawn_storm": {"max_starts": 1000}}}
        (folder / ".hermes").mkdir()
        (folder / ".hermes/config.yaml").write_text(json.dumps(config))
        with self.daemon():
            self.cron_list()

    def cron_list(self):
        return milliseconds([self._program, "cron", "list"], self.env)

    def daemon(self):
        return serving([self._program, "gateway", "run"], partial(answers, self.port), self.env)


def huey_rate(folder, events):
    """Tasks enqueued a second, in huey's own process and into an empty queue."""
    argv = [ENVIRONMENTS / "huey/bin/python", "-P", SCRIPTS / "huey_enqueue.py", folder / "huey.db"]
    return float(subprocess.check_output(argv, input=json.dumps(events).encode(), env=emptied(folder)))
