"""How a source or notifier calls back into the core."""

from typing import Any, Protocol

from ..model.event import Receipt


class Context(Protocol):
    async def secret(self, reference: str) -> str:
        """The value of a `Secret`. Raises `Unavailable` where it cannot be read."""

    async def emit(self, envelopes: bytes | list[dict[str, Any]]) -> list[Receipt]:
        """Store events, all or none, and return once they are on disk.

        Bytes are JSON: one envelope or an array of them. Raises `BadInput` for a refused event.
        """
