"""Real dunst, on a private bus and a virtual display. .ci/install-desktop installs them."""

import os
import shutil
import subprocess
import tempfile
from pathlib import Path

import pytest

from .home import wait_for

# It names no services, so nothing is started on demand.
_BUS = """<busconfig><type>session</type><listen>unix:path={root}/bus</listen><policy context="default">
<allow send_destination="*"/><allow receive_sender="*"/><allow own="*"/></policy></busconfig>"""
_DUNST = "[global]\ndmenu = {root}/pick\nmarkup = full\nwidth = 560\nheight = 500\nfont = DejaVu Sans 11\n"
# dunst offers the buttons of all its notifications to a menu program, which here is a script.
_PICK = """#!/bin/sh
cd {root}
cat >menu.new
grep -s -m1 -F -f wanted menu.new && rm wanted
mv menu.new menu
"""


class Dunst:
    def __init__(self):
        if missing := [
            name for name in ("dunst", "Xvfb", "dbus-daemon", "dbus-send") if not shutil.which(name)
        ]:
            pytest.skip(f"{missing[0]} is missing; run .ci/install-desktop")
        # pytest's folders are too deep for a socket's name.
        self.root, self.processes, self.server = Path(tempfile.mkdtemp(prefix="autoloop-dunst-")), [], None
        for name, text in (("bus.conf", _BUS), ("dunstrc", _DUNST), ("pick", _PICK)):
            (self.root / name).write_text(text.format(root=self.root))
        (self.root / "pick").chmod(0o700)
        self.address = f"unix:path={self.root}/bus"
        self.env = {"PATH": os.environ["PATH"], "HOME": str(self.root), "LANG": "C.UTF-8"}
        self.env |= {"DBUS_SESSION_BUS_ADDRESS": self.address, "XDG_RUNTIME_DIR": str(self.root)}

    def open(self):
        self._spawn("dbus-daemon", "--nofork", "--print-address", f"--config-file={self.root}/bus.conf")
        # The screen is kept in the file Xvfb_screen0, which `xwud -in` shows.
        display = (
            "-displayfd",
            "1",
            "-noreset",
            "-nolisten",
            "tcp",
            "-nolisten",
            "unix",
            "-fbdir",
            self.root,
        )
        self._spawn("Xvfb", *display, "-screen", "0", "640x420x24")
        self.env["DISPLAY"] = ":" + wait_for(lambda: (self.root / "Xvfb.out").read_text().strip(), 120)
        # The socket is there a moment before the bus listens on it.
        wait_for((self.root / "dbus-daemon.out").read_text, 120)

    def start(self):
        self.server = self._spawn("dunst", "-config", self.root / "dunstrc")
        wait_for(lambda: self._control("count", "displayed", check=False), 120)

    def stop(self):
        if self.server:
            self.server.kill()
            self.server.wait()

    def close(self):
        for process in reversed(self.processes):
            process.terminate()
            process.wait()
        shutil.rmtree(self.root)

    def count(self):
        return int(self._control("count", "displayed")) + int(self._control("count", "waiting"))

    def buttons(self):
        return sorted(line.partition(" (")[0] for line in self._menu())

    def ids(self):
        """Of the notifications that have buttons."""
        return sorted({line.rpartition("[")[2].partition(",")[0] for line in self._menu()})

    def press(self, label):
        """Wait for a button whose label begins so, and press it once."""
        (self.root / "wanted.new").write_text(f"#{label}")
        wanted = (self.root / "wanted.new").rename(self.root / "wanted")
        self._open_menu_until(lambda: not wanted.exists())

    def dismiss(self):
        self._control("close-all")

    def history(self):
        """What has been closed, newest first, as dunst laid it out."""
        from jeepney import DBusAddress, new_method_call
        from jeepney.io.blocking import open_dbus_connection

        dunst = DBusAddress(
            "/org/freedesktop/Notifications", "org.freedesktop.Notifications", "org.dunstproject.cmd0"
        )
        with open_dbus_connection(self.address) as bus:
            (rows,) = bus.send_and_get_reply(
                new_method_call(dunst, "NotificationListHistory"), timeout=60
            ).body
        return [{key: value for key, (_, value) in row.items()} for row in rows]

    def _menu(self):
        """Each button is a line `#label (title) [id,key]`."""
        (menu := self.root / "menu").unlink(missing_ok=True)
        self._open_menu_until(menu.exists)
        return [line[1:] for line in menu.read_text().splitlines() if line.startswith("#")]

    def _open_menu_until(self, condition):
        """dunst ignores the request while it has no buttons, or is still putting the last menu away."""
        wait_for(lambda: condition() or self._control("context"), 120)

    def _control(self, *arguments, check=True):
        done = subprocess.run(
            ["dunstctl", *arguments], env=self.env, capture_output=True, text=True, check=check
        )
        return done.stdout.strip() if done.returncode == 0 else ""

    def _spawn(self, *argv):
        with (self.root / f"{argv[0]}.out").open("w") as output:
            started = subprocess.Popen(argv, env=self.env, stdout=output, stderr=subprocess.DEVNULL)
        self.processes.append(started)
        return started
