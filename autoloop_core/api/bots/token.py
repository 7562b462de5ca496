"""An app's access token."""

import re
import time
from collections.abc import Awaitable, Callable

import trio

from ...model.errors import Unavailable
from ..context import Context
from .wire import Reply

_TOKEN_MARGIN_SECONDS = 300


class Token:
    """An access token, kept until shortly before it ends. `fetch` gives a new one, and its seconds."""

    def __init__(self, fetch: Callable[[Context], Awaitable[tuple[str, int]]]) -> None:
        self._fetch, self._lock = fetch, trio.Lock()
        self._value, self._ends = "", 0.0

    async def use(
        self, context: Context, request: Callable[[str], Awaitable[Reply]], stale: Callable[[Reply], bool]
    ) -> Reply:
        """A token that is refused before its time is renewed, once."""
        reply = await request(token := await self._get(context, None))
        return await request(await self._get(context, token)) if stale(reply) else reply

    async def _get(self, context: Context, refused: str | None) -> str:
        async with self._lock:
            # By the wall clock, since trio's stands still while the machine sleeps.
            if self._value == refused or time.time() >= self._ends:
                value, seconds = await self._fetch(context)
                if not re.fullmatch(r"[!-~]+", value):
                    raise Unavailable(
                        "the platform's reply holds no access token; check the notifier's `url`"
                    )
                self._value, self._ends = value, time.time() + seconds - _TOKEN_MARGIN_SECONDS
            return self._value
