"""What is measured: autoloop from its wheel and the peers, each in an environment of its own."""

import os
import subprocess
import sys
import tempfile
import venv
from pathlib import Path

ROOT = Path(__file__).parents[1]
ENVIRONMENTS = Path(os.environ.get("AUTOLOOP_BENCH_ENVIRONMENTS", ROOT / ".benchmarks")).resolve()
PEERS = {"hermes": "hermes-agent==0.19.0 aiohttp==3.14.1", "huey": "huey==3.6.1"}
_INSIDE = "AUTOLOOP_BENCH_ISOLATED"
INSTALLED = _INSIDE in os.environ

PYTHON = str(ENVIRONMENTS / "autoloop/bin/python") if INSTALLED else sys.executable
AUTOLOOP = (
    [str(ENVIRONMENTS / "autoloop/bin/autoloop")] if INSTALLED else [PYTHON, "-P", "-m", "autoloop_core"]
)


def emptied(home, **variables):
    """All that a measured program finds in its environment."""
    home.mkdir(exist_ok=True)
    return {"HOME": str(home), "PATH": "/usr/bin:/bin", "LC_ALL": "C.UTF-8", **variables}


def start_over_isolated():
    """Install while there is a network, and then run this same command where there is only loopback."""
    for name, requirements in PEERS.items():
        _pip(name, "install", *requirements.split())
    with tempfile.TemporaryDirectory() as folder:
        build = [sys.executable, "-m", "hatchling", "build", "--target", "wheel", "--directory", folder]
        subprocess.run(build, cwd=ROOT, check=True, stdout=sys.stderr)
        (wheel,) = Path(folder).iterdir()
        _pip("autoloop", "install", wheel)
        # The version number does not change with the checkout.
        _pip("autoloop", "install", "--force-reinstall", "--no-deps", wheel)
    namespace = ["unshare", "--map-root-user", "--net", "sh", "-c", 'ip link set lo up && exec "$@"', "sh"]
    os.execvpe(namespace[0], [*namespace, sys.executable, *sys.orig_argv[1:]], os.environ | {_INSIDE: "1"})


def _pip(environment, *arguments):
    folder = ENVIRONMENTS / environment
    if not (folder / "bin/pip").exists():
        venv.create(folder, with_pip=True, symlinks=True)
    subprocess.run([folder / "bin/pip", "--quiet", *arguments], check=True, stdout=sys.stderr)
