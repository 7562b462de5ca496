"""How a source or notifier calls back into the core."""

from collections.abc import Sequence
from typing import TYPE_CHECKING, Any, Protocol

from ..model.errors import AutoloopError
from ..model.event import Receipt, Sighting

if TYPE_CHECKING:
    import httpx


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

    async def report(self, part: str, error: AutoloopError | None) -> None:
        """Say how a part of the plugin's lasting work last went. All parts share one card.

        An error shows in `status` at once. `Unavailable` gets the card only after a quarter of an hour.
        """
