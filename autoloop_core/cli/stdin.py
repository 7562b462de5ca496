"""Reading stdin beside other tasks."""

import sys
from functools import cache
from typing import BinaryIO

import trio

from ..model.errors import BadInput

MAX_LINE_BYTES = 32 << 20


async def read_line() -> bytes:
    """Empty at the end."""
    line = await trio.to_thread.run_sync(_stream().readline, MAX_LINE_BYTES, abandon_on_cancel=True)
    if len(line) == MAX_LINE_BYTES:
        raise BadInput(f"a line of the input is over {MAX_LINE_BYTES >> 20} MiB; send less")
    return line


@cache
def _stream() -> BinaryIO:
    """Not `sys.stdin`: Python aborts at exit where an abandoned thread still holds that one's lock."""
    return open(sys.stdin.fileno(), "rb", closefd=False)
