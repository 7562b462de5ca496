import subprocess
import sys
from pathlib import Path

import pytest


@pytest.mark.linux
def test_the_benchmarks_run_and_print_their_table():
    """At a tiny size, and with no regard to the figures."""
    done = subprocess.run(
        [sys.executable, "-m", "benchmarks", "--scale", "0.002"],
        cwd=Path(__file__).parents[2],
        capture_output=True,
        text=True,
        check=False,
    )
    assert done.returncode == 0, done.stderr
    assert all(
        row in done.stdout
        for row in ("`status`", "Single durable POSTs", "open questions", "Limit checks", "idle poll")
    )
