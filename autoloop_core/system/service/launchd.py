"""macOS: a LaunchAgent."""

import os
import plistlib
import sys
from pathlib import Path

from ...model.errors import AutoloopError
from ..waiting import within
from . import files
from .manager import STOP_SECONDS, Manager

_SETTLE_SECONDS = 10


def _domain() -> str:
    if sys.platform == "win32":
        raise NotImplementedError
    return f"gui/{os.getuid()}"


class Launchd(Manager):
    program = ("launchctl",)
    absence = "you are not logged in at this Mac's screen"

    @property
    def _label(self) -> str:
        return f"local.{self.service.name}"

    @property
    def _target(self) -> str:
        return f"{_domain()}/{self._label}"

    @property
    def file(self) -> Path:
        return Path.home() / "Library/LaunchAgents" / f"{self._label}.plist"

    def definition(self) -> str:
        job = {
            "Label": self._label,
            "ProgramArguments": [self.service.python, *self.service.arguments],
            "EnvironmentVariables": self.service.variables,
            "RunAtLoad": True,
            "KeepAlive": {"SuccessfulExit": False},
            "ExitTimeOut": STOP_SECONDS,
            # Otherwise the agents' builds and tests would be throttled.
            "ProcessType": "Interactive",
            "StandardErrorPath": str(files.launch_errors(self.service.home.data)),
        }
        return plistlib.dumps(job, sort_keys=False).decode()

    def answers(self) -> bool:
        return self.succeeds("print", _domain())

    def register(self) -> None:
        self.write(self.definition().encode())

    def remove(self) -> None:
        self.file.unlink(missing_ok=True)

    def start(self) -> None:
        """A job that is loaded, disabled or only just gone cannot be bootstrapped."""
        self.stop()
        files.launch_errors(self.service.home.data).unlink(missing_ok=True)
        self.succeeds("enable", self._target)
        bootstrap = ("bootstrap", _domain(), str(self.file))
        if not within(_SETTLE_SECONDS, lambda: self.succeeds(*bootstrap)):
            self.call(*bootstrap)

    def stop(self) -> None:
        """`bootout` returns before the job is gone."""
        self.succeeds("bootout", self._target)
        if not within(STOP_SECONDS + _SETTLE_SECONDS, lambda: not self.succeeds("print", self._target)):
            raise AutoloopError(f"launchd still holds the job; see `launchctl print {self._target}`")
