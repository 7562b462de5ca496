"""A Slack incoming webhook. It only sends, and gives no id by which to change a message."""

from functools import partial
from html import escape

from autoloop_core.api import Context, Delivery, Message, Pace

from .calling import Address, Format, call, refusal
from .markup import rendered

# Slack splits a longer text into several messages.
_LONGEST = 4000
_AS_TEXT = {"mrkdwn": False, "link_names": False, "unfurl_links": False, "unfurl_media": False}


class Slack(Format):
    pace = Pace(1, 1)

    async def send(self, address: Address, message: Message, delivery: Delivery, context: Context) -> None:
        # Every mention and labelled link is written between < and >.
        body = {"text": rendered(message, partial(escape, quote=False), _LONGEST), **_AS_TEXT}
        reply = await call(context, "POST", address.url.geturl(), json=body, headers=address.headers)
        if not (reply.accepted and reply.text == "ok"):
            fix = "check that the webhook and its channel still exist, or make a new one"
            raise refusal("Slack", reply, reply.text, fix)
