"""A clean Python environment with autoloop's wheel in it, made without an index."""

import os
import subprocess
import sysconfig
import venv
from pathlib import Path

from hatchling.builders.wheel import WheelBuilder

ROOT = Path(__file__).parents[2]


def wheel_of(folder, target):
    (built,) = WheelBuilder(str(folder)).build(directory=str(target), versions=["standard"])
    return Path(built)


class Environment:
    """It borrows the tests' third-party packages, pip among them, and nothing of autoloop."""

    def __init__(self, root):
        venv.create(root / "venv", symlinks=os.name != "nt")
        paths = sysconfig.get_paths("venv", vars={"base": root / "venv", "platbase": root / "venv"})
        self.root, self.scripts, self.packages = root, Path(paths["scripts"]), Path(paths["purelib"])
        self.python, borrowed = self.scripts / "python", root / "borrowed"
        borrowed.mkdir()
        for package in Path(sysconfig.get_path("purelib")).iterdir():
            if "autoloop" not in package.name:
                (borrowed / package.name).symlink_to(package)
        (self.packages / "borrowed.pth").write_text(str(borrowed))
        self.wheel = wheel_of(ROOT, root / "dist")
        self.pip("install", "--no-compile", self.wheel)

    def run(self, *argv, cwd=None):
        env = {"PATH": os.defpath, "HOME": str(self.root), "PIP_CONFIG_FILE": os.devnull}
        # pip reads the last of these as the value of `build_isolation`.
        env |= {"PIP_NO_INDEX": "1", "PIP_DISABLE_PIP_VERSION_CHECK": "1", "PIP_NO_BUILD_ISOLATION": "0"}
        done = subprocess.run(
            argv, env=env, cwd=cwd or self.root, capture_output=True, text=True, check=False
        )
        assert done.returncode == 0, done.stdout + done.stderr
        return done.stdout

    def pip(self, *arguments, cwd=None):
        return self.run(self.python, "-m", "pip", *arguments, cwd=cwd)
