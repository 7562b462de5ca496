"""A group's custom bot. It only sends."""

import hmac
import time
from base64 import b64encode

from autoloop_core.api import Context, Delivery, Message, Pace
from autoloop_core.api.bots import GroupRobot, Reply, call

from . import cards
from .errors import judged

_CARD_BYTES = 18_000  # of 20 KB for the request


def signature(secret: str, seconds: int) -> str:
    """The time and the secret are the key, and the message is empty."""
    return b64encode(hmac.digest(f"{seconds}\n{secret}".encode(), b"", "sha256")).decode()


class Robot(GroupRobot):
    pace = Pace(5, 3)  # within both 5 a second and 100 a minute

    async def send(self, message: Message, delivery: Delivery, context: Context) -> None:
        url, signed = await self.url(context), {}
        if self.signing_secret:
            secret, now = await context.secret(self.signing_secret), int(time.time())
            signed = {"timestamp": str(now), "sign": signature(secret, now)}

        async def post(shown: Message) -> Reply:
            card = cards.card(shown, _CARD_BYTES)
            return await call(context, url, {"msg_type": "interactive", "card": card, **signed})

        judged(await cards.offer(message._replace(ticket=None), post))
