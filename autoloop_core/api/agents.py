"""Agents run one turn of a conversation as a child process."""

from abc import ABC, abstractmethod
from collections.abc import Awaitable, Callable, Mapping, Sequence
from contextlib import AbstractAsyncContextManager
from pathlib import Path
from typing import Any, NamedTuple, Protocol

from ..model.config import Access
from ..model.result import Result


class Exit(NamedTuple):
    """How a process ended. The texts are the last megabyte of each stream, with secrets masked."""

    code: int | None  # None where `on_line` ended it
    stdout: str
    stderr: str


class Dialogue(Protocol):
    """A running program, line by line."""

    async def send(self, line: str) -> None:
        """Write a line to its stdin. The line is dropped if the program has ended."""

    async def receive(self) -> str | Exit:
        """The next line of its stdout, with secrets masked. After the last, how the program ended."""


class Turn(Protocol):
    """All that an agent is told about a run."""

    prompt: str
    folder: Path
    access: Access
    tools: bool
    """False for a run that may only think and reply, such as planning."""
    model: str | None
    usd: float
    """The most that this run may cost, for an agent that can stop itself."""
    conversation: str
    """A UUID, the same on every resume. An agent that lets its caller choose an id can use it."""
    handle: str | None
    """What the agent passed to `opened` earlier. None starts a conversation."""
    memo: Any
    """The `memo` of the conversation's latest result that had one."""
    run_folder: Path
    """Holds the input file. The agent must be able to read it, and may keep files of its own there."""
    hidden: tuple[Path, ...]
    """The person's home and autoloop's, which are hidden below `full`."""
    variables: Mapping[str, str]
    """What the agent's shell must see: AUTOLOOP_* and the rule's `env`. Keep the values out of argv."""

    def inherited(self, *patterns: str) -> dict[str, str]:
        """The daemon's harmless variables (PATH, HOME, locale, proxy), and those that match a glob."""

    def conceal(self, *files: Path) -> None:
        """Mask the keys in files that the program reads by itself: JSON, TOML or .env. Any may be missing."""

    async def opened(self, handle: str) -> None:
        """Record the agent's own id for the conversation, as soon as it could be resumed."""

    async def execute(
        self,
        argv: Sequence[str],
        env: Mapping[str, str],
        on_line: Callable[[str], Awaitable[bool]] | None = None,
        on_error_line: Callable[[str], Awaitable[bool]] | None = None,
    ) -> Exit:
        """Run a program in the folder, with the prompt on stdin and `variables` added to `env`.

        `on_line` gets each line of stdout, and ends the process by returning True. `on_error_line` does
        the same for stderr. No descendant outlives the call. Raises `Unavailable` where the program
        is missing.
        """

    def converse(self, argv: Sequence[str], env: Mapping[str, str]) -> AbstractAsyncContextManager[Dialogue]:
        """Like `execute`, for a program that is talked to. It is sent nothing, not even the prompt.

        It is ended as the block is left and no sooner, so a cancelled run can shield a last exchange.
        """


class Agent(ABC):
    remembers = True
    """Whether a resumed run has its history. If not, it is told the mission again and gets no repair turn."""

    program: str | None = None
    """The executable that must be on PATH, if there is one."""

    steering_files: Sequence[str] = ("AGENTS.md", ".agents", ".mcp.json")
    """Files and folders, at any depth, that instruct or configure it. A pull request's own are kept out."""

    @abstractmethod
    def fit(self, access: Access) -> str | None:
        """Say what is missing where this machine can only run narrower than `access`.

        Raises `BadInput` where the agent could only run wider.
        """

    @abstractmethod
    async def run(self, turn: Turn) -> Result:
        """Run the turn. The core cancels the call at the timeout, or on `stop`."""

    def login_variables(self, turn: Turn) -> Sequence[str]:
        """The names of the variables, of those set now, that a run would take in order to reach its model.

        `service install` carries the harmless ones, and names the rest. The turn is as for `probe`.
        """
        return ()

    async def probe(self, turn: Turn) -> str | None:
        """For `doctor`: test the login and the sandbox without calling a model, and say what was found.

        The turn has a rule's access and variables, no prompt and temporary folders. An error names the fix.
        """
        return None
