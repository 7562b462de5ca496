"""Fuzz each parser in turn, guided by coverage, then feed it its pathological cases. It needs atheris."""

import re
import struct
import subprocess
import sys
import tempfile
from importlib.util import find_spec
from pathlib import Path

from tests.reliability.figures import arguments, print_figures
from tests.reliability.fuzz.pathological import CPU_SECONDS, MEMORY_BYTES, cases_of, run_capped
from tests.reliability.fuzz.samples import PIECES, SAMPLES


def fuzz(target, seconds, seed, folder):
    corpus, tally, dictionary = folder / "corpus", folder / "tally", folder / "dictionary"
    corpus.mkdir()
    for number, sample in enumerate(SAMPLES[target]):
        (corpus / str(number)).write_bytes(sample)
    tally.write_bytes(bytes(16))
    dictionary.write_text(
        "".join('"' + "".join(f"\\x{byte:02x}" for byte in piece) + '"\n' for piece in PIECES)
    )
    options = {
        "max_total_time": seconds,
        "seed": seed,
        "dict": dictionary,
        "timeout": CPU_SECONDS,
        "rss_limit_mb": MEMORY_BYTES >> 20,
        "artifact_prefix": f"{tempfile.gettempdir()}/autoloop-{target}-",
    }
    command = [sys.executable, "-m", "tests.reliability.fuzz.guided", target, tally, corpus]
    command += [f"-{name}={value}" for name, value in options.items()]
    done = subprocess.run(command, capture_output=True, text=True, errors="replace", check=False)
    if done.returncode:
        sys.exit(f"{target} failed:\n{done.stderr[-1500:]}\n{done.stdout[-3000:]}")
    refused, accepted = struct.unpack("QQ", tally.read_bytes())
    return {
        f"{target}: inputs": refused + accepted,
        f"{target}: inputs accepted": accepted,
        f"{target}: edges covered": int(re.findall(r"cov: (\d+)", done.stderr)[-1]),
    }


def measure(seconds, seed):
    figures = {}
    for target in given.only:
        with tempfile.TemporaryDirectory() as folder:
            figures |= fuzz(target, max(1, seconds // len(given.only)), seed, Path(folder))
        run_capped(target)
    cases = [name for target in given.only for name in cases_of(target)]
    return figures | {
        f"pathological cases within {MEMORY_BYTES >> 20} MiB and {CPU_SECONDS} s of CPU": len(cases)
    }


given = arguments(__doc__, "seconds", 600, list(SAMPLES))
if not find_spec("atheris"):
    sys.exit("atheris is not installed; run `pip install atheris`")
print_figures(measure, given.seconds, given.seed)
