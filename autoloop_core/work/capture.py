"""A stream of an agent's output, kept within bounds: its start and its end."""

from contextlib import suppress
from pathlib import Path

KEPT_BYTES = 1 << 20


class Capture:
    def __init__(self, path: Path) -> None:
        self._path, self._total, self._tail = path, 0, bytearray()

    def add(self, data: bytes) -> None:
        """The start is written as it comes, so that a run can be watched and a crash leaves something."""
        if head := data[: max(0, KEPT_BYTES - self._total)]:
            self._write(head)
        self._total += len(data)
        self._tail += data
        del self._tail[:-KEPT_BYTES]

    def close(self) -> None:
        unwritten = self._total - KEPT_BYTES
        if unwritten > KEPT_BYTES:
            self._write(f"\n[{unwritten - KEPT_BYTES} bytes left out]\n".encode())
        if unwritten > 0:
            self._write(bytes(self._tail[-unwritten:]))

    def tail(self) -> str:
        return self._tail.decode(errors="replace")

    def _write(self, data: bytes) -> None:
        # A full disk costs the copy and not the run, whose result is in memory.
        with suppress(OSError), self._path.open("ab") as file:
            file.write(data)
