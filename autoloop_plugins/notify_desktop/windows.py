"""Toasts. WinRT is loaded only in a child process, toast.py, which gets each one as XML on stdin."""

import json
import re
import sys
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path
from xml.etree.ElementTree import Element, SubElement, tostring

import trio

from autoloop_core.api import BadInput, Context, Unattended, Unavailable, one_line

from .screen import NO_DESKTOP, Note, Reply, Screen

PROGRAM = [sys.executable, "-P", str(Path(__file__).with_name("toast.py"))]
_REMOVE_SECONDS = 5
_SEND, _TEXT = "send", "text"


class Toasts(Screen):
    most_buttons = 3  # five are allowed, but leave no room for words
    most_questions = 1  # each is a process

    async def tell(self, note: Note, context: Context) -> None:
        await _run({"xml": _xml(note)}, context)

    async def probe(self, context: Context) -> str:
        await _run({}, context)
        return "the toast libraries load"

    async def ask(self, note: Note, shown: Callable[[], None], context: Context) -> Reply:
        ending = None
        try:
            ending = await _run({"xml": _xml(note), "tag": note.name}, context, shown)
        finally:
            if ending is None:
                # A toast outlives its process, with buttons that would do nothing.
                with trio.move_on_after(_REMOVE_SECONDS, shield=True), suppress(Unavailable):
                    await _run({"tag": note.name}, context)
        button, text = ending.get("button"), ending.get(_TEXT)
        if button in note.buttons:
            return Reply(button, text)
        return Reply(text=text) if button == _SEND else Reply()


async def _run(
    job: dict[str, str], context: Context, shown: Callable[[], None] | None = None
) -> dict[str, str]:
    def on_line(line: str) -> None:
        if shown and line == "shown":
            shown()

    ended = await context.execute(PROGRAM, json.dumps(job).encode(), on_line)
    if ended.code != 0:
        cause = one_line(ended.stderr.strip().rpartition("\n")[2], 200)
        raise Unavailable(f"the toast failed: {cause or ended.code}")
    ending: dict[str, str] = json.loads(ended.stdout.splitlines()[-1])
    if ending.get("failed") == "disabled":
        raise BadInput("Windows blocks autoloop's toasts; allow them in Settings > System > Notifications")
    if "failed" in ending:
        raise Unattended(NO_DESKTOP)
    return ending


def _xml(note: Note) -> str:
    # A reminder stays on the screen until the person acts.
    toast = Element("toast", {"scenario": "reminder"} if note.name else {})
    binding = SubElement(SubElement(toast, "visual"), "binding", template="ToastGeneric")
    SubElement(binding, "text").text = _literal(note.title)
    # Text at the top level is cut at four lines, and text in a group is not.
    column = SubElement(SubElement(binding, "group"), "subgroup")
    for paragraph in filter(None, note.body.split("\n\n")):
        SubElement(column, "text", {"hint-wrap": "true"}).text = _literal(paragraph)
    if note.name:
        actions = SubElement(toast, "actions")
        if note.typed:
            SubElement(actions, "input", id=_TEXT, type="text")
            SubElement(actions, "action", {"hint-inputId": _TEXT}, content=note.words.send, arguments=_SEND)
        for button, label in note.buttons.items():
            SubElement(actions, "action", content=label, arguments=button)
    # XML has no way to hold these two.
    return re.sub("[\ufffe\uffff]", "\ufffd", tostring(toast, encoding="unicode"))


def _literal(text: str) -> str:
    """Windows reads `{name}` as a data binding, and `ms-resource:name` as a resource."""
    return f"\u200b{text}" if text.lstrip().lower().startswith(("{", "ms-resource:")) else text
