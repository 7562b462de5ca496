"""How any child starts. Nothing else in the product decides it, so no child opens a window or meets a shell.

The daemon's children go through `host.process`, which adds the guard. Commands use `run` and `start`.
"""

import subprocess
import sys
from collections.abc import Mapping, Sequence
from contextlib import ExitStack
from pathlib import Path
from typing import Any

Variables = Mapping[str, str]


class CannotStart(OSError):
    """Windows refused the program. Elsewhere the guard starts, and says so by its exit code."""


def arguments(argv: Sequence[str], env: Variables | None, folder: Path | None) -> dict[str, Any]:
    """The keywords for `Popen`. `env` is the child's whole environment, and None is ours."""
    if sys.platform == "win32":
        from .windows.programs import resolve

        # Left to itself, Windows searches our folder and our PATH, and hands batch files to cmd.exe.
        line, env = resolve(argv, env, folder)
        return {"args": line, "env": env, "cwd": folder, "creationflags": subprocess.CREATE_NO_WINDOW}
    return {"args": list(argv), "env": env, "cwd": folder}


def start(
    argv: Sequence[str],
    *,
    env: Variables | None = None,
    folder: Path | None = None,
    output: Any = subprocess.DEVNULL,
    detached: bool = False,
) -> "subprocess.Popen[bytes]":
    """Start a child that writes both streams to `output`. A detached one outlives our terminal."""
    keywords = arguments(argv, env, folder)
    keywords |= {"stdin": subprocess.DEVNULL, "stdout": output, "stderr": output}
    if sys.platform == "win32" and not detached:
        from .windows import jobs

        # Its hidden console is its own and never closes, so it is held in a job until we exit.
        keywords["creationflags"] |= jobs.SUSPENDED
        child = subprocess.Popen(**keywords)
        jobs.Job().adopt(child.pid)
        return child
    return subprocess.Popen(**keywords, start_new_session=detached)


def run(
    argv: Sequence[str],
    *,
    env: Variables | None = None,
    folder: Path | None = None,
    stdin: bytes = b"",
    timeout: float = 60,
) -> "subprocess.CompletedProcess[str]":
    """Run a short program to its end. Output that is not UTF-8 is kept with replacement marks.

    Raises OSError if it cannot start, and TimeoutError, which is one, once it has been killed for being slow.
    """
    keywords = arguments(argv, env, folder) | dict.fromkeys(("stdin", "stdout", "stderr"), subprocess.PIPE)
    with ExitStack() as stack:
        child = _start_within(stack, keywords)
        try:
            streams = child.communicate(stdin, timeout)
        except subprocess.TimeoutExpired:
            raise TimeoutError(f"{argv[0]} did not finish within {timeout:g} s") from None
    out, err = (data.decode(errors="replace").replace("\r\n", "\n") for data in streams)
    return subprocess.CompletedProcess(list(argv), child.returncode, out, err)


def _start_within(stack: ExitStack, keywords: dict[str, Any]) -> "subprocess.Popen[bytes]":
    """The child ends with the stack. On Windows its descendants must too, or its pipes cannot be closed."""
    if sys.platform == "win32":
        from .windows import jobs

        keywords["creationflags"] |= jobs.SUSPENDED
    child = stack.enter_context(subprocess.Popen(**keywords))
    stack.callback(child.kill)
    if sys.platform == "win32":
        stack.enter_context(jobs.Job()).adopt(child.pid)
    return child
