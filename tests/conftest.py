import os
import sys
from pathlib import Path

import pytest
from hypothesis import HealthCheck, settings
from hypothesis.internal.conjecture import providers

from tests.support.home import TestHome
from tests.support.world import World

settings.register_profile(
    "seeded", derandomize=True, database=None, deadline=None, suppress_health_check=list(HealthCheck)
)
settings.load_profile("seeded")
# Hypothesis also draws the constants of the loaded modules, and so would depend on which tests ran before.
providers._get_local_constants = lambda: providers._local_constants

HOLDS_HERE = {
    "posix": sys.platform != "win32",
    "linux": sys.platform == "linux",
    "windows": sys.platform == "win32",
}
# These drive a shell, a sandbox or git's own server throughout. The service's fakes are built for Linux.
FOLDERS = {"forges": "posix", "real": "posix", "service": "linux"}


@pytest.fixture
def home(tmp_path):
    made = TestHome(tmp_path)
    yield made
    made.close()


@pytest.fixture
def world():
    """Whatever a test does to it, a replay of its log must give the same state."""
    made = World()
    with made.log:
        yield made
        assert made.verify() == []


def pytest_itemcollected(item):
    if mark := FOLDERS.get(item.path.relative_to(Path(__file__).parent).parts[0]):
        item.add_marker(mark)


def pytest_collection_modifyitems(config, items):
    """A test of another system is left out and not skipped, since nothing could be installed to run it."""
    foreign = {
        item for item in items if not all(HOLDS_HERE.get(mark.name, True) for mark in item.iter_markers())
    }
    config.hook.pytest_deselected(items=list(foreign))
    items[:] = [item for item in items if item not in foreign]


@pytest.hookimpl(wrapper=True)
def pytest_runtest_makereport(item, call):
    """In CI every program is installed, so a skipped test is a fault."""
    report = yield
    if report.skipped and os.environ.get("AUTOLOOP_TEST_NO_SKIPS"):
        report.outcome, report.longrepr = "failed", f"skipped, which is not allowed here: {report.longrepr}"
    return report
