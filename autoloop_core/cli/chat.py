"""chat and acp."""

from collections.abc import Awaitable, Callable
from typing import TYPE_CHECKING

from .session import for_the_person, session

if TYPE_CHECKING:
    from ..host.context import Services


def chat() -> None:
    """Chat in this terminal: /loop, plain words for loops, and answers."""
    from .terminal_chat import serve

    _serve("chat", serve)


def acp() -> None:
    """The same chat for an editor, over the Agent Client Protocol on stdio."""
    from .editor_chat import serve

    _serve("acp", serve)


def _serve(command: str, serve: "Callable[[Services], Awaitable[None]]") -> None:
    from ..host.config.reload import require_config

    for_the_person(command)
    with session() as here:
        require_config(here.log, or_none=False)
        here.run(serve)
