"""Makes a finding safe to paste in public."""

import getpass
import re
import socket
from collections.abc import Callable, Iterable, Mapping
from contextlib import suppress
from pathlib import Path

from ...host.environment import looks_secret

_ADDRESS = re.compile(
    r"[a-z][a-z0-9+]{1,15}://(?:[^\s/\"']*@)?(?P<host>\[[^\]\s]*\]|[\w.-]+)(?P<port>:\d+)?[^\s\"'`;,)]*", re.I
)
_LOOPBACK = re.compile(r"localhost|127\.[\d.]+|0\.0\.0\.0|\[::1?\]")
_SHORTEST_VALUE = 6


class Scrubber:
    """An address counts as private where the person wrote it. A vendor's default is left as it is."""

    def __init__(self, config: str, environments: Iterable[Mapping[str, str]]) -> None:
        variables = [pair for env in environments for pair in env.items()]
        # A proxy is often given with no scheme.
        proxies = [
            f"http://{v}" for name, v in variables if name.upper().endswith("_PROXY") and "//" not in v
        ]
        written = " ".join([config, *proxies, *(value for _, value in variables)])
        self._values = {v for name, v in variables if looks_secret(name) and len(v) >= _SHORTEST_VALUE}
        self._folders = {str(Path.home()), str(Path.home().resolve())} - {Path.home().anchor}
        hosts = {found["host"] for found in _ADDRESS.finditer(written)} | {socket.gethostname()}
        self._hosts = {host.lower() for host in hosts if host and not _LOOPBACK.fullmatch(host)}
        self._users = {value for name, value in variables if name in ("USER", "LOGNAME", "USERNAME")}
        with suppress(KeyError, OSError):
            self._users.add(getpass.getuser())

    def scrub(self, text: str, mask: Callable[[str], str]) -> str:
        text = mask(text)
        for value in sorted(self._values, key=len, reverse=True):
            text = text.replace(value, "[secret]")
        for folder in sorted(self._folders, key=len, reverse=True):
            text = re.sub(rf"{re.escape(folder)}(?![\w-])", "~", text)
        text = _ADDRESS.sub(self._address, text)
        text = re.sub(r"[\w.+-]{1,64}@[\w-]+(\.[\w-]+)+", "<email>", text)
        text = re.sub(r"\b(?!127\.|0\.0\.0\.0)\d{1,3}(\.\d{1,3}){3}\b", "<host>", text)
        for host in sorted(self._hosts, key=len, reverse=True):
            text = re.sub(rf"(?i)(?<![\w.`-]){re.escape(host)}(?![\w-])", "<host>", text)
        # Only in a path, since a user may be called `test` or `service`.
        for user in filter(None, self._users):
            text = re.sub(rf"(?<=[/\\]){re.escape(user)}(?![\w-])", "<user>", text)
        return text

    def _address(self, found: re.Match[str]) -> str:
        """A login, path or query can be a key, so none is kept."""
        host = "<host>" if found["host"].lower() in self._hosts else found["host"]
        return f"{found[0].partition('://')[0]}://{host}{found['port'] or ''}"
