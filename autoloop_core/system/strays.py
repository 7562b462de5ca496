"""Processes of a run that its guard could not end: the guard was killed, or the system adopts no orphans."""

import os
import sys
import time
from collections.abc import Collection
from contextlib import suppress
from pathlib import Path
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    import psutil


def processes_of(input_files: Collection[Path]) -> "list[psutil.Process]":
    """A run's processes are known by what they inherited, never by a stored id, which may be reused."""
    import psutil

    marks = {str(path) for path in input_files}
    found = []
    for process in psutil.process_iter():
        with suppress(psutil.Error, OSError):
            if process.pid != os.getpid() and process.environ().get("AUTOLOOP_INPUT") in marks:
                found.append(process)
    return found


def end_strays(input_files: Collection[Path], patience: float = 0) -> None:
    """With `patience`, a guard that is still at work has the time to finish."""
    if sys.platform == "win32":
        return  # A job leaves none, and reading other processes' memory alarms virus scanners.
    import psutil

    deadline = time.monotonic() + patience
    while time.monotonic() < deadline and processes_of(input_files):
        time.sleep(0.05)

    # Later passes catch what was forked during an earlier one.
    for _ in range(20):
        strays = processes_of(input_files)
        if not strays:
            return
        for process in strays:
            with suppress(psutil.Error):
                process.kill()
