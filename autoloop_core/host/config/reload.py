"""Keeping the snapshot in the log in step with the file."""

from collections.abc import Callable
from contextlib import suppress
from functools import partial
from hashlib import sha256
from typing import TYPE_CHECKING

from ...model.config import Config
from ...model.errors import BadInput
from ...model.version import __version__
from ...store import configs
from ...store.log import Log
from ...system import files, installation
from ...system.home import Home

if TYPE_CHECKING:
    from ..plugins import Plugins

MAX_BYTES = 4 << 20


def read(home: Home) -> bytes:
    """The file's content. One that cannot be read counts as empty, and `compile_file` says why."""
    try:
        with home.config.open("rb") as file:
            return file.read(MAX_BYTES + 1)
    except OSError:
        return b""


def pending_change(
    home: Home, log: Log, content: bytes, plugins: "Plugins | None" = None
) -> Callable[[Log], None] | None:
    """The action that brings the snapshot up to date. With `plugins`, an unchanged file is compiled too.

    The digest of a file with a fault also covers what is installed, since a plugin may be all that it lacks.
    """
    digest = _digest(content, configs.loaded(log))
    seen = configs.file_state(log)
    if not content and seen.digest is None:
        return None
    known = seen.digest == digest or seen.digest == f"{digest} {installation.stamp()}"
    if plugins is None and known and (seen.error or configs.loaded(log)):
        return None
    from ...actions import configuring
    from ..plugins import Plugins
    from .compiler import compile_file

    plugins = plugins or Plugins()
    plugins.refresh()
    try:
        config = compile_file(home, content, plugins).config
    except BadInput as error:
        return partial(configuring.reject, digest=f"{digest} {plugins.stamp}", error=str(error))
    digest = _digest(content, config)
    if any(one.error for one in (*config.agents, *config.sources, *config.notifiers, *config.planners)):
        digest += f" {plugins.stamp}"
    return partial(configuring.adopt, digest=digest, config=config)


def _digest(content: bytes, config: Config | None) -> str:
    repositories = "\0".join(edited_in_place(config) if config else ())
    return sha256(__version__.encode() + content + repositories.encode(errors="replace")).hexdigest()[:32]


def edited_in_place(config: Config) -> list[str]:
    """The repositories that a rule writes to with no worktree.

    One cloned or mounted since the file was compiled is owed one, so a change here counts as a save.
    """
    found = []
    for rule in (*config.rules, *config.loops.profiles):
        with suppress(OSError):
            if rule.access.permissions != "read" and not rule.worktree and files.is_repository(rule.folder):
                found.append(rule.folder)
    return found


def require_config(log: Log, or_none: bool = True) -> None:
    """With a broken file and no good one before it, events would meet no rules and be lost."""
    error = configs.file_state(log).error
    if (error or not or_none) and configs.loaded(log) is None:
        raise BadInput(error or "there is no configuration yet; run `autoloop init` first")


def in_force(home: Home, plugins: "Plugins") -> Config:
    """What a daemon would start with, found without writing anything."""
    from .compiler import compile_file

    content = read(home)
    try:
        return compile_file(home, content, plugins).config
    except BadInput:
        if home.database.exists():
            with Log(home.database) as log:
                if last_good := configs.loaded(log):
                    return last_good
        if content:
            raise
    return Config()
