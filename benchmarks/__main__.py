import argparse
import os
import platform
import tempfile
from importlib import import_module
from pathlib import Path

from tabulate import tabulate

GROUPS = ("start", "intake", "waiting", "history", "forges", "chat")


def main():
    parser = argparse.ArgumentParser(prog="python -m benchmarks")
    parser.add_argument("groups", nargs="*", help=f"any of {', '.join(GROUPS)}; default: all")
    parser.add_argument("--scale", type=float, default=1, help="shrinks every size, for a quick look")
    options = parser.parse_args()
    if unknown := set(options.groups) - set(GROUPS):
        parser.error(f"there is no group {unknown.pop()}")
    rows = []
    for group in options.groups or GROUPS:
        with tempfile.TemporaryDirectory(prefix="autoloop-bench-") as folder:
            module = import_module(f"benchmarks.{group}")
            rows += [row.cells() for row in module.measure(Path(folder), options.scale)]
    machine = f"{platform.system()} {platform.machine()}, {os.cpu_count()} cores"
    print(f"{machine}, Python {platform.python_version()}\n")
    print(tabulate(rows, ("what", "measured", "beside", "target", "met"), "github", disable_numparse=True))


main()
