from fnmatch import fnmatchcase

import trio

from autoloop_core.api import Access, Exit

from .systems import SYSTEM_PATH, variables_of


class LocalTurn:
    """A turn with no daemon behind it. It runs the program, or plays back `printed` in its place."""

    def __init__(self, person):
        self.person = person
        self.folder, self.run_folder = person / "autoloop/work/rule", person / "autoloop/runs/r1"
        self.folder.mkdir(parents=True)
        self.run_folder.mkdir(parents=True)
        self.hidden = (person, person / "autoloop")
        self.prompt, self.access, self.tools, self.usd = "Do the work.", Access("full"), True, 5.0
        self.conversation = "7d444840-9dc0-11d1-b245-5ffdce74fad2"
        self.model = self.handle = self.memo = self.printed = None
        self.variables = {"AUTOLOOP_INPUT": str(self.run_folder / "input.json")}
        self.environment = {**variables_of(person), "PATH": SYSTEM_PATH}
        self.handles = []

    def inherited(self, *patterns):
        globs = (*variables_of(self.person), "PATH", *patterns)
        return {name: v for name, v in self.environment.items() if any(fnmatchcase(name, g) for g in globs)}

    async def opened(self, handle):
        self.handles.append(handle)

    async def execute(self, argv, env, on_line=None, on_error_line=None):
        self.argv, self.env = argv, env | self.variables
        if self.printed:
            for line in self.printed.stdout.split("\n"):
                if await on_line(line):
                    return Exit(None, "", "")
            return self.printed
        captured = {"capture_stdout": True, "capture_stderr": True, "check": False}
        done = await trio.run_process(
            argv, stdin=self.prompt.encode(), env=self.env, cwd=self.folder, **captured
        )
        return Exit(done.returncode, done.stdout.decode().replace("\r\n", "\n"), done.stderr.decode())
