import sys

import pytest

from tests.support.dunst import Dunst
from tests.support.notifier_context import NotifierContext

# They need D-Bus, whose library is installed only there.
collect_ignore = [] if sys.platform == "linux" else ["test_linux.py", "test_daemon.py"]


@pytest.fixture
def context(tmp_path, monkeypatch):
    """No test reaches the desktop of whoever runs it."""
    for name in ("DBUS_SESSION_BUS_ADDRESS", "XDG_RUNTIME_DIR"):
        monkeypatch.delenv(name, raising=False)
    return NotifierContext(tmp_path)


@pytest.fixture(scope="session")
def display():
    made = Dunst()
    try:
        made.open()
        yield made
    finally:
        made.close()


@pytest.fixture
def dunst(display, context, monkeypatch):
    monkeypatch.setenv("DBUS_SESSION_BUS_ADDRESS", display.address)
    display.start()
    yield display
    display.stop()
