"""Keeping the snapshot in the log in step with the file."""

from collections.abc import Callable
from functools import partial
from hashlib import sha256
from typing import TYPE_CHECKING

from ...model.config import Config
from ...model.errors import BadInput
from ...model.version import __version__
from ...store import configs
from ...store.log import Log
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
    """The action that brings the snapshot up to date. With `plugins`, an unchanged file is compiled too."""
    digest = sha256(__version__.encode() + content).hexdigest()[:32]
    seen = configs.file_state(log)
    if not content and seen.digest is None:
        return None
    if plugins is None and seen.digest == digest and (seen.error or configs.loaded(log)):
        return None
    from ...actions import configuring
    from ..plugins import Plugins
    from .compiler import compile_file

    try:
        config = compile_file(home, content, plugins or Plugins()).config
    except BadInput as error:
        return partial(configuring.reject, digest=digest, error=str(error))
    return partial(configuring.adopt, digest=digest, config=config)


def require_config(log: Log) -> None:
    """With a broken file and no good one before it, events would meet no rules and be lost."""
    error = configs.file_state(log).error
    if error and configs.loaded(log) is None:
        raise BadInput(error)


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
