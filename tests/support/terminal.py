"""A command on a real pseudo-terminal."""

import os
import re
import select
import subprocess
import termios
import time
from contextlib import suppress

from .home import wait_for


class Terminal:
    def __init__(self, argv, env, folder, hidden=False):
        """With `hidden`, nothing can be shown until the command has turned the echo off."""
        self._ours, theirs = os.openpty()
        name, self._seen, self._read = os.ttyname(theirs), b"", 0
        if hidden:
            termios.tcflow(theirs, termios.TCOOFF)
        # A session's leader takes the first terminal that it opens as its own, where passwords are asked.
        self.process = subprocess.Popen(
            ["/bin/sh", "-c", 'exec "$@" <>"$0" >&0 2>&0', name, *map(str, argv)],
            env={"TERM": "xterm", **env},
            cwd=folder,
            stdin=theirs,
            start_new_session=True,
        )
        try:
            if hidden:
                wait_for(lambda: not termios.tcgetattr(theirs)[3] & termios.ECHO)
                termios.tcflow(theirs, termios.TCOON)
        finally:
            os.close(theirs)

    def __enter__(self):
        return self

    def __exit__(self, *_):
        self.process.kill()
        self.process.wait()
        os.close(self._ours)

    @property
    def shown(self):
        return self._seen.decode(errors="replace")

    def _more(self, deadline):
        assert select.select([self._ours], [], [], max(0, deadline - time.monotonic()))[0], self.shown
        chunk = b""
        with suppress(OSError):
            chunk = os.read(self._ours, 65536)
        self._seen += chunk
        return bool(chunk)

    def reply(self, prompt, typed):
        deadline = time.monotonic() + 120
        while prompt.encode() not in self._seen[self._read :]:
            assert self._more(deadline), f"it ended without asking {prompt!r}: {self.shown}"
        self._read = len(self._seen)
        os.write(self._ours, f"{typed}\n".encode())

    def wait_for(self, pattern):
        deadline = time.monotonic() + 120
        while not (found := re.search(pattern, self.shown)):
            assert self._more(deadline), f"it ended without showing {pattern!r}: {self.shown}"
        return found

    def finish(self, code=0):
        deadline = time.monotonic() + 120
        while self._more(deadline):
            pass
        assert self.process.wait(30) == code, self.shown
        return self.shown
