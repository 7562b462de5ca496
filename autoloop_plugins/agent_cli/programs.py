"""Finds what the programs on PATH need in order to run, without opening what lies beside them."""

import os
from collections.abc import Iterator, Sequence
from pathlib import Path

from autoloop_core.api.agent_kit import real, within

# Never `share` or `etc`: under ~/.local and its like they hold other programs' data and keys.
BESIDE_BIN = ("lib", "lib64", "libexec", "include", "pyvenv.cfg")
# pyenv, rbenv, asdf and mise put only shims on PATH.
BESIDE_SHIMS = ("bin", "libexec", "versions", "version", "installs", "plugins", "pyenv.d", "rbenv.d")
RUSTUP = (".rustup", ".cargo/registry")
LONGEST_LINK_CHAIN = 8


def installation(folder: Path, hidden: Sequence[Path]) -> Iterator[Path]:
    """A folder of programs, and the parts around it that they load."""
    yield folder
    prefix = folder.parent
    if "node_modules" in folder.parts:
        yield Path(*folder.parts[: folder.parts.index("node_modules") + 1])
    elif folder.name == "shims":
        yield from (prefix / name for name in BESIDE_SHIMS)
    elif folder.name in ("bin", "sbin") and prefix not in hidden:
        yield from (prefix / name for name in BESIDE_BIN)
        if prefix.name == ".cargo":
            yield from (prefix.parent / name for name in RUSTUP)
        if not within(prefix, hidden):
            yield prefix


def link_targets(link: Path) -> Iterator[Path]:
    """Every hop, since a sandbox must show each of them for the link to work."""
    for _ in range(LONGEST_LINK_CHAIN):
        if not link.is_symlink():
            return
        link = Path(os.path.normpath(real(link.parent) / link.readlink()))
        yield link


def behind_link(target: Path, hidden: Sequence[Path]) -> Iterator[Path]:
    yield target
    if target.parent.name == "bin" or "node_modules" in target.parts:
        yield from installation(real(target.parent), hidden)
    # uv and others reach a version through an alias beside it, and a sandbox cannot show a link alone.
    alias = target.parent.parent
    versions = real(alias.parent)
    if alias.is_symlink() and real(alias).parent == versions and versions.parent not in hidden:
        yield versions


def needed_by(folders: Sequence[Path], hidden: Sequence[Path]) -> Iterator[Path]:
    """The paths may repeat, and need not exist."""
    for folder in folders:
        yield from installation(folder, hidden)
        with os.scandir(folder) as entries:
            links = [Path(entry) for entry in entries if entry.is_symlink() and os.access(entry, os.X_OK)]
        for link in links:
            # Most links in /usr/bin stay within /usr, and following them all would slow each run.
            if link.is_file() and not (folder.is_relative_to("/usr") and real(link).is_relative_to("/usr")):
                for target in link_targets(link):
                    yield from behind_link(target, hidden)
