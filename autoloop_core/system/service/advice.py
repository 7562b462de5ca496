"""The commands that a message names when the daemon must start, or start again."""

from ..home import Home
from .files import is_installed


def to_start(home: Home) -> str:
    """Where no service can be installed, trying to names the fallback."""
    return f"`autoloop service {'start' if is_installed(home.data) else 'install'}`"


def to_restart(home: Home) -> str:
    if is_installed(home.data):
        return "`autoloop service restart`"
    return "`autoloop service stop`, and start it again"
