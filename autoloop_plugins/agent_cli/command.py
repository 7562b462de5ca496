"""Any program as an agent: the prompt goes to its stdin, and its stdout is its last message."""

import re
from pathlib import Path
from typing import Annotated, Literal, Self

from pydantic import AfterValidator, ConfigDict, Field, ValidationError, model_validator

from autoloop_core.api import (
    Access,
    Agent,
    BadInput,
    Exit,
    Failure,
    FailureKind,
    Result,
    Settings,
    Turn,
    Usage,
    one_line,
)
from autoloop_core.api.agent_kit import LONGEST_MESSAGE, crashed, expand_home

from .output import HANDLE
from .steering import STEERING_FILES

LARGEST_USAGE_FILE = 64 * 1024
LAST_LINES = 20
Tokens = Annotated[int, Field(ge=0, le=10**12)]


def _pattern(text: str) -> str:
    try:
        re.compile(text)
    except re.error as error:
        raise ValueError(f"this is no regular expression: {error}") from None
    return text


Pattern = Annotated[str, Field(min_length=1), AfterValidator(_pattern)]


class CommandSettings(Settings):
    """Each list is added to `argv` where its name applies."""

    argv: list[str] = Field(min_length=1)
    read: tuple[str, ...] | None = None
    edit: tuple[str, ...] | None = None
    full: tuple[str, ...] = ()
    network: tuple[str, ...] = ()
    model: tuple[str, ...] | None = None
    start: tuple[str, ...] = ()
    resume: tuple[str, ...] | None = None
    find_id: Pattern | None = None
    """For a program that chooses the conversation's id itself. The first group holds it."""
    failures: dict[Literal["lost", "login", "usage", "server", "network"], Pattern] = Field(default={})
    env: tuple[str, ...] = ()
    """The daemon's variables that the program needs for its login, as names or globs."""

    @model_validator(mode="after")
    def _consistent(self) -> Self:
        if self.model is not None and "{model}" not in "".join(self.model):
            raise ValueError('`model` needs the placeholder, as in ["--model", "{model}"]')
        if self.find_id and not (self.resume and re.compile(self.find_id).groups):
            raise ValueError("`find_id` needs a (group) around the id, and `resume` to use it")
        return self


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
        message = (
            one_line(self.message, LONGEST_MESSAGE)
            or f"the program reported a failure of the kind `{self.failure}`"
        )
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
    program: str
    steering_files = STEERING_FILES

    def __init__(self, settings: CommandSettings) -> None:
        self.settings = settings
        self.program = expand_home(settings.argv[0])
        self.remembers = settings.resume is not None

    def _arguments_for(self, access: Access) -> tuple[str, ...]:
        arguments: tuple[str, ...] | None = getattr(self.settings, access.permissions)
        if arguments is None:
            raise BadInput(
                f'a command agent cannot hold "{access.permissions}" by itself; set permissions = "full", '
                f"or give the agent's entry `{access.permissions} = [...]`, the arguments that confine it"
            )
        return arguments + (self.settings.network if access.network and access.permissions != "full" else ())

    def fit(self, access: Access) -> None:
        self._arguments_for(access)

    def login_variables(self, turn: Turn) -> list[str]:
        return sorted(turn.inherited(*self.settings.env).keys() - turn.inherited().keys())

    def _argv(self, turn: Turn) -> list[str]:
        settings = self.settings
        # Its tools cannot be taken away, so a run that is to have none gets the fewest.
        access = turn.access if turn.tools or settings.read is None else Access("read", network=False)
        arguments = [
            *settings.argv[1:],
            *self._arguments_for(access),
            *(settings.model if settings.model and turn.model else []),
            *(settings.resume if settings.resume is not None and turn.handle else settings.start),
        ]
        values = {
            "conversation": turn.handle or turn.conversation,
            "model": turn.model or "",
            "folder": str(turn.folder),
            "input": turn.variables["AUTOLOOP_INPUT"],
        }
        filled = (
            re.sub(r"\{(\w+)\}", lambda found: values.get(found[1], found[0]), each) for each in arguments
        )
        return [self.program, *filled]

    async def run(self, turn: Turn) -> Result:
        argv, usage_path = self._argv(turn), turn.run_folder / "usage.json"
        env = turn.inherited(*self.settings.env) | {"AUTOLOOP_USAGE": str(usage_path)}
        if turn.model:
            env["AUTOLOOP_MODEL"] = turn.model
        if not self.settings.find_id:
            await turn.opened(turn.conversation)
        ended = await turn.execute(argv, env)
        told = read_usage_file(usage_path)
        failure = told.stated_failure() or (self._failure(ended) if ended.code else None)
        if self.settings.find_id and not turn.handle:
            failure = await self._open(turn, self.settings.find_id, ended, failure)
        return Result(ended.stdout, told.usage(), failure)

    async def _open(self, turn: Turn, pattern: str, ended: Exit, failure: Failure | None) -> Failure | None:
        # The model writes stdout, so stderr is believed first.
        found = re.search(pattern, f"{ended.stderr}\n{ended.stdout}", re.MULTILINE)
        if not (found and re.fullmatch(HANDLE, found[1] or "")):
            return failure or Failure("error", f"{self.program} printed no id that fits `find_id`; mend that")
        await turn.opened(found[1])
        return failure

    def _failure(self, ended: Exit) -> Failure:
        lines = [*ended.stderr.splitlines()[-LAST_LINES:], *ended.stdout.splitlines()[-LAST_LINES:]]
        for kind, pattern in self.settings.failures.items():
            for line in (one_line(each, LONGEST_MESSAGE) for each in lines):
                if re.search(pattern, line):
                    return Failure(kind, f"{self.program}: {line}")
        return crashed(self.program, ended)
