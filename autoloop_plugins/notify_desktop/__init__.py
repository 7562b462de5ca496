"""Cards on the desktop of Linux, macOS and Windows, with buttons that answer."""

import sys

from autoloop_core.api import Descriptor, Notifier, Settings, hookimpl

from .notifier import Desktop
from .screen import Screen

AUTOLOOP_API = 1


def _screen(platform: str) -> Screen:
    if platform == "darwin":
        from .macos import Dialogs

        return Dialogs()
    if platform == "win32":
        from .windows import Toasts

        return Toasts()
    from .linux import Notifications

    return Notifications()


@hookimpl
def autoloop_notifiers() -> list[Descriptor[Notifier]]:
    return [Descriptor("desktop", Settings, lambda _: Desktop(_screen(sys.platform)))]
