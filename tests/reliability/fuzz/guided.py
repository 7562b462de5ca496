"""Runs atheris on one parser: TARGET TALLY_FILE [arguments for libFuzzer]."""

import mmap
import sys
from pathlib import Path

import atheris

with atheris.instrument_imports(include=["autoloop_core", "autoloop_plugins"]):
    from .targets import TARGETS

check = TARGETS[sys.argv[1]]
# No Python runs at libFuzzer's exit, so the counts are kept in a mapped file.
with Path(sys.argv[2]).open("r+b") as file:
    tally = memoryview(mmap.mmap(file.fileno(), 0)).cast("Q")


def feed(body):
    tally[check(body) == "accepted"] += 1


atheris.Setup([sys.argv[0], *sys.argv[3:]], feed)
atheris.Fuzz()
