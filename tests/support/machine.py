"""A person's machine: a fresh HOME, and fakes that stand before the real service managers on PATH."""

import json
import os
import shlex
import sys
from contextlib import suppress
from pathlib import Path

import psutil

from . import fake_managers
from .home import TestHome, wait_for
from .real_agents import write

# The command as it runs on the system that the first argument names.
AS_ON = (
    "import sys; from autoloop_core.system.service import managers; managers.NATIVE = sys.argv.pop(1); "
    "from autoloop_core.cli.main import main; main()"
)


class Machine(TestHome):
    def __init__(self, root, system="linux"):
        super().__init__(root)
        self.command = [sys.executable, "-P", "-c", AS_ON, system]
        self.bin, self._state = root / "bin", root / "managers.json"
        for program in ("systemctl", "loginctl", "launchctl", "schtasks"):
            argv = shlex.join([sys.executable, "-I", fake_managers.__file__, str(self._state), program])
            write(self.bin / program, f'#!/bin/sh\nexec {argv} "$@"\n', 0o755)
        self.env["PATH"] = f"{self.bin}{os.pathsep}{self.env['PATH']}"
        given = {"HOME": str(self.user)}
        write(self._state, json.dumps({"jobs": {}, "units": {}, "calls": [], "environment": given}))
        self.set(code_page="cp437")

    @property
    def state(self):
        return json.loads(self._state.read_text("utf-8"))

    def set(self, **changes):
        self._state.write_text(json.dumps(self.state | changes), "utf-8")

    def move_to(self, folder):
        self.path = Path(folder)
        self.path.mkdir(parents=True, exist_ok=True)
        self.env["AUTOLOOP_HOME"] = str(folder)

    def processes(self):
        """Those that a manager started, and that are alive."""
        return list(filter(None, map(fake_managers.process_of, self.state["jobs"].values())))

    def is_running(self):
        return self.view("status")["daemon"]["running"]

    def findings(self, code=None, env=None):
        """doctor's, by topic. Where a topic has several, the worst."""
        checks = json.loads(self.run("doctor", "--json", code=code, env=env).stdout)["checks"]
        assert all(check["fix"] for check in checks if check["state"] != "ok")
        checks.sort(key=lambda check: ("ok", "warning", "failed").index(check["state"]))
        return {check["topic"]: check for check in checks}

    def close(self):
        for process in self.processes():
            with suppress(psutil.NoSuchProcess):
                process.terminate()
        wait_for(lambda: not self.processes())
        super().close()
