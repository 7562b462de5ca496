"""What the long runs share: their arguments, and the table that they print."""

import argparse
import random
import time


def arguments(description, size, default, parts=()):
    parser = argparse.ArgumentParser(description=description)
    parser.add_argument(f"--{size}", type=int, default=default)
    parser.add_argument("--seed", type=int, default=random.randrange(1, 2**31))
    if parts:
        parser.add_argument("--only", nargs="+", choices=parts, default=parts)
    return parser.parse_args()


def print_figures(measure, size, seed):
    print(f"seed {seed}", flush=True)
    began = time.monotonic()
    figures = measure(size, seed)
    for name, count in sorted(figures.items()):
        print(f"{count:>12,}  {name}")
    print(f"Every check held, in {time.monotonic() - began:.0f} s.")
