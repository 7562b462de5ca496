"""What the formats share: the address, and errors named for the reaction.

An error quotes no address and none of a server's prose, which may repeat the address. It gives codes alone.
"""

from abc import ABC, abstractmethod
from typing import Any, NamedTuple
from urllib.parse import SplitResult

from autoloop_core.api import (
    AutoloopError,
    BadInput,
    Context,
    Delivery,
    Message,
    Pace,
    RateLimited,
    Unavailable,
    web,
)
from autoloop_core.api.web import Reply

WHO = "the webhook"


class Address(NamedTuple):
    url: SplitResult
    headers: dict[str, str]


class Format(ABC):
    """A `Notifier`'s methods, each with the address as it is now."""

    pace: Pace

    @abstractmethod
    async def send(
        self, address: Address, message: Message, delivery: Delivery, context: Context
    ) -> str | None: ...

    async def update(self, address: Address, sent: str, message: Message, context: Context) -> None:
        raise BadInput("this webhook cannot change a message")

    async def listen(self, address: Address, context: Context) -> None:
        """Most cannot hear. The format may have been one that could, and was in trouble."""
        await context.report("connection", None)

    async def probe(self, address: Address, context: Context) -> str:
        return "its address is well formed; only `autoloop test-card` can show more"


def address_of(webhook: str, token: str | None) -> Address:
    if token and not (token.isascii() and token.isprintable()):
        raise BadInput("`token` is not one line of ASCII; store it again")
    if url := web.parsed_url(webhook):
        return Address(url, {"authorization": f"Bearer {token}"} if token else {})
    raise BadInput("the secret that `webhook` names is not one URL; store the whole of it, from https:// on")


async def call(context: Context, method: str, url: str, **options: Any) -> Reply:
    return await web.call(context, WHO, method, url, **options)


def refusal(who: str, reply: Reply, code: object, fix: str) -> AutoloopError:
    """The error for a reply that is no success. `code` is the platform's own name or number for it."""
    named = isinstance(code, int) or (
        isinstance(code, str) and code.replace("_", "").isalpha() and "_" in code
    )
    said = f"{reply.status} ({str(code)[:50]})" if named else reply.status
    # Discord gives a finer figure in the body.
    wait = web.wait_of(reply.body["retry_after"].value) or web.wait_of(reply.headers.get("retry-after"))
    if reply.status == 429:
        return RateLimited(f"{who}'s rate limit is reached: {said}", wait or web.USUAL_WAIT_SECONDS)
    if reply.status >= 500 or reply.status == 408:
        error = f"{who} answers {said} for now"
        return RateLimited(error, wait) if wait else Unavailable(error)
    if reply.accepted:
        return Unavailable(f"{who} answers {said}, but its reply does not confirm the message")
    if reply.status < 400:
        return BadInput(f"{who} answers with a redirect ({said}); store the final address in `webhook`")
    return BadInput(f"{who} answers {said}; {fix}")
