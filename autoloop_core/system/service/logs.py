"""The service's log, which rotates."""

import io
import json
import logging
import sys
import time
from collections.abc import Iterator
from datetime import datetime
from logging.handlers import RotatingFileHandler
from pathlib import Path

from .files import launch_errors, log_file

MOST_BYTES = 1 << 20
OLDER_FILES = 4
_GLANCE_SECONDS = 0.3


class _Lines(io.TextIOBase):
    """Stands in for stdout and stderr, which pythonw does not have."""

    def __init__(self) -> None:
        self._pending = ""

    def write(self, text: str) -> int:
        lines, _, self._pending = (self._pending + text).rpartition("\n")
        if lines:
            logging.getLogger("autoloop").warning("%s", lines)
        return len(text)


class JsonLines(logging.Formatter):
    def format(self, record: logging.LogRecord) -> str:
        at = datetime.fromtimestamp(record.created).astimezone().isoformat(timespec="seconds")
        return json.dumps({"at": at, "level": record.levelname.lower(), "text": super().format(record)})


def take_over(data: Path) -> logging.Handler:
    """From here on all that is printed, a traceback too, goes to the log through this handler."""
    path = log_file(data)
    data.mkdir(mode=0o700, parents=True, exist_ok=True)
    path.parent.mkdir(exist_ok=True)
    handler = RotatingFileHandler(path, "a", MOST_BYTES, OLDER_FILES, "utf-8", errors="backslashreplace")
    # On a full disk, logging would complain on stderr, which leads back to it.
    logging.raiseExceptions = False
    sys.stdout, sys.stderr = _Lines(), _Lines()
    return handler


def last_lines(data: Path, most: int) -> list[str]:
    path = log_file(data)
    files = [*(Path(f"{path}.{age}") for age in range(OLDER_FILES, 0, -1)), path, launch_errors(data)]
    return b"".join(_read(file, 0) for file in files).decode(errors="replace").splitlines()[-most:]


class Tail:
    """Gives the lines written since it was made. It holds no file open, which would stop Windows rotating."""

    def __init__(self, data: Path) -> None:
        self._path = log_file(data)
        self._file, self._position = self._identity()

    def _identity(self) -> tuple[int, int]:
        try:
            found = self._path.stat()
        except FileNotFoundError:
            return 0, 0
        return found.st_ino, found.st_size

    def news(self) -> list[str]:
        (file, size), rotated = self._identity(), b""
        if file != self._file or size < self._position:
            rotated = _read(Path(f"{self._path}.1"), self._position) if self._file else b""
            self._file, self._position = file, 0
        whole = b"".join(_read(self._path, self._position).rpartition(b"\n")[:2])
        self._position += len(whole)
        return (rotated + whole).decode(errors="replace").splitlines()

    def follow(self) -> Iterator[str]:
        while True:
            yield from self.news()
            time.sleep(_GLANCE_SECONDS)


def _read(path: Path, position: int) -> bytes:
    try:
        with path.open("rb") as file:
            file.seek(position)
            return file.read()
    except FileNotFoundError:
        return b""
