"""A group's custom bot. It only sends."""

import hmac
import time
from base64 import b64encode

from autoloop_core.api import Context, Delivery, Message, Notifier, Pace
from autoloop_core.api.bots import Reply, call, probe_robot, robot_url

from . import cards
from .errors import judged

_CARD_BYTES = 18_000  # of 20 KB for the request


def signature(secret: str, seconds: int) -> str:
    """The time and the secret are the key, and the message is empty."""
    return b64encode(hmac.digest(f"{seconds}\n{secret}".encode(), b"", "sha256")).decode()


class Robot(Notifier):
    pace = Pace(5, 3)  # within both 5 a second and 100 a minute

    def __init__(self, webhook: str, signing_secret: str | None) -> None:
        self._webhook, self._signing_secret = webhook, signing_secret

    async def probe(self, context: Context) -> str:
        return await probe_robot(context, self._webhook)

    async def send(self, message: Message, delivery: Delivery, context: Context) -> None:
        url, signed = await robot_url(context, self._webhook), {}
        if self._signing_secret:
            secret, now = await context.secret(self._signing_secret), int(time.time())
            signed = {"timestamp": str(now), "sign": signature(secret, now)}

        async def post(shown: Message) -> Reply:
            card = cards.card(shown, _CARD_BYTES)
            return await call(context, url, {"msg_type": "interactive", "card": card, **signed})

        judged(await cards.offer(message._replace(ticket=None), post))
