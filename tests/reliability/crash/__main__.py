"""Kill the real daemon at random moments under load, and check that nothing acknowledged is lost."""

import shutil
import tempfile
from pathlib import Path

from tests.reliability.crash.cycles import kill_repeatedly
from tests.reliability.figures import arguments, print_figures


def measure(kills, seed):
    root = Path(tempfile.mkdtemp(prefix="autoloop-crash-")).resolve()
    print(f"The home is in {root}, and is kept if a check fails.", flush=True)
    figures = kill_repeatedly(root, kills, seed)
    shutil.rmtree(root)
    return figures


given = arguments(__doc__, "kills", 2000)
print_figures(measure, given.kills, given.seed)
