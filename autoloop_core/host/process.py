"""Starting a program under the guard. Every child of the daemon starts here."""

import os
import subprocess
import sys
from collections.abc import Awaitable, Callable, Mapping, Sequence
from contextlib import suppress
from pathlib import Path

import trio

from ..system import guard

LONGEST_LINE = 16 << 20
_GUARD_WAIT_SECONDS = guard.GRACE_SECONDS + 3

Sink = Callable[[bytes], Awaitable[None]]
"""Takes whole lines of a stream, several at a time."""
Input = bytes | Callable[[trio.abc.SendStream], None]
"""All of stdin, or a function that is handed the open stream."""


async def run_guarded(
    argv: Sequence[str],
    folder: Path,
    env: Mapping[str, str],
    stdin: Input,
    sinks: tuple[Sink, Sink],
    on_escape: Callable[[], None] = lambda: None,
) -> int:
    """Give the exit code. However this ends, a cancellation included, the program's tree has ended too.

    `on_escape` runs in a thread where the guard may have missed a descendant.
    """
    guard_end, lifeline = os.pipe()
    with open(guard_end, "rb", 0) as theirs, open(lifeline, "wb", 0) as ours:  # noqa: PTH123
        process = await trio.lowlevel.open_process(
            [sys.executable, "-I", "-S", guard.__file__, str(guard_end), *argv],
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            stderr=subprocess.PIPE,
            cwd=folder,
            env=env,
            pass_fds=[guard_end],
            start_new_session=True,
        )
        theirs.close()
        try:
            return await _exchange(process, stdin, sinks)
        finally:
            with trio.CancelScope(shield=True):
                ours.close()
                await _end(process, on_escape)


async def _exchange(process: trio.Process, stdin: Input, sinks: tuple[Sink, Sink]) -> int:
    assert process.stdin and process.stdout and process.stderr
    async with trio.open_nursery() as nursery:
        nursery.start_soon(_feed, process.stdin, stdin)
        nursery.start_soon(_pump, process, process.stdout, sinks[0])
        nursery.start_soon(_pump, process, process.stderr, sinks[1])
        code = await process.wait()
        await process.stdin.aclose()
    return code


async def _feed(stream: trio.abc.SendStream, data: Input) -> None:
    if callable(data):
        data(stream)
        return
    with suppress(trio.BrokenResourceError, trio.ClosedResourceError):
        async with stream:
            await stream.send_all(data)


async def _pump(process: trio.Process, stream: trio.abc.ReceiveStream, sink: Sink) -> None:
    pending, chunk = bytearray(), None
    while chunk != b"":
        # A process outside the guard's reach may hold the pipe open, so silence after the exit is the end.
        chunk = b"" if process.returncode is not None else None
        with trio.move_on_after(1):
            chunk = bytes(await stream.receive_some())
        lines, newline, rest = (chunk or b"").rpartition(b"\n")
        if newline or chunk == b"" or len(pending) > LONGEST_LINE:
            await sink(bytes(pending) + lines + newline)
            pending.clear()
        pending += rest


async def _end(process: trio.Process, on_escape: Callable[[], None]) -> None:
    with trio.move_on_after(_GUARD_WAIT_SECONDS):
        await process.wait()
    process.kill()
    if await process.wait() < 0 or sys.platform != "linux":
        await trio.to_thread.run_sync(on_escape)
    for stream in (process.stdin, process.stdout, process.stderr):
        if stream:
            await stream.aclose()
