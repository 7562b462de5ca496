"""What every vendor's CLI has in common: its settings, its environment and the course of a run."""

import os
from abc import abstractmethod
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any, ClassVar, NamedTuple

from autoloop_core.api import Agent, BadInput, Failure, Result, Settings, Turn, one_line
from autoloop_core.api.agent_kit import LONGEST_MESSAGE, crashed, expand_home, real

from .output import Output
from .steering import STEERING_FILES
from .view import search_path


class VendorSettings(Settings):
    program: str
    env: tuple[str, ...] = ()
    """More of the daemon's variables that the CLI needs for its login, as names or globs."""


class Login(NamedTuple):
    """What a CLI needs to reach its model. `home` is where it keeps its settings and credentials."""

    home: Path
    env: dict[str, str]
    settings: dict[str, Any]


class Launch(NamedTuple):
    arguments: list[str]
    env: dict[str, str]


def is_free(turn: Turn) -> bool:
    return turn.tools and turn.access.permissions == "full"


class VendorAgent(Agent):
    program: str
    output: ClassVar[type[Output]]
    steering_files = STEERING_FILES

    def __init__(self, settings: VendorSettings) -> None:
        self.program = expand_home(settings.program)
        self.passed = settings.env

    @abstractmethod
    def launch(self, turn: Turn, env: dict[str, str], scratch: Path) -> Launch:
        """Build the command. `env` is what the shell may see, and `scratch` is this run's temporary folder.

        A CLI remembers few of its flags, so a resumed run gets them all again.
        """

    async def run(self, turn: Turn) -> Result:
        env = {**turn.inherited(), **turn.variables, "PWD": str(turn.folder)}
        env["PATH"] = os.pathsep.join(map(str, search_path(env.get("PATH", os.defpath))))
        output = self.output(turn)
        # Not in the run's folder: sockets are made here, and their paths must be short.
        with TemporaryDirectory(prefix="autoloop-", ignore_cleanup_errors=True) as scratch:
            try:
                launch = self.launch(turn, env, real(scratch))
            except BadInput as error:
                return Result(failure=Failure("error", one_line(str(error), LONGEST_MESSAGE)))
            argv = [self.program, *launch.arguments]
            ended = await turn.execute(argv, launch.env, output.on_line, output.on_error_line)
        return output.result(ended)

    def launch_env(self, turn: Turn) -> dict[str, str]:
        return self.launch(turn, {**turn.inherited(), **turn.variables}, turn.run_folder).env

    def login_variables(self, turn: Turn) -> list[str]:
        own = self.launch_env(turn).items() - turn.inherited().items()
        return sorted(name for name, _ in own & os.environ.items() if name not in turn.variables)

    async def probe(self, turn: Turn) -> str:
        ended = await turn.execute([self.program, "--version"], self.launch_env(turn))
        if ended.code:
            raise BadInput(f"{crashed(self.program, ended).message}; install it again")
        return one_line(ended.stdout, 60)
