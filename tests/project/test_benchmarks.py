import subprocess
import sys
from pathlib import Path

import pytest


@pytest.mark.linux
def test_the_benchmarks_run_and_print_their_table():
    """At a tiny size, with no peer, and with no regard to the figures."""
    done = subprocess.run(
        [sys.executable, "-m", "benchmarks", "--checkout", "--scale", "0.002"],
        cwd=Path(__file__).parents[2],
        capture_output=True,
        text=True,
        check=False,
    )
    assert done.returncode == 0, done.stderr
    rows = (
        "`status`",
        "Single durable",
        "Idle CPU",
        "Answer to",
        "`rebuild`",
        "resume",
        "tasks",
        "idle poll",
    )
    assert [row for row in rows if row not in done.stdout] == []
