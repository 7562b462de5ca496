"""A real gnome-keyring, on a bus of its own."""

import shutil
import subprocess
from pathlib import Path
from tempfile import TemporaryDirectory

import pytest

from .home import wait_for

# It names no folder of services, so it starts nothing by itself.
BUS = """<busconfig><type>session</type><listen>{address}</listen><policy context="default">
<allow send_destination="*"/><allow receive_sender="*"/><allow own="*"/></policy></busconfig>"""
QUIET = {"stdout": subprocess.DEVNULL, "stderr": subprocess.DEVNULL}


class Keyring:
    def __init__(self):
        if not all(map(shutil.which, ("gnome-keyring-daemon", "dbus-daemon", "dbus-send"))):
            pytest.skip("install gnome-keyring and dbus; .ci/install-service does so")
        # A socket's path must be short.
        self._folder = TemporaryDirectory()
        folder = Path(self._folder.name)
        self.variables = {"DBUS_SESSION_BUS_ADDRESS": (address := f"unix:path={folder}/bus")}
        self._env = {"HOME": str(folder), "XDG_RUNTIME_DIR": str(folder), **self.variables}
        (folder / "bus.conf").write_text(BUS.format(address=address))
        argv = [
            shutil.which("dbus-daemon"),
            "--nofork",
            "--print-address",
            f"--config-file={folder}/bus.conf",
        ]
        with (printed := folder / "address").open("w") as output:
            self._bus = subprocess.Popen(argv, env=self._env, stdout=output, stderr=subprocess.DEVNULL)
        self._daemon = None
        # The socket is there a moment before the bus listens on it.
        wait_for(printed.read_text)

    def start(self, unlocked=True):
        self.stop()
        argv = [shutil.which("gnome-keyring-daemon"), "--foreground", "--components=secrets"]
        argv += ["--unlock"] if unlocked else []
        self._daemon = subprocess.Popen(argv, env=self._env, stdin=subprocess.PIPE, **QUIET)
        with self._daemon.stdin as password:
            password.write(b"test")
        wait_for(self._answers)

    def _answers(self):
        argv = [shutil.which("dbus-send"), "--print-reply", "--dest=org.freedesktop.secrets"]
        argv += ["/org/freedesktop/secrets", "org.freedesktop.Secret.Service.ReadAlias", "string:default"]
        return b"collection" in subprocess.run(argv, env=self._env, capture_output=True, check=False).stdout

    def stop(self):
        if self._daemon:
            self._daemon.terminate()
            self._daemon.wait()

    def close(self):
        self.stop()
        self._bus.terminate()
        self._bus.wait()
        self._folder.cleanup()
