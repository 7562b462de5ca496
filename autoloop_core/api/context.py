"""How a source or notifier calls back into the core."""

from collections.abc import Callable, Mapping, Sequence
from contextlib import AbstractAsyncContextManager
from typing import TYPE_CHECKING, Any, Protocol

from ..model.chat import Click, Clicked, Said
from ..model.errors import AutoloopError, Unavailable
from ..model.event import Receipt, Sighting
from .agents import Exit

if TYPE_CHECKING:
    import httpx


class Socket(Protocol):
    """An open WebSocket. Once it has closed, each method raises `Unavailable`."""

    async def send(self, message: str | bytes) -> None: ...

    async def receive(self) -> str | bytes:
        """The next message. One over 1 MiB closes the socket."""

    async def ping(self) -> None:
        """Send the protocol's own ping, and wait for its pong."""


class SocketRefused(Unavailable):
    """The server answered, but opened no WebSocket. Header names are in lower case."""

    def __init__(self, message: str, headers: Mapping[str, str]) -> None:
        super().__init__(message)
        self.headers = headers


class Context(Protocol):
    async def secret(self, reference: str) -> str:
        """The value of a `Secret`. Raises `Unavailable` where it cannot be read."""

    async def emit(self, envelopes: bytes | list[dict[str, Any]]) -> list[Receipt]:
        """Store events, all or none, and return once they are on disk.

        Bytes are JSON: one envelope or an array of them. Raises `BadInput` for a refused event.
        """

    async def witness(
        self, sightings: Sequence[Sighting], cursor: tuple[str, Any] | None = None
    ) -> list[Receipt]:
        """Like `emit`, with the source's word on each event. The cursor, a name and JSON, goes with them."""

    def cursor(self, name: str) -> Any:
        """The cursor as it was last stored, or None."""

    def http(self) -> "httpx.AsyncClient":
        """A new client with the daemon's proxy, certificate and timeout settings, for `async with`."""

    def websocket(self, url: str) -> AbstractAsyncContextManager[Socket]:
        """A connection with the settings of `http`. Its errors name the host, and no more of the URL."""

    async def execute(
        self, argv: Sequence[str], stdin: bytes = b"", on_line: Callable[[str], None] | None = None
    ) -> Exit:
        """Run a program in the person's desktop session, without the daemon's secrets.

        `on_line` gets each line of stdout as it comes. No descendant outlives the call.
        """

    async def report(self, part: str, error: AutoloopError | None) -> None:
        """Say how a part of the plugin's lasting work last went. All parts share one card.

        An error shows in `status` at once. `Unavailable` gets the card only after a quarter of an hour,
        and `Unattended` never.
        """

    async def hear(self, said: Said) -> None:
        """Store a direct message, and return once it is on disk. Replies come through `send`.

        Pass on every one, from anyone: the core deals with pairing, strangers, repeats and old commands.
        """

    async def click(self, click: Click) -> Clicked:
        """Answer a question, and return once that is on disk. The core checks the person and the ticket."""
