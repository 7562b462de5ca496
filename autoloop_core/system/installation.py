"""The Python environment that autoloop is installed in, and the commands that change it."""

import os
import shlex
import sys
from contextlib import suppress
from hashlib import sha256
from pathlib import Path


def stamp() -> str:
    """Changes when a package is installed or removed. It opens no file."""
    found = set()
    for folder in sys.path:
        with suppress(OSError), os.scandir(folder or ".") as entries:
            found |= {
                (entry.name, entry.stat().st_mtime_ns)
                for entry in entries
                if entry.name.endswith((".dist-info", ".egg-info"))
            }
    return sha256(repr(sorted(found)).encode()).hexdigest()[:16]


def folder_times() -> list[int]:
    """Changes with the stamp, and for other causes too. It is cheap enough for an idle daemon."""
    times = []
    for folder in sys.path:
        with suppress(OSError):
            times.append(os.stat(folder or ".").st_mtime_ns)  # noqa: PTH116
    return times


def install_command(requirement: str, again: bool = False) -> str:
    """With `again`, it replaces what is installed."""
    if _by_pipx():
        return _line("pipx", "inject", *["--force"] * again, Path(sys.prefix).name, requirement)
    return _line(*_pip("install"), *["--upgrade"] * again, requirement)


def uninstall_command(distribution: str) -> str:
    if _by_pipx():
        return _line("pipx", "uninject", Path(sys.prefix).name, distribution)
    return _line(*_pip("uninstall"), distribution)


def _by_pipx() -> bool:
    return Path(sys.prefix, "pipx_metadata.json").exists()


def _pip(verb: str) -> list[str]:
    # `uv tool install --with` would drop the plugins that it does not name.
    if Path(sys.prefix, "uv-receipt.toml").exists():
        return ["uv", "pip", verb, "--python", sys.executable]
    return [sys.executable, "-m", "pip", verb]


def _line(*words: str) -> str:
    if os.name == "nt":
        return " ".join(f'"{word}"' if set(word) & set(" <>&^,;()") else word for word in words)
    return shlex.join(words)
