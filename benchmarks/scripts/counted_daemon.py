"""The daemon, which on SIGUSR1 also appends the number of its trio tasks to a file."""

import signal
import sys
from pathlib import Path

import trio

from autoloop_core.cli.main import main

counts = Path(sys.argv.pop(1))


def count_tasks(*_):
    with counts.open("a") as file:
        print(trio.lowlevel.current_statistics().tasks_living, file=file)


signal.signal(signal.SIGUSR1, count_tasks)
main()
