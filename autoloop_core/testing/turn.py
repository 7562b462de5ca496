"""The daemon's own `Turn`, in a folder of the test's and with no daemon behind it."""

import json
import os
import sys
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any, NamedTuple, cast
from uuid import uuid4

from ..api import Exit
from ..decide.routing import any_match
from ..host.context import Services
from ..host.environment import HARMLESS, WINDOWS
from ..host.secrets import Secrets
from ..model.config import Access, Instance, Rule
from ..model.result import Result
from ..model.run import Conversation, Run, RunSpec
from ..system.home import Home
from ..work.turn import RunTurn
from .clock import real_work

_REPLAY = "import sys; sys.stdout.buffer.write(open(sys.argv[1], 'rb').read()); sys.exit(int(sys.argv[2]))"


class Call(NamedTuple):
    argv: list[str]
    env: dict[str, str]


class _Handles(list[str]):
    """Stands where the writer would."""

    async def insist(self, action: object, run: int, handle: str) -> None:
        self.append(handle)


class FakeTurn(RunTurn):
    """Programs really run, under the daemon's guard, unless `stdout` and `code` stand in for them.

    `environ` is laid over the pretended daemon's environment, which has only PATH and an empty HOME.
    """

    def __init__(
        self,
        folder: Path,
        prompt: str = "Say hello.",
        *,
        access: Access = Access("full"),  # noqa: B008
        model: str | None = None,
        variables: Mapping[str, str] | None = None,
        environ: Mapping[str, str] | None = None,
        stdout: str | None = None,
        code: int = 0,
    ) -> None:
        root = folder.resolve()
        home, person = Home.at(root / "autoloop"), root / "person"
        number = len(list(home.runs.glob("r*"))) + 1
        for needed in (root / "work", person, home.run_folder(number)):
            needed.mkdir(parents=True, exist_ok=True)
        home.input_file(number).write_text(
            json.dumps({"run": f"r{number}", "events": [], "answer": None}), "utf-8"
        )
        rule = Rule("test", {}, prompt, Instance("", "", {}), str(root / "work"), {}, model, access)
        spec = RunSpec(rule, "", Conversation(str(uuid4())), (), (), 0, "")
        self.handles = _Handles()
        services = Services(home, cast(Any, self.handles), cast(Any, None), Secrets(root))
        super().__init__(services, Run(number, 1, spec, 0), prompt, variables or {})
        own = {name: os.environ[name] for name in ("PATH", "PATHEXT", "SYSTEMROOT") if name in os.environ}
        own |= {"USERPROFILE": str(person)} if sys.platform == "win32" else {}
        self.environ = own | {"HOME": str(person), **(environ or {})}
        self.hidden = (Path(self.environ["HOME"]), home.data)
        self.calls: list[Call] = []
        self.program: list[str] | None = None
        if stdout is not None:
            (recording := root / f"stdout-{number}").write_text(stdout, "utf-8")
            self.program = [sys.executable, "-I", "-S", "-c", _REPLAY, str(recording), str(code)]

    def resumes(self, earlier: "FakeTurn", result: Result) -> "FakeTurn":
        """Make this the next turn of an earlier one's conversation."""
        self.conversation, self.handle = earlier.conversation, (earlier.handles or [earlier.handle])[-1]
        self.memo = earlier.memo if result.memo is None else result.memo
        self.variables = {**self.variables, "AUTOLOOP_CONVERSATION": self.conversation}
        return self

    def inherited(self, *patterns: str) -> dict[str, str]:
        given = {
            **self.environ,
            **{name: self.variables[name] for name in self.environ.keys() & self.variables},
        }
        return {
            name: value for name, value in given.items() if any_match(name, (*HARMLESS, *WINDOWS, *patterns))
        }

    async def _execute(self, argv: Sequence[str], env: Mapping[str, str], *more: Any, **named: Any) -> Exit:
        self.calls.append(Call(list(argv), {**self.variables, **env}))
        with real_work():
            return await super()._execute(self.program or argv, env, *more, **named)
