"""Running a program whose descendants end with it. Every child of the daemon starts here."""

import sys
from collections.abc import Awaitable, Callable, Mapping, Sequence
from contextlib import AsyncExitStack, suppress
from pathlib import Path

import trio

from ..system.guard import COULD_NOT_START
from ..system.spawn import CannotStart

if sys.platform == "win32":
    from .tree_windows import process_tree
else:
    from .tree_posix import process_tree

LONGEST_LINE = 16 << 20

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
    async with AsyncExitStack() as streams:
        try:
            async with process_tree(argv, folder, env, on_escape) as (process, end_tree):
                for stream in filter(None, (process.stdin, process.stdout, process.stderr)):
                    streams.push_async_callback(_close, stream)
                return await _exchange(process, end_tree, stdin, sinks)
        except CannotStart as error:
            await sinks[1](f"{error}\n".encode(errors="replace"))
    return COULD_NOT_START


async def _close(stream: trio.abc.AsyncResource) -> None:
    with trio.CancelScope(shield=True):
        await stream.aclose()


async def _exchange(
    process: trio.Process, end_tree: Callable[[], None], stdin: Input, sinks: tuple[Sink, Sink]
) -> int:
    assert process.stdin and process.stdout and process.stderr
    async with trio.open_nursery() as nursery:
        nursery.start_soon(_feed, process.stdin, stdin)
        nursery.start_soon(_pump, process, process.stdout, sinks[0])
        nursery.start_soon(_pump, process, process.stderr, sinks[1])
        code = await process.wait()
        end_tree()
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
    pending, chunk, silences = bytearray(), None, 0
    while chunk != b"":
        # A process outside the guard's reach may hold the pipe open, so silence after the exit is the end.
        # It takes two, since a daemon that is held up for a second meets the deadline before it has read.
        silences += process.returncode is not None
        chunk = b"" if silences > 1 else None
        with trio.move_on_after(1):
            chunk, silences = bytes(await stream.receive_some()), 0
        lines, newline, rest = (chunk or b"").rpartition(b"\n")
        if newline or chunk == b"" or len(pending) > LONGEST_LINE:
            await sink(bytes(pending) + lines + newline)
            pending.clear()
        pending += rest
