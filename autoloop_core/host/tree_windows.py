"""A process tree on Windows, where a Job Object holds it. Nothing escapes one, and there is no grace."""

import subprocess
import sys
from collections.abc import AsyncIterator, Callable, Mapping, Sequence
from contextlib import asynccontextmanager
from pathlib import Path

import trio

from ..system import spawn
from ..system.windows import jobs

assert sys.platform == "win32"

_END_SECONDS = 5


@asynccontextmanager
async def process_tree(
    argv: Sequence[str], folder: Path, env: Mapping[str, str], on_escape: Callable[[], None]
) -> AsyncIterator[tuple[trio.Process, Callable[[], None]]]:
    """The process, and a function that has the tree ended."""
    with jobs.Job() as job:
        process = await _suspended(argv, folder, env)
        try:
            job.adopt(process.pid)
            yield process, job.end
        finally:
            job.end()
            process.kill()
            # Until they are gone, the processes keep their files and their folder from being moved.
            with trio.move_on_after(_END_SECONDS, shield=True):
                await process.wait()
                while not job.is_empty():
                    await trio.sleep(0.01)


async def _suspended(argv: Sequence[str], folder: Path, env: Mapping[str, str]) -> trio.Process:
    try:
        keywords = spawn.arguments(argv, env, folder)
        keywords["creationflags"] |= jobs.SUSPENDED
        return await trio.lowlevel.open_process(
            keywords.pop("args"),
            **keywords,
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            stderr=subprocess.PIPE,
        )
    except OSError as error:
        if not folder.is_dir():
            raise
        raise spawn.CannotStart(f"cannot start {argv[0]}: {error.strerror}") from error
