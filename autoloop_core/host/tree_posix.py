"""A process tree on Linux and macOS, where the guard is its root and ends it."""

import os
import sys
from collections.abc import AsyncIterator, Callable, Mapping, Sequence
from contextlib import asynccontextmanager
from pathlib import Path

import trio

from ..system import guard, spawn

assert sys.platform != "win32"

_GUARD_WAIT_SECONDS = guard.GRACE_SECONDS + 3
# Imported, it comes from cached bytecode. As a script it would be compiled for every run.
_IMPORT = "import sys; sys.path.append(sys.argv.pop(1)); import guard; guard.main()"
_GUARD = (sys.executable, "-I", "-S", "-c", _IMPORT, str(Path(guard.__file__).parent))


@asynccontextmanager
async def process_tree(
    argv: Sequence[str], folder: Path, env: Mapping[str, str], on_escape: Callable[[], None]
) -> AsyncIterator[tuple[trio.Process, Callable[[], None]]]:
    """The process, and a function that has the tree ended."""
    guard_end, lifeline = os.pipe()
    with open(guard_end, "rb", 0) as theirs, open(lifeline, "wb", 0) as ours:  # noqa: PTH123
        keywords = spawn.arguments([*_GUARD, str(guard_end), *argv], env, folder)
        process = await trio.lowlevel.open_process(
            keywords.pop("args"), **keywords, **spawn.PIPES, pass_fds=[guard_end], start_new_session=True
        )
        theirs.close()
        try:
            yield process, ours.close
        finally:
            with trio.CancelScope(shield=True):
                ours.close()
                await _end(process, on_escape)


async def _end(process: trio.Process, on_escape: Callable[[], None]) -> None:
    with trio.move_on_after(_GUARD_WAIT_SECONDS):
        await process.wait()
    process.kill()
    if await process.wait() < 0 or sys.platform != "linux":
        await trio.to_thread.run_sync(on_escape)
