"""The commands that a message names when the daemon must start, or start again."""

from functools import cache

from ..home import Home
from .files import is_installed


@cache
def _has_manager(home: Home) -> bool:
    """This starts a program, so it is asked only once there is something to advise."""
    from .managers import can_install

    try:
        return can_install(home)
    except OSError:
        return False


def to_start(home: Home) -> str:
    if not _has_manager(home):
        return "`autoloop serve --detach`"
    return f"`autoloop service {'start' if is_installed(home.data) else 'install'}`"


def to_restart(home: Home) -> str:
    if is_installed(home.data) and _has_manager(home):
        return "`autoloop service restart`"
    return "`autoloop service stop`, and start it again"
