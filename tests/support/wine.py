"""Windows Python under Wine, in a virtual environment that holds this checkout as pip would install it."""

import os
import shutil
import subprocess
import time
import tomllib
from pathlib import Path

import pytest

ROOT = Path(__file__).parents[2]
PREFIX = Path(os.environ.get("AUTOLOOP_TEST_WINE", ROOT / ".wine"))


def on_drive(path):
    return "Z:" + str(path).replace("/", "\\")


def output_until_exit(child, seconds):
    """Wine's server inherits the pipe and can outlive the program. A file in its place is refused."""
    deadline = time.monotonic() + seconds
    while True:
        ended = child.poll() is not None
        try:
            return child.communicate(timeout=1)[0]
        except subprocess.TimeoutExpired as waited:
            if ended:
                return waited.output or b""
        if time.monotonic() > deadline:
            child.kill()


class Wine:
    def __init__(self, folder):
        if not ((PREFIX / "windows/ready").exists() and shutil.which("wine")):
            pytest.skip(f"Wine and Windows Python are not in {PREFIX}; run .ci/install-wine")
        self.folder, self.program = folder, folder / "venv/Scripts/python.exe"
        self.env = {
            "PATH": f"{Path(shutil.which('wine')).parent}:{os.defpath}",
            "HOME": str(folder),
            "LANG": "C.UTF-8",
            "WINEPREFIX": str(PREFIX / "windows"),
            "WINEDEBUG": "-all",
            "WINEDLLOVERRIDES": "mscoree,mshtml=;winemenubuilder.exe=d",
        }
        self._install(folder / "venv")

    def _install(self, venv):
        site = venv / "Lib/site-packages"
        info = site / "autoloop_core-0.dist-info"
        info.mkdir(parents=True)
        self.program.parent.mkdir()
        shutil.copy(PREFIX / "python/Lib/venv/scripts/nt/python.exe", self.program)
        (venv / "pyvenv.cfg").write_text(f"home = {on_drive(PREFIX / 'python')}\n")
        (site / "checkout.pth").write_text(f"{on_drive(PREFIX / 'site')}\n{on_drive(ROOT)}\n")
        project = tomllib.loads((ROOT / "pyproject.toml").read_text("utf-8"))["project"]
        points = [
            f"{name} = {module}" for name, module in project["entry-points"]["autoloop.plugins"].items()
        ]
        (info / "METADATA").write_text("Metadata-Version: 2.1\nName: autoloop-core\nVersion: 0\n")
        (info / "entry_points.txt").write_text("\n".join(["[autoloop.plugins]", *points]))

    def python(self, *arguments, seconds=900):
        """The exit code, and both streams in one text."""
        streams = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "stderr": subprocess.STDOUT}
        with subprocess.Popen(["wine", self.program, *arguments], env=self.env, cwd=ROOT, **streams) as child:
            output = output_until_exit(child, seconds)
        return child.returncode, output.decode(errors="replace")

    def pytest(self, *arguments):
        own = ("-p", "no:cacheprovider", f"--basetemp={on_drive(self.folder / 'tmp')}")
        return self.python("-m", "pytest", "-q", *own, *arguments)
