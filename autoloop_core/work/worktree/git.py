"""Running git with no settings but ours."""

import os
import sys
from base64 import b64encode
from collections import defaultdict
from collections.abc import Mapping
from pathlib import Path
from typing import NamedTuple, Self

import trio

from ...api import Checkout
from ...host import environment
from ...host.process import run_guarded
from ...model.errors import BadInput, Unavailable
from ...system.guard import COULD_NOT_START
from ...text.terminal import one_line

# Worktrees borrow the store's objects, so git never collects any unasked.
_SETTINGS = {
    "core.fsmonitor": "false",
    "core.fsync": "committed",
    "gc.auto": "0",
    "maintenance.auto": "false",
    "fetch.recurseSubmodules": "no",
    "http.followRedirects": "false",
    "http.lowSpeedLimit": "1",
    "http.lowSpeedTime": "60",
}
# The person's own settings could name a filter, which an agent's .gitattributes would then call.
# Git knows this name for nothing on Windows too, where some builds refuse `nul`.
_ALONE = {"GIT_CONFIG_GLOBAL": "/dev/null", "GIT_CONFIG_NOSYSTEM": "1", "GIT_TERMINAL_PROMPT": "0"}
# As os.fsdecode, which on Windows would refuse a file that is not UTF-8.
_AS_PATHS = (sys.getfilesystemencoding(), "surrogateescape")
_FOR_GOOD = ("rejected]", "error: 403", "couldn't find remote ref", "not our ref", "' not found")
_locks: dict[Path, trio.Lock] = defaultdict(trio.Lock)


class Git(NamedTuple):
    store: Path
    folder: Path
    index_file: Path

    @classmethod
    def of_store(cls, store: Path) -> Self:
        return cls(store, store, store / "index")

    @property
    def lock(self) -> trio.Lock:
        """A fetch counts on the objects that it finds, so none is collected meanwhile."""
        return _locks[self.store]

    async def __call__(self, *arguments: str, stdin: str = "", env: Mapping[str, str] | None = None) -> str:
        code, out, err = await self._run(arguments, _SETTINGS, stdin, env or {})
        if code:
            raise BadInput(f"git {arguments[0]} failed in {self.folder}: {one_line(err, 300)}")
        return out.removesuffix("\n")

    async def paths(self, command: str, *arguments: str) -> list[str]:
        return (await self(command, "-z", *arguments)).split("\0")[:-1]

    async def remote(self, checkout: Checkout, command: str, *arguments: str) -> str:
        """The token travels in the environment alone, and is sent to that one address."""
        settings = dict(_SETTINGS)
        if checkout.token:
            login = b64encode(f"{checkout.user}:{checkout.token}".encode()).decode()
            settings[f"http.{checkout.url}.extraHeader"] = f"Authorization: Basic {login}"
        if authorities := os.environ.get("SSL_CERT_FILE"):
            settings["http.sslCAInfo"] = authorities
        options = [argument for argument in arguments if argument.startswith("--")]
        refs = [argument for argument in arguments if argument not in options]
        code, out, err = await self._run((command, *options, "--", checkout.url, *refs), settings, "", {})
        if code and "couldn't find remote ref HEAD" in err:
            raise BadInput("the repository has no commit to start from; make one, or set worktree = false")
        if code:
            for_good = not checkout.token or any(sign in err for sign in _FOR_GOOD)
            raise (BadInput if for_good else Unavailable)(f"git {command} failed: {one_line(err, 300)}")
        return out

    async def _run(
        self, arguments: tuple[str, ...], settings: Mapping[str, str], stdin: str, env: Mapping[str, str]
    ) -> tuple[int, str, str]:
        # Nothing can lie under a file, so there are no hooks.
        core = {"hooksPath": str(self.store / "HEAD")} | file_system(self.store)
        settings = {**settings, **{f"core.{key}": value for key, value in core.items()}}
        places = {"GIT_DIR": self.store, "GIT_WORK_TREE": self.folder, "GIT_INDEX_FILE": self.index_file}
        given = {**_ALONE, **env, "GIT_CONFIG_COUNT": str(len(settings))}
        given |= {name: str(path) for name, path in places.items()}
        for number, (key, value) in enumerate(settings.items()):
            given |= {f"GIT_CONFIG_KEY_{number}": key, f"GIT_CONFIG_VALUE_{number}": value}
        return await run_git(arguments, self.folder, given, stdin)


def file_system(store: Path) -> dict[str, str]:
    """The `core` settings that `git init` finds by trying. Without them a script loses its mode."""
    found = {"ignoreCase": "true"} if (store / "head").exists() else {}
    if sys.platform == "win32":
        found |= {"fileMode": "false", "symlinks": "false", "longPaths": "true"}
    elif sys.platform == "darwin":
        found |= {"precomposeUnicode": "true"}
    return found


async def run_git(
    arguments: tuple[str, ...], folder: Path, env: Mapping[str, str], stdin: str = ""
) -> tuple[int, str, str]:
    given = environment.inherited(()) | {**env, "LC_ALL": "C"}
    # A relative entry would let the worktree supply git itself.
    search = [entry for entry in os.get_exec_path(given) if Path(entry).is_absolute()]
    given["PATH"] = os.pathsep.join(search)
    code, out, err = await captured(("git", *arguments), folder, given, stdin.encode(*_AS_PATHS))
    if code == COULD_NOT_START:
        raise BadInput("worktrees need git; install it, or set worktree = false")
    return code, out.decode(*_AS_PATHS), err.decode(errors="replace")


async def captured(
    argv: tuple[str, ...], folder: Path, env: Mapping[str, str], stdin: bytes = b"", most: int = 1 << 30
) -> tuple[int, bytes, bytes]:
    """The exit code, and the last `most` bytes of each stream."""
    out, err = bytearray(), bytearray()

    async def keep(lines: bytes, kept: bytearray = out) -> None:
        kept.extend(lines)
        del kept[:-most]

    code = await run_guarded(argv, folder, env, stdin, (keep, lambda lines: keep(lines, err)))
    return code, bytes(out), bytes(err)


def lay_out(folder: Path, files: Mapping[str, str]) -> None:
    """Make a git directory. Unlike `git init` this cannot race with another run, and copies no hooks."""
    for name in ("objects/info", "refs/heads"):
        (folder / name).mkdir(parents=True, exist_ok=True)
    for name, text in files.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_text(text + "\n", "utf-8", newline="\n")
