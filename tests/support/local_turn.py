from autoloop_core.api import Exit
from autoloop_core.testing import FakeTurn

from .systems import SYSTEM_PATH, variables_of


class LocalTurn(FakeTurn):
    """Its folders lie in the person's home, as by default. `printed` is played back with no process."""

    def __init__(self, person):
        super().__init__(person, "Do the work.")
        self.person, self.printed = person, None
        self.folder = person / "autoloop/work/rule"
        self.folder.mkdir(parents=True)
        self.hidden = (person, person / "autoloop")
        self.environ = {**variables_of(person), "PATH": SYSTEM_PATH}

    async def execute(self, argv, env, on_line=None, on_error_line=None):
        self.argv, self.env = argv, env | self.variables
        if not self.printed:
            return await super().execute(argv, env, on_line, on_error_line)
        for line in self.printed.stdout.split("\n"):
            if await on_line(line):
                return Exit(None, "", "")
        return self.printed
