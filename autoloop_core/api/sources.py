"""Sources bring events."""

from collections.abc import Awaitable, Callable, Mapping
from typing import Any, NamedTuple

from ..model.errors import AutoloopError, BadInput
from .context import Context


class Unauthorized(AutoloopError):
    """The request did not prove who sent it. It gets a 401, and is counted but not logged."""


class Request(NamedTuple):
    """A POST to `/hooks/<source>`. Header names are in lower case, and `read` gives the body."""

    headers: Mapping[str, str]
    read: Callable[[], Awaitable[bytes]]


class Source:
    """Override `run`, `receive` or both."""

    needs_listener = False
    """Whether it gets nothing without `[http]`."""

    async def run(self, context: Context) -> None:
        """Lasting work, such as polling. After an exception it is started again, with back-off."""

    async def receive(self, request: Request, context: Context) -> dict[str, Any]:
        """Take a request, and return the JSON of its 202 reply."""
        raise BadInput("this source takes no HTTP requests; post to a source that does")
