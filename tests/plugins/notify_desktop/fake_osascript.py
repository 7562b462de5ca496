"""Stands in for osascript, as AppleScript's language guide describes its three commands.

It knows the few statements that it is sent, and holds them to their limits. Each call is recorded in the
folder, and a dialog stays until the file `act` there says what the person does.
"""

import getopt
import json
import os
import re
import sys
import time
from pathlib import Path

ITEM = r"\(item (\d) of argv\)"
REST = r"\(items (\d) thru -1 of argv\)"
BANNER = rf"display notification {ITEM} with title {ITEM}"
DIALOG = (
    rf"return (button|text) returned of \(display dialog {ITEM} with title {ITEM} buttons {REST}"
    r' cancel button 1( default answer "")?\)'
)
LIST = rf"return \(choose from list {REST} with title {ITEM} with prompt {ITEM}\)"


def fail(text):
    sys.exit(f"0:9: execution error: {text}")


def show(kind, title, body, labels=()):
    call = {"kind": kind, "title": argv[int(title) - 1], "body": argv[int(body) - 1], "labels": labels}
    with (folder / "calls").open("a") as calls:
        print(json.dumps(call | {"pid": os.getpid()}), file=calls)


def act():
    while not (folder / "act").exists():
        time.sleep(0.05)
    return (folder / "act").rename(folder / "acted").read_text()


folder = Path(sys.argv[1])
options, (program, *argv) = getopt.getopt(sys.argv[2:], "l:e:is:")
assert (options, program) == ([], "-")
(statement,) = re.fullmatch("on run argv\n(.*)\nend run\n", sys.stdin.read()).groups()
if (folder / "error").exists():
    fail((folder / "error").read_text())
if found := re.fullmatch(BANNER, statement):
    show("banner", found[2], found[1])
elif found := re.fullmatch(LIST, statement):
    show("list", found[2], found[3], items := argv[int(found[1]) - 1 :])
    print(chosen if (chosen := act()) in items else "false")
else:
    wanted, body, title, first, box = re.fullmatch(DIALOG, statement).groups()
    if len(buttons := argv[int(first) - 1 :]) > 3:
        fail("A maximum of three buttons is allowed. (-50)")
    show("box" if box else "dialog", title, body, buttons)
    button, _, typed = act().partition("|")
    if buttons.index(button) == 0:
        fail("User canceled. (-128)")
    print(button if wanted == "button" else typed)
