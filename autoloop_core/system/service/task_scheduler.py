"""Windows: a logon task with no window."""

import codecs
import getpass
import os
import re
from html import escape
from pathlib import Path
from subprocess import list2cmdline

from ...model.errors import BadInput
from .manager import Manager

_DECLARATION = '<?xml version="1.0" encoding="UTF-16"?>\n'
# RestartOnFailure does not revive a process that once started, so a trigger tries every minute.
_TASK = """\
<Task version="1.2" xmlns="http://schemas.microsoft.com/windows/2004/02/mit/task">
  <RegistrationInfo>
    <Description>autoloop</Description>
  </RegistrationInfo>
  <Triggers>
    <LogonTrigger>
      <UserId>{user}</UserId>
    </LogonTrigger>
    <TimeTrigger>
      <Repetition>
        <Interval>PT1M</Interval>
      </Repetition>
      <StartBoundary>2020-01-01T00:00:00</StartBoundary>
    </TimeTrigger>
  </Triggers>
  <Principals>
    <Principal id="Author">
      <UserId>{user}</UserId>
      <LogonType>InteractiveToken</LogonType>
      <RunLevel>LeastPrivilege</RunLevel>
    </Principal>
  </Principals>
  <Settings>
    <MultipleInstancesPolicy>IgnoreNew</MultipleInstancesPolicy>
    <DisallowStartIfOnBatteries>false</DisallowStartIfOnBatteries>
    <StopIfGoingOnBatteries>false</StopIfGoingOnBatteries>
    <ExecutionTimeLimit>PT0S</ExecutionTimeLimit>
    <Priority>5</Priority>
    <RestartOnFailure>
      <Interval>PT1M</Interval>
      <Count>255</Count>
    </RestartOnFailure>
  </Settings>
  <Actions Context="Author">
    <Exec>
      <Command>"{command}"</Command>
      <Arguments>{arguments}</Arguments>
    </Exec>
  </Actions>
</Task>
"""


def _user() -> str:
    name, domain = os.environ.get("USERNAME") or getpass.getuser(), os.environ.get("USERDOMAIN")
    return f"{domain}\\{name}" if domain else name


def _literal(text: str) -> str:
    """Task Scheduler expands %NAME% where it knows the name, and has no way to escape it."""
    for name in re.findall(r"%([^%]+)(?=%)", text):
        if name.upper() in os.environ:
            raise BadInput(f"Windows would replace %{name}% in {text}; use a folder without it in its path")
    return escape(text, quote=False)


class TaskScheduler(Manager):
    program = ("schtasks",)
    absence = "schtasks does not run"
    sets_variables = False

    @property
    def _task(self) -> tuple[str, str]:
        return "/TN", self.service.name

    @property
    def file(self) -> Path:
        return self.service.home.data / "task.xml"

    def definition(self) -> str:
        """pythonw has no console, and no script stands between, whose encoding could mangle a path."""
        command = re.sub(r"[^\\/]*$", "pythonw.exe", self.service.python, count=1)
        arguments = list2cmdline(["-X", "utf8", *self.service.arguments])
        return _TASK.format(
            user=escape(_user(), quote=False), command=_literal(command), arguments=_literal(arguments)
        )

    def answers(self) -> bool:
        return self.succeeds("/?")

    def register(self) -> None:
        self.write(codecs.BOM_UTF16_LE + (_DECLARATION + self.definition()).encode("utf-16-le"))
        self.call("/Create", *self._task, "/XML", str(self.file), "/F")

    def remove(self) -> None:
        if self.succeeds("/Query", *self._task, "/XML"):
            self.call("/Delete", *self._task, "/F")
        self.file.unlink(missing_ok=True)

    def start(self) -> None:
        self.call("/Change", *self._task, "/ENABLE")
        self.call("/Run", *self._task)

    def insist(self) -> None:
        self.succeeds("/Run", *self._task)

    def stop(self) -> None:
        """`/End` would give the daemon no chance to record how its runs ended."""
        if self.succeeds("/Query", *self._task, "/XML"):
            self.call("/Change", *self._task, "/DISABLE")

    def kill(self) -> None:
        self.succeeds("/End", *self._task)
