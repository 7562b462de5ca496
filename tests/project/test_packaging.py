"""The wheel, and each plugin as a distribution of its own."""

import subprocess
import sys
import tomllib
import zipfile
from pathlib import Path

import pytest

ROOT = Path(__file__).parents[2]
PLUGINS = sorted(path.parent.name for path in ROOT.glob("autoloop_plugins/*/__init__.py"))


def entry_points(folder):
    return tomllib.loads((folder / "pyproject.toml").read_text())["project"]["entry-points"][
        "autoloop.plugins"
    ]


def built(folder, target):
    build = [sys.executable, "-m", "hatchling", "build", "--target", "wheel", "--directory", target]
    subprocess.run(build, cwd=folder, check=True, capture_output=True)
    (wheel,) = target.glob("*.whl")
    return zipfile.ZipFile(wheel)


def test_the_wheel_bundles_every_plugin_and_nothing_else(tmp_path):
    assert entry_points(ROOT) == {name: f"autoloop_plugins.{name}" for name in PLUGINS}
    with built(ROOT, tmp_path) as wheel:
        shipped = {name for name in wheel.namelist() if ".dist-info/" not in name}
    sources = {path.relative_to(ROOT).as_posix() for path in ROOT.glob("autoloop_*/**/*.py")}
    assert shipped == sources | {"autoloop_core/py.typed"}


@pytest.mark.parametrize("name", PLUGINS)
def test_a_plugin_builds_alone_and_takes_the_bundled_ones_place(home, name):
    folder = ROOT / "autoloop_plugins" / name
    assert entry_points(folder) == {name: f"autoloop_{name}"}
    with built(folder, home.root / "dist") as wheel:
        wheel.extractall(home.root / "site")
    home.env["PYTHONPATH"] = str(home.root / "site")
    (listed,) = (plugin for plugin in home.json("plugins", "list") if plugin["name"] == name)
    assert (listed["distribution"], listed["error"]) == (f"autoloop-{name.replace('_', '-')}", None)
    assert listed["provides"]
