"""Banners and dialogs through osascript. The scripts are fixed, and every text is an argument.

No dialog takes the keyboard or has a default button, so typing meant for another window answers nothing.
"""

import os
import sys
from collections.abc import Callable
from pathlib import Path

import trio

from autoloop_core.api import Context, Exit, Unattended, Unavailable, one_line

from .screen import NO_DESKTOP, Note, Reply, Screen

OSASCRIPT = "/usr/bin/osascript"
CONSOLE = Path("/dev/console")
# osascript does not say when a dialog is up, but one that cannot be shown fails at once.
SHOWN_AFTER_SECONDS = 2
_CANCELLED, _NO_INTERACTION = "(-128)", "(-1713)"

_TITLE, _BODY, _LABELS = "(item 1 of argv)", "(item 2 of argv)", "(items 3 thru -1 of argv)"
_DIALOG = f"display dialog {_BODY} with title {_TITLE} buttons {_LABELS} cancel button 1"
_BANNER = f"display notification {_BODY} with title {_TITLE}"
_BUTTONS = f"return button returned of ({_DIALOG})"
_TEXT_BOX = f'return text returned of ({_DIALOG} default answer "")'
_LIST = f"return (choose from list {_LABELS} with title {_TITLE} with prompt {_BODY})"


class Dialogs(Screen):
    most_buttons = sys.maxsize
    most_questions = 1  # each is a process

    async def tell(self, note: Note, context: Context) -> None:
        _require_login()
        _output(await _run(_BANNER, note, [], context))

    async def probe(self, context: Context) -> str:
        _require_login()
        return "you are logged in at the screen"

    async def ask(self, note: Note, shown: Callable[[], None], context: Context) -> Reply:
        # A dialog has three buttons, and one of them must close it unanswered.
        labels = list(note.buttons.values())
        if len(labels) > 2:
            script = _LIST
        else:
            script = _BUTTONS if labels else _TEXT_BOX
            labels = [note.words.later, *(labels or [note.words.send])]

        async def call_shown() -> None:
            await trio.sleep(SHOWN_AFTER_SECONDS)
            shown()

        _require_login()
        async with trio.open_nursery() as nursery:
            nursery.start_soon(call_shown)
            ended = await _run(script, note, labels, context)
            nursery.cancel_scope.cancel()
        said = _output(ended)
        if not note.buttons:
            return Reply(text=said)
        number = said.partition(".")[0]
        return Reply(button=number if number in note.buttons else None)


async def _run(script: str, note: Note, labels: list[str], context: Context) -> Exit:
    """`-` reads the script from stdin and ends the options, so a title may begin with a dash."""
    source = f"on run argv\n{script}\nend run\n"
    return await context.execute([OSASCRIPT, "-", note.title, note.body, *labels], source.encode())


def _require_login() -> None:
    """Whoever is logged in at the screen owns the console."""
    if sys.platform != "win32" and CONSOLE.stat().st_uid != os.getuid():
        raise Unattended(NO_DESKTOP)


def _output(ended: Exit) -> str:
    error = ended.stderr.strip()
    if ended.code == 0:
        return ended.stdout.strip()
    if error.endswith(_CANCELLED):
        return ""
    if error.endswith(_NO_INTERACTION):
        raise Unattended(NO_DESKTOP)
    raise Unavailable(f"osascript failed: {one_line(error, 200) or ended.code}")
