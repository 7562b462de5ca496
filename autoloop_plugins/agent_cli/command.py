"""Any program as an agent: the prompt goes to its stdin, and its stdout is its last message."""

from pathlib import Path
from typing import Annotated

from pydantic import ConfigDict, Field, ValidationError

from autoloop_core.api import Access, Agent, BadInput, Failure, FailureKind, Result, Settings, Turn, Usage

from .failures import crashed, one_line
from .steering import STEERING_FILES
from .vendor import expand_home

LARGEST_USAGE_FILE = 64 * 1024
Tokens = Annotated[int, Field(ge=0, le=10**12)]


class CommandSettings(Settings):
    argv: list[str] = Field(min_length=1)
    read: list[str] | None = None
    edit: list[str] | None = None


class UsageFile(Settings):
    """What the program may write to the file that AUTOLOOP_USAGE names."""

    model_config = ConfigDict(strict=True)

    input_tokens: Tokens = 0
    output_tokens: Tokens = 0
    cached_tokens: Tokens = 0
    usd: float | None = Field(default=None, ge=0, le=10**6)
    failure: FailureKind | None = None
    message: str = ""
    reset_at: float | None = Field(default=None, ge=0, le=10**11)

    def usage(self) -> Usage | None:
        if self.model_fields_set.isdisjoint(Usage._fields):
            return None
        return Usage(self.input_tokens, self.output_tokens, self.cached_tokens, self.usd)

    def stated_failure(self) -> Failure | None:
        if self.failure is None:
            return None
        message = one_line(self.message) or f"the program reported a failure of the kind `{self.failure}`"
        return Failure(self.failure, message, self.reset_at)


def read_usage_file(path: Path) -> UsageFile:
    """A file that cannot be believed fails the run, since it may have been meant to report a failure."""
    if not path.is_file():
        return UsageFile()
    try:
        if path.stat().st_size <= LARGEST_USAGE_FILE:
            return UsageFile.model_validate_json(path.read_bytes())
        fault = f"it is larger than {LARGEST_USAGE_FILE} bytes"
    except ValidationError as error:
        first = error.errors()[0]
        fault = ": ".join([*map(str, first["loc"]), first["msg"]])
    except OSError as error:
        fault = str(error)
    return UsageFile(failure="error", message=f"mend what the program writes to AUTOLOOP_USAGE; {fault}")


class CommandAgent(Agent):
    remembers = False
    steering_files = STEERING_FILES

    def __init__(self, settings: CommandSettings) -> None:
        self.program = expand_home(settings.argv[0])
        self.argv = [self.program, *settings.argv[1:]]
        self.by_level = {"read": settings.read, "edit": settings.edit, "full": []}

    def _arguments_for(self, access: Access) -> list[str]:
        arguments = self.by_level[access.permissions]
        if arguments is None:
            raise BadInput(
                f'a command agent cannot hold "{access.permissions}" by itself; set permissions = "full", '
                f"or give the agent's entry `{access.permissions} = [...]`, the arguments that confine it"
            )
        return arguments

    def fit(self, access: Access) -> None:
        self._arguments_for(access)

    async def run(self, turn: Turn) -> Result:
        argv = [*self.argv, *self._arguments_for(turn.access)]
        usage_path = turn.run_folder / "usage.json"
        env = turn.inherited() | {"AUTOLOOP_USAGE": str(usage_path)}
        if turn.model:
            env["AUTOLOOP_MODEL"] = turn.model
        await turn.opened(turn.conversation)
        ended = await turn.execute(argv, env)
        told = read_usage_file(usage_path)
        failure = told.stated_failure() or (crashed(argv[0], ended) if ended.code else None)
        return Result(ended.stdout, told.usage(), failure)
