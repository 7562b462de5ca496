"""What a service is on any system, and what each system's manager does with one."""

import os
import sys
from abc import ABC, abstractmethod
from hashlib import sha256
from pathlib import Path
from typing import ClassVar, NamedTuple

from ...model.errors import AutoloopError, Unavailable
from .. import spawn
from ..home import Home

STOP_SECONDS = 20
_USUAL_FOLDERS = (".local/share", "Library/Application Support")


class Service(NamedTuple):
    home: Home
    variables: dict[str, str]
    """They go into the definition, so none is secret."""
    python: str = sys.executable

    @property
    def name(self) -> str:
        """Windows has one list of tasks for all users, so there every name is marked with its home."""
        if any(self.home.data == (Path.home() / folder / "autoloop").resolve() for folder in _USUAL_FOLDERS):
            return "autoloop"
        return f"autoloop-{sha256(os.fsencode(self.home.data)).hexdigest()[:8]}"

    @property
    def arguments(self) -> list[str]:
        return ["-P", "-m", "autoloop_core", "serve", "--service", str(self.home.data)]


class NoManager(Unavailable):
    def __init__(self, cause: str) -> None:
        super().__init__(
            f"no service can run here, since {cause}; use `autoloop serve` in a terminal, or "
            "`autoloop serve --detach`, which nothing restarts after a crash or a reboot"
        )


class Manager(ABC):
    """Each step can be repeated, whatever state an earlier one left."""

    program: ClassVar[tuple[str, ...]]
    absence: ClassVar[str]
    sets_variables: ClassVar[bool] = True

    def __init__(self, service: Service) -> None:
        self.service = service

    @property
    @abstractmethod
    def file(self) -> Path: ...

    @abstractmethod
    def definition(self) -> str: ...

    @abstractmethod
    def answers(self) -> bool:
        """Whether the manager runs for this user. Its program can exist without it."""

    @abstractmethod
    def register(self) -> None:
        """Write the definition, and have it started at each login."""

    @abstractmethod
    def remove(self) -> None: ...

    @abstractmethod
    def start(self) -> None: ...

    @abstractmethod
    def stop(self) -> None:
        """See that the manager does not start it again. The daemon may still run afterwards."""

    def insist(self) -> None:  # noqa: B027
        """Called now and then until the daemon answers, for a manager that can drop a start."""

    def kill(self) -> None:  # noqa: B027
        """End a daemon that does not stop when asked, for a manager whose `stop` does not."""

    def linger(self) -> None:
        raise AutoloopError("only systemd runs a user's service without a login; leave out --linger")

    def require(self) -> None:
        try:
            if self.answers():
                return
        except FileNotFoundError:
            raise NoManager(f"there is no {self.program[0]}") from None
        raise NoManager(self.absence)

    def succeeds(self, *arguments: str) -> bool:
        return spawn.run([*self.program, *arguments]).returncode == 0

    def call(self, *arguments: str) -> None:
        """The exit code decides. The output is localised, and on Windows in no known encoding."""
        done = spawn.run([*self.program, *arguments])
        if done.returncode:
            said = (done.stderr or done.stdout).strip()
            detail = f" ({said})" if said and "\ufffd" not in said else ""
            command = " ".join((*self.program, *arguments))
            raise AutoloopError(f"`{command}` exited with {done.returncode}{detail}; run it to see more")

    def write(self, content: bytes) -> None:
        """A new file, so that neither the umask nor an old file's mode or link has a say."""
        self.file.parent.mkdir(mode=0o755, parents=True, exist_ok=True)
        self.file.unlink(missing_ok=True)
        self.file.touch(0o644)
        self.file.write_bytes(content)
        self.file.chmod(0o644)
