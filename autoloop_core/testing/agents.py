"""The contract of an agent."""

import sys
from collections.abc import Callable, Mapping
from functools import partial
from pathlib import Path
from tempfile import TemporaryDirectory
from types import ModuleType

import trio

from ..api import Agent
from ..host.returns import checked_result
from ..model.config import LEVELS, Access
from ..model.errors import BadInput, Unavailable
from ..model.result import Result
from .contract import Given, blaming, check_common, require
from .trial import SECONDS, Trial
from .turn import FakeTurn

PROMPT = "This is a contract check. Reply with one word."
_VARIABLES = {"CONTRACT_CHECK": "a-value-of-the-rule"}


def check_agent(
    plugin: ModuleType,
    use: str,
    settings: Given = None,
    *,
    environ: Mapping[str, str] | None = None,
    stdout: str | None = None,
    seconds: float = SECONDS,
) -> Result:
    """The agent must finish a turn, with the widest permissions that it holds, and resume if it remembers.

    Its program really runs, with `environ`, unless `stdout` stands in for it.
    """
    agent: Agent = check_common(plugin, "agent", use, settings)
    trial, access = Trial(seconds), _widest(agent)
    with TemporaryDirectory(prefix="autoloop-check-") as folder:
        turn = partial(
            FakeTurn,
            Path(folder),
            prompt=PROMPT,
            access=access,
            variables=_VARIABLES,
            environ=environ,
            stdout=stdout,
        )

        async def check() -> Result:
            await trial.probe(agent.probe(turn(prompt="")))
            result = await _check_turn(trial, agent, first := turn(), "`run`")
            if agent.remembers:
                require(first.handles, "it cannot be resumed; call `turn.opened`, or set `remembers = False`")
                await _check_turn(trial, agent, turn().resumes(first, result), "`run`, resumed")
            if first.calls:
                await _check_failing(trial, agent, turn)
                await _check_stopping(trial, agent, turn())
            return result

        return trial.run(check)


def _widest(agent: Agent) -> Access:
    held = []
    for access in (Access(level, network) for level in LEVELS for network in (False, True)):
        with blaming(f"`fit` of {access.permissions}"):
            try:
                require(isinstance(agent.fit(access), str | None), "`fit` must return a string or None")
                held.append(access)
            except BadInput:
                continue
    require(held, "`fit` refuses every level of permissions")
    return held[-1]


async def _check_turn(trial: Trial, agent: Agent, turn: FakeTurn, what: str) -> Result:
    result = await trial.call(what, agent.run(turn))
    with blaming(what):
        result = checked_result(result)
    require(not result.failure, f"{what} failed: {result.failure}")
    require(result.text.strip(), f"{what} gave no text; return the program's last message")
    arguments = " ".join(str(argument) for call in turn.calls for argument in call.argv)
    require(PROMPT not in arguments, "the prompt is in argv, where every user can read it; use stdin")
    require(
        not any(value in arguments for value in _VARIABLES.values()),
        "a value of `turn.variables` is in argv, and it may be a secret",
    )
    return result


async def _check_failing(trial: Trial, agent: Agent, new_turn: Callable[..., FakeTurn]) -> None:
    what = "`run` of a program that prints junk and exits with 1"
    ended = await trial.attempt(what, agent.run(new_turn(stdout="}junk\n", code=1)))
    require(isinstance(ended, Exception) or ended.failure, f"{what} must give a Failure")
    absent, what = new_turn(), "`run` of a program that is not installed"
    absent.program = [str(absent.folder / "absent")]
    ended = await trial.attempt(what, agent.run(absent))
    require(
        isinstance(ended, Unavailable)
        or (isinstance(ended, Result) and ended.failure and ended.failure.kind == "missing"),
        f"{what} must let Unavailable through, so that the work waits for it",
    )


async def _check_stopping(trial: Trial, agent: Agent, turn: FakeTurn) -> None:
    turn.program = [sys.executable, "-I", "-S", "-c", f"import time; time.sleep({2 * trial.seconds})"]
    async with trial.beside("`run`", partial(agent.run, turn)) as returned:
        with trio.move_on_after(trial.seconds):
            while not (turn.calls or returned.is_set()):
                await trio.sleep(0.01)
