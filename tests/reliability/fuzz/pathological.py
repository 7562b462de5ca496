"""Oversized and awkward input. Run as a program, it feeds one case to its parser under caps."""

import subprocess
import sys
from pathlib import Path

from .samples import CLAUDE_END, CLAUDE_START, CODEX_START, codex_failure, lines
from .targets import TARGETS

MEMORY_BYTES = 768 << 20
CPU_SECONDS = 5
MIB = 1 << 20
FITS = 8 * MIB - 100  # an event's body, or a report
LINE = 16 * MIB  # the longest line of an agent's that is read whole


def fenced(body):
    return b"```autoloop\n" + body + b"\n```\n"


def with_data(data):
    return b'{"type":"a","data":' + data + b"}"


def keys(pattern, size):
    return b",".join(pattern % number for number in range(size // (len(pattern) + 5)))


def nested(depth):
    return b"[" * depth + b"]" * depth


DONE = fenced(b'{"outcome":"done"}')
CASES = {
    "event: huge": ("refused", lambda: with_data(b'"' + b"x" * 64 * MIB + b'"')),
    "event: deep": ("refused", lambda: with_data(nested(FITS // 2))),
    "event: deep within the parser's reach": ("refused", lambda: with_data(nested(900))),
    "event: many lists": ("refused", lambda: with_data(b"[" + b"[]," * (FITS // 3) + b"0]")),
    "event: many keys": ("refused", lambda: b"{" + keys(b'"k%d":0', FITS) + b"}"),
    "event: many events": ("refused", lambda: b"[" + b"{}," * (FITS // 3) + b"{}]"),
    "event: long number": ("refused", lambda: with_data(b"9" * FITS)),
    "event: spaces": ("accepted", lambda: with_data(b" " * FITS + b"0")),
    "report: huge": ("refused", lambda: fenced(b'{"outcome":"done","summary":"' + b"x" * LINE + b'"}')),
    "report: deep": ("refused", lambda: fenced(nested(FITS // 2))),
    "report: many openings": ("refused", lambda: b"```autoloop\n" * (LINE // 12)),
    "report: many blocks": ("accepted", lambda: DONE * (4 * MIB // len(DONE))),
    "report: many keys": (
        "refused",
        lambda: fenced(b'{"outcome":"done",' + keys(b'"moctuo%d":0', FITS) + b"}"),
    ),
    "report: a line of spaces": ("accepted", lambda: b" " * LINE + b"x\n" + DONE),
    "report: spaces after fences": ("refused", lambda: b"```autoloop\n```" + b" " * LINE + b"x"),
    "report: blank lines": ("refused", lambda: b"```autoloop" + b"\n" * LINE),
    "claude: deep": ("accepted", lambda: nested(LINE // 2) + b"\n" + lines(CLAUDE_START, CLAUDE_END)),
    "claude: huge result": ("accepted", lambda: lines(CLAUDE_START, CLAUDE_END | {"result": "x" * LINE})),
    "claude: huge error": (
        "refused",
        lambda: lines(CLAUDE_END | {"is_error": True, "result": "hit your " * (LINE // 9)}),
    ),
    "codex: many lines": ("refused", lambda: b'{"type":"x"}\n' * 100_000),
    "codex: huge error": (
        "refused",
        lambda: lines(CODEX_START, codex_failure("try again at " * (LINE // 13))),
    ),
}


def run_capped(name):
    """What the parser made of the case, in a child that the system ends if it passes a cap."""
    done = subprocess.run(
        [sys.executable, "-m", __spec__.name, name],
        cwd=Path(__file__).parents[3],
        capture_output=True,
        text=True,
        timeout=120,
        check=False,
    )
    assert done.returncode == 0, f"{name}: exit {done.returncode}\n{done.stderr[-2000:]}"
    return done.stdout.strip()


def _feed(name):
    import resource

    resource.setrlimit(resource.RLIMIT_CORE, (0, 0))
    resource.setrlimit(resource.RLIMIT_CPU, (CPU_SECONDS, CPU_SECONDS))
    # macOS does not take a cap on memory.
    if sys.platform == "linux":
        resource.setrlimit(resource.RLIMIT_AS, (MEMORY_BYTES, MEMORY_BYTES))
    print(TARGETS[name.partition(":")[0]](CASES[name][1]()))


if __name__ == "__main__":
    _feed(sys.argv[1])
