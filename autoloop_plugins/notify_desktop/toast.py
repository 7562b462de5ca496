"""Shows or removes one Windows toast. This file is a program, and imports nothing of autoloop.

stdin is JSON: `xml` alone shows a notice, `xml` with `tag` asks, and `tag` alone removes a question.
stdout has the line `shown` once a question is up, and ends with a line of JSON that says how it went.
"""

import json
import sys
from contextlib import suppress
from importlib import import_module
from queue import Empty, SimpleQueue
from typing import Any

from winrt.system import Object, unbox_string
from winrt.windows.data.xml.dom import XmlDocument
from winrt.windows.ui.notifications import (
    NotificationSetting,
    ToastActivatedEventArgs,
    ToastDismissalReason,
    ToastDismissedEventArgs,
    ToastNotification,
    ToastNotificationManager,
)

APP = "autoloop"
LOOK_SECONDS = 30
Ending = dict[str, str]


def register() -> None:
    """Windows passes on clicks only for an application that it knows."""
    winreg: Any = import_module("winreg")
    with winreg.CreateKey(winreg.HKEY_CURRENT_USER, rf"Software\Classes\AppUserModelId\{APP}") as key:
        winreg.SetValueEx(key, "DisplayName", 0, winreg.REG_SZ, APP)


def watch(toast: ToastNotification) -> SimpleQueue[Ending]:
    endings: SimpleQueue[Ending] = SimpleQueue()

    def activated(_: ToastNotification, event: Object) -> None:
        pressed = event.as_(ToastActivatedEventArgs)
        ending = {"button": pressed.arguments}
        # A toast with no text box has no input to read.
        with suppress(OSError, AttributeError):
            ending |= {name: unbox_string(value) for name, value in pressed.user_input.items()}
        endings.put(ending)

    def dismissed(_: ToastNotification, event: ToastDismissedEventArgs) -> None:
        # One that timed out has moved to the notification centre, where its buttons still work.
        if event.reason != ToastDismissalReason.TIMED_OUT:
            endings.put({})

    toast.add_activated(activated)
    toast.add_dismissed(dismissed)
    toast.add_failed(lambda *_: endings.put({"failed": "absent"}))
    return endings


def wait(tag: str, endings: SimpleQueue[Ending]) -> Ending:
    """Clearing the notification centre raises no event, so it is looked at now and then."""
    missed = 0
    while missed < 2:  # a click also takes it away, a moment before its event
        with suppress(Empty):
            return endings.get(timeout=LOOK_SECONDS)
        there = any(toast.tag == tag for toast in ToastNotificationManager.history.get_history(APP))
        missed = 0 if there else missed + 1
    return {}


def show(xml: str, tag: str | None) -> Ending:
    register()
    document = XmlDocument()
    document.load_xml(xml)
    toast = ToastNotification(document)
    if tag:
        toast.tag, toast.group = tag, APP
    endings = watch(toast)
    try:
        notifier = ToastNotificationManager.create_toast_notifier(APP)
        # The setting cannot be read before an application's first toast.
        with suppress(OSError):
            if notifier.setting != NotificationSetting.ENABLED:
                return {"failed": "disabled"}
        notifier.show(toast)
    except OSError:
        return {"failed": "absent"}
    if not tag:
        return {}
    print("shown", flush=True)
    return wait(tag, endings)


def main(job: dict[str, str]) -> Ending:
    if "xml" in job:
        return show(job["xml"], job.get("tag"))
    if "tag" in job:
        ToastNotificationManager.history.remove(job["tag"], APP, APP)
    return {}


if __name__ == "__main__":
    print(json.dumps(main(json.load(sys.stdin))))
