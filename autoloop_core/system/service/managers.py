"""Which manager serves which system."""

import sys

from ..home import Home
from .launchd import Launchd
from .manager import Manager, NoManager, Service
from .systemd import Systemd
from .task_scheduler import TaskScheduler

BY_SYSTEM: dict[str, type[Manager]] = {"linux": Systemd, "macos": Launchd, "windows": TaskScheduler}
NATIVE = {"darwin": "macos", "win32": "windows"}.get(sys.platform, "linux")


def can_install(home: Home) -> bool:
    try:
        BY_SYSTEM[NATIVE](Service(home, {})).require()
    except NoManager:
        return False
    return True
