"""The four kinds of secret. Values live in memory only, and are masked wherever they turn up."""

import json
import os
import re
import sys
from collections import defaultdict
from collections.abc import Callable, Iterable
from pathlib import Path

import trio

from ..model.errors import Unavailable
from ..system import vault
from ..system.text import split_command
from .process import run_guarded
from .service.variables import how_to_give

MASK = "[secret]"
_READ_SECONDS = 20
_KEPT_SECONDS = 60
_FAILURE_KEPT_SECONDS = 2
_LONGEST = 64 << 10
_FAILED_COMMAND = "exit code {}; run the command by hand to see why"
# Masking anything shorter would mangle ordinary text.
_SHORTEST_MASKED = 6
_LONGEST_LOGIN_FILE = 8 << 20
# Shorter values are placeholders, such as "not-needed".
_SAVED_KEY = re.compile(
    r"""(?:key|token|secret|password|authorization|access|refresh)["']?\s*[:=]\s*["']?(?:Bearer )?"""
    r"""([^\s"'{}\[\],$]{12,})""",
    re.IGNORECASE,
)


def keys_in(file: Path) -> list[str]:
    """Found by their names, whatever the format. A value that only names a variable is none."""
    try:
        with file.open(encoding="utf-8", errors="replace") as stream:
            found = _SAVED_KEY.findall(stream.read(_LONGEST_LOGIN_FILE))
    except OSError:
        return []
    return [value for value in found if not re.fullmatch("[A-Z][A-Z0-9]*(_[A-Z0-9]+)+", value)]


class Secrets:
    def __init__(self, folder: Path) -> None:
        self._folder = folder
        self._kept: dict[str, tuple[float, str | Unavailable]] = {}
        self._locks: dict[str, trio.Lock] = defaultdict(trio.Lock)
        self._masked: list[str] = []

    async def get(self, reference: str) -> str:
        """What took a child process is kept for a minute, so a flood of requests starts no flood of them."""
        if self._stale(reference):
            async with self._locks[reference]:
                if self._stale(reference):
                    await self._refresh(reference)
        value = self._kept[reference][1]
        if isinstance(value, Unavailable):
            raise Unavailable(*value.args)
        return value

    def forget(self) -> None:
        """Read each anew. The old values stay masked."""
        self._kept.clear()

    def remember(self, values: Iterable[str]) -> None:
        lines = [line.strip() for value in values for line in value.splitlines()]
        forms = {
            form for line in lines if len(line) >= _SHORTEST_MASKED for form in (line, json.dumps(line)[1:-1])
        }
        self._masked = sorted(forms.union(self._masked), key=len, reverse=True)

    def mask(self, text: str) -> str:
        for value in self._masked:
            text = text.replace(value, MASK)
        return text

    def _stale(self, reference: str) -> bool:
        return reference not in self._kept or self._kept[reference][0] <= trio.current_time()

    async def _refresh(self, reference: str) -> None:
        kind, _, name = reference.partition(":")
        try:
            with trio.fail_after(_READ_SECONDS):
                value = (await self._read(kind, name.strip())).strip()
            if not value or len(value) > _LONGEST:
                raise ValueError(f"it is empty, or longer than {_LONGEST >> 10} KiB")
        except (OSError, ValueError, RuntimeError, trio.TooSlowError) as error:
            # A locked keyring may be waiting for someone to answer its prompt.
            slow = vault.explain(vault.LOCKED, name) if kind == "keyring" else "it took too long"
            cause = "it is not UTF-8" if isinstance(error, UnicodeError) else str(error) or slow
            failure = Unavailable(f"the secret {reference} cannot be read: {cause}")
            self._kept[reference] = (trio.current_time() + _FAILURE_KEPT_SECONDS, failure)
            return
        self.remember([value])
        self._kept[reference] = (trio.current_time() + (1 if kind == "file" else _KEPT_SECONDS), value)

    async def _read(self, kind: str, name: str) -> str:
        if kind == "env":
            if name not in os.environ:
                raise ValueError(f"it is unset; set {name} where the daemon starts, or {how_to_give(name)}")
            return os.environ[name]
        if kind == "file":
            return await trio.to_thread.run_sync(self._from_file, name, abandon_on_cancel=True)
        if kind == "command":
            return await self._output(split_command(name), _FAILED_COMMAND.format)
        argv = [sys.executable, "-P", "-m", vault.__name__, name]
        return await self._output(argv, lambda code: vault.explain(code, name))

    def _from_file(self, name: str) -> str:
        with (self._folder / Path(name).expanduser()).open(encoding="utf-8-sig") as file:
            return file.read(_LONGEST + 1)

    async def _output(self, argv: list[str], explain: Callable[[int], str]) -> str:
        output = bytearray()

        async def keep(lines: bytes) -> None:
            output.extend(lines[: _LONGEST + 1 - len(output)])

        async def discard(lines: bytes) -> None:
            """What a failing command prints may hold the secret."""

        if code := await run_guarded(argv, self._folder, os.environ, b"", (keep, discard)):
            raise ValueError(explain(code))
        return output.decode()
