"""Runs toast.py over a stand-in for WinRT, with the names and signatures of PyWinRT 4's type stubs.

A toast is held to the limits of Microsoft's toast schema. Each call is recorded in the folder, and the file
`act` there says what the person does, which arrives on another thread as in Windows.
"""

import json
import os
import runpy
import sys
import threading
import time
from contextlib import nullcontext
from pathlib import Path
from types import SimpleNamespace as Bag
from xml.etree.ElementTree import fromstring

folder, registered = Path(sys.argv[1]), set()
REASONS = Bag(USER_CANCELED=0, APPLICATION_HIDDEN=1, TIMED_OUT=2)


def record(**call):
    with (folder / "calls").open("a") as calls:
        print(json.dumps(call | {"pid": os.getpid()}), file=calls)


def trouble():
    return (folder / "error").read_text() if (folder / "error").exists() else ""


class XmlDocument:
    def load_xml(self, xml, /):
        self.root = fromstring(xml)


class ToastNotification:
    def __init__(self, content, /):
        self.root, self.tag, self.group, self.handlers = content.root, "", "", {}

    def add_activated(self, handler, /):
        self.handlers["activated"] = handler

    def add_dismissed(self, handler, /):
        self.handlers["dismissed"] = handler

    def add_failed(self, handler, /):
        self.handlers["failed"] = handler


class Notifier:
    def __init__(self, application_id, /):
        assert application_id in registered
        self.setting = int(trouble() == "disabled")

    def show(self, toast, /):
        if trouble() == "no session":
            raise OSError("The notification platform is unavailable")
        actions = {action.get("content"): action.get("arguments") for action in toast.root.iter("action")}
        assert len(actions) <= 5 and len(toast.tag) <= 64 and len(toast.root.findall("*/binding/text")) <= 3
        title, *body = (text.text for text in toast.root.iter("text"))
        kind = toast.root.get("scenario", "banner")
        record(kind=kind, title=title, body="\n\n".join(body), labels=list(actions), tag=toast.tag)
        if actions:
            threading.Thread(target=person, args=(toast, actions), daemon=True).start()


def person(toast, actions):
    while True:
        while not (folder / "act").exists():
            time.sleep(0.05)
        button, _, typed = (folder / "act").rename(folder / "acted").read_text().partition("|")
        if hasattr(REASONS, button):
            toast.handlers["dismissed"](toast, Bag(reason=getattr(REASONS, button)))
            continue
        inputs = {box.get("id"): Bag(boxed=typed) for box in toast.root.iter("input")}
        pressed = Bag(arguments=actions.get(button, ""), user_input=inputs)
        toast.handlers["activated"](toast, Bag(as_=lambda _, pressed=pressed: pressed))
        return


history = Bag(remove=lambda tag, group, application_id, /: record(kind="remove", tag=tag))
sys.modules |= {
    **dict.fromkeys(("winrt", "winrt.windows", "winrt.windows.ui"), Bag()),
    "winrt.system": Bag(Object=object, unbox_string=lambda value, /: value.boxed),
    "winrt.windows.data.xml.dom": Bag(XmlDocument=XmlDocument),
    "winrt.windows.ui.notifications": Bag(
        NotificationSetting=Bag(ENABLED=0),
        ToastActivatedEventArgs=object,
        ToastDismissalReason=REASONS,
        ToastDismissedEventArgs=object,
        ToastNotification=ToastNotification,
        ToastNotificationManager=Bag(create_toast_notifier=Notifier, history=history),
    ),
    "winreg": Bag(
        HKEY_CURRENT_USER=1,
        REG_SZ=1,
        CreateKey=lambda root, path: nullcontext(path.partition("AppUserModelId\\")[2]),
        SetValueEx=lambda key, *value: registered.add(key),
    ),
}
runpy.run_path(sys.argv[2], run_name="__main__")
