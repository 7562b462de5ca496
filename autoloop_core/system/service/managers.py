"""Which manager serves which system."""

import sys

from .launchd import Launchd
from .manager import Manager
from .systemd import Systemd
from .task_scheduler import TaskScheduler

BY_SYSTEM: dict[str, type[Manager]] = {"linux": Systemd, "macos": Launchd, "windows": TaskScheduler}
NATIVE = {"darwin": "macos", "win32": "windows"}.get(sys.platform, "linux")
