import argparse
import os
import platform
import re
import sys
import tempfile
import time
from importlib import import_module
from pathlib import Path

from tabulate import tabulate

from . import programs

GROUPS = ("start", "idle", "intake", "latency", "history", "prompts", "soak", "forges", "chat", "plugins")


def read_options():
    parser = argparse.ArgumentParser(prog="python -m benchmarks")
    parser.add_argument("groups", nargs="*", help=f"any of {', '.join(GROUPS)}; default: all")
    parser.add_argument("--scale", type=float, default=1, help="shrinks every size, for a quick look")
    parser.add_argument(
        "--checkout", action="store_true", help="measure the checkout alone: no wheel, peer or namespace"
    )
    options = parser.parse_args()
    if unknown := set(options.groups) - set(GROUPS):
        parser.error(f"there is no group {unknown.pop()}")
    return options


def heading():
    processor = re.search(r"model name\s*: (.*)", Path("/proc/cpuinfo").read_text())
    machine = f"{processor[1] if processor else platform.machine()}, {os.cpu_count()} cores"
    measured = ", ".join(programs.PEERS.values()) if programs.INSTALLED else "the checkout alone"
    return f"{machine}, {platform.system()}, Python {platform.python_version()}; {measured}\n"


def main():
    options = read_options()
    if not (options.checkout or programs.INSTALLED):
        programs.start_over_isolated()
    rows = []
    for group in options.groups or GROUPS:
        began = time.monotonic()
        with tempfile.TemporaryDirectory(prefix="autoloop-bench-") as folder:
            module = import_module(f"benchmarks.{group}")
            rows += [row.cells() for row in module.measure(Path(folder), options.scale)]
        print(f"{group}: {time.monotonic() - began:.0f} s", file=sys.stderr)
    print(heading())
    print(tabulate(rows, ("what", "measured", "beside", "target", "met"), "github", disable_numparse=True))


main()
