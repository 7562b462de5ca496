"""Starts an ACP agent. The protocol binds only an agent that asks, so any other holds `full` alone."""

import sys
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Literal, Self

from pydantic import Field, model_validator

from autoloop_core.api import Access, Agent, BadInput, Result, Settings, Turn
from autoloop_core.api.agent_kit import (
    Gate,
    agent_home,
    expand_home,
    instructed,
    lenient_json,
    read_user_settings,
    real,
)

from .presets import LOGIN_FILES, PRESETS, Preset, Start
from .session import Session
from .steering import STEERING_FILES

ANY_AGENT = Preset(lambda *_: Start([], {}), (), lambda _: [], (), ())


class AcpSettings(Settings):
    preset: Literal["gemini", "opencode", "qwen"] | None = None
    argv: list[str] | None = Field(default=None, min_length=1)
    """The command. With a preset it is only the program, and defaults to the preset's name."""
    env: tuple[str, ...] = ()
    """The daemon's variables that the agent needs for its login, as names or globs."""

    @model_validator(mode="after")
    def _names_a_program(self) -> Self:
        if not (self.preset or self.argv):
            raise ValueError(f"give `argv`, the command that speaks ACP, or a `preset`: {', '.join(PRESETS)}")
        return self


def is_startup_code(preset: Preset, path: Path) -> bool:
    if path.suffix not in (".json", ".jsonc"):
        return True
    return any(map(read_user_settings(path, lenient_json).get, preset.startup_keys))


def refuse_startup_code(preset: Preset, folder: Path, person: Path) -> None:
    for place in (folder, *folder.parents):
        patterns = preset.startup_code if place != person else ()
        for found in (path for pattern in patterns for path in place.glob(pattern)):
            if is_startup_code(preset, found):
                raise BadInput(f"the agent would run what {found} brings; move it, or choose another agent")
        if (place / ".git").exists():
            return


def refuse_wide_folders(gate: Gate) -> None:
    """An agent may list or search the folders that it works in without asking."""
    for folder in (gate.folder, *gate.readable):
        if Path(folder).is_dir() and gate.refusal("search", folder):
            raise BadInput(
                f"an ACP agent cannot be kept from the hidden parts of {folder}; name a narrower folder"
            )


class AcpAgent(Agent):
    program: str
    steering_files = STEERING_FILES

    def __init__(self, settings: AcpSettings) -> None:
        program, *self._arguments = settings.argv or [str(settings.preset)]
        self.program = expand_home(program)
        self._preset = PRESETS[settings.preset] if settings.preset else ANY_AGENT
        self._passed = settings.env

    def fit(self, access: Access) -> str | None:
        if access.permissions == "full":
            return None
        if self._preset is ANY_AGENT:
            raise BadInput(
                f'{self.program} may act without asking, so it cannot hold "{access.permissions}"; '
                f'set permissions = "full", or give the entry a `preset`: {", ".join(PRESETS)}'
            )
        if sys.platform == "win32":
            raise BadInput(
                'no ACP agent is known to hide your home on Windows; use WSL 2, or permissions = "full"'
            )
        return "ACP cannot confine a shell, so the agent runs without one"

    def login_variables(self, turn: Turn) -> list[str]:
        return sorted(turn.inherited(*self._preset.variables, *self._passed).keys() - turn.inherited().keys())

    async def probe(self, turn: Turn) -> str:
        async with self._started(turn) as session:
            failure = (await session.run(None)).failure
        if failure:
            raise BadInput(failure.message)
        return "it speaks ACP and opens a session"

    async def run(self, turn: Turn) -> Result:
        async with self._started(turn) as session:
            return await session.run(instructed(turn, self._preset.instructions, self._preset.homes(turn)))

    @asynccontextmanager
    async def _started(self, turn: Turn) -> AsyncIterator[Session]:
        preset, env = self._preset, turn.inherited(*self._preset.variables, *self._passed)
        homes = preset.homes(turn)
        turn.conceal(*(file for home in homes for name in LOGIN_FILES for file in home.glob(name)))
        gate = Gate.around(turn, homes, preset.own_files, preset.instructions)
        confined = not turn.tools or turn.access.permissions != "full"
        refuse_startup_code(preset, real(turn.folder), real(agent_home(turn, "HOME", "")))
        if turn.access.permissions != "full":
            refuse_wide_folders(gate)
        with TemporaryDirectory(prefix="autoloop-", ignore_cleanup_errors=True) as scratch:
            start = preset.start(turn, confined, real(scratch))
            argv = [self.program, *self._arguments, *start.arguments]
            async with turn.converse(argv, env | start.env | {"TMPDIR": scratch}) as dialogue:
                yield Session(Path(self.program).name, turn, gate, dialogue)
