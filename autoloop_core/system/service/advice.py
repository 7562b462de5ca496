"""The commands that a message names when the daemon must start, or start again."""

from ..home import Home
from .files import is_installed


def to_start(home: Home) -> str:
    if is_installed(home.data):
        return "`autoloop service start`"
    return "`autoloop service install` or `autoloop serve`"


def to_restart(home: Home) -> str:
    if is_installed(home.data):
        return "`autoloop service restart`"
    return "`autoloop service stop`, then `autoloop serve`"
