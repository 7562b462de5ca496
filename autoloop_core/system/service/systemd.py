"""Linux: a systemd user unit."""

import re
from functools import cached_property
from pathlib import Path

from ...model.errors import AutoloopError
from .. import spawn
from .manager import STOP_SECONDS, Manager

# The manager's own values of these would lead the service to another home than the shell's.
_HOME_VARIABLES = ("AUTOLOOP_HOME", "XDG_CONFIG_HOME", "XDG_DATA_HOME")
_UNIT = """\
# Written by `autoloop service install`, which replaces it each time.
[Unit]
Description=autoloop
StartLimitIntervalSec=0

[Service]
Type=exec
ExecStart={command}
{environment}
Restart=on-failure
RestartSec=5
KillMode=mixed
# An agent's build that runs out of memory must not take the daemon along.
OOMPolicy=continue
TimeoutStopSec={stop}

[Install]
WantedBy=default.target
"""


def _quoted(text: str) -> str:
    if re.fullmatch(r"[\w-]+", text):
        return text
    escaped = re.sub(r'["\\]', r"\\\g<0>", text).replace("%", "%%")
    return '"' + re.sub(r"[\x00-\x1f\x7f]", lambda found: f"\\x{ord(found[0]):02x}", escaped) + '"'


class Systemd(Manager):
    program = ("systemctl", "--user")
    absence = "no systemd user manager answers"

    @property
    def _unit(self) -> str:
        return f"{self.service.name}.service"

    @cached_property
    def file(self) -> Path:
        """The manager looks where its own environment says, which need not be where the shell's does."""
        shown = spawn.run([*self.program, "show-environment"]).stdout
        chosen = re.search(r"^XDG_CONFIG_HOME=(?:\$')?(/.*?)'?$", shown, re.MULTILINE)
        return (Path(chosen[1]) if chosen else Path.home() / ".config") / "systemd/user" / self._unit

    def definition(self) -> str:
        _, variables, python = self.service
        # systemd refuses an executable whose path has a quote, and reads `$` in it unlike in an argument.
        launcher = ["/usr/bin/env"] if re.search(r"""['"\\$]""", python) else []
        argv = [*launcher, python, *self.service.arguments]
        lines = [f"Environment={_quoted(f'{name}={value}')}" for name, value in variables.items()]
        if unset := [name for name in _HOME_VARIABLES if name not in variables]:
            lines.append(f"UnsetEnvironment={' '.join(unset)}")
        command = " ".join(_quoted(part).replace("$", "$$") for part in argv)
        return _UNIT.format(command=command, environment="\n".join(lines), stop=STOP_SECONDS)

    def answers(self) -> bool:
        return self.succeeds("show-environment")

    def register(self) -> None:
        self.write(self.definition().encode())
        self.call("daemon-reload")
        self.call("enable", self._unit)

    def remove(self) -> None:
        self.succeeds("disable", self._unit)
        self.file.unlink(missing_ok=True)
        self.call("daemon-reload")
        self.succeeds("reset-failed", self._unit)

    def start(self) -> None:
        # Unlike `start`, this does not sit out the pause that follows a failure.
        self.call("restart", self._unit)

    def stop(self) -> None:
        self.succeeds("stop", self._unit)

    def linger(self) -> None:
        if spawn.run(["loginctl", "--no-ask-password", "enable-linger"]).returncode:
            raise AutoloopError(
                "lingering was refused, so the service runs only while you are logged in; "
                "an administrator can allow it with `sudo loginctl enable-linger $USER`"
            )
