"""A group's custom robot. It only sends."""

import hmac
import time
from base64 import b64encode
from typing import Any
from urllib.parse import urlencode

from autoloop_core.api import (
    BadInput,
    Context,
    Delivery,
    Message,
    Notifier,
    Pace,
    RateLimited,
    Unavailable,
    fitted,
)
from autoloop_core.api.bots import Reply, as_json, call, probe_robot, robot_url, size

from . import rendering

_BODY_BYTES = 19_000  # of 20,000
_TOO_FAST, _BLOCK_SECONDS = (410100, 130101), 600
_FILTERED = range(430101, 430105)
_WITHHELD = {
    "en": "The content filter refused this message. See `autoloop cards`.",
    "ja": "このメッセージはコンテンツフィルターに拒否されました。`autoloop cards` で確認できます。",
    "zh": "这条消息被内容过滤拦截，请用 `autoloop cards` 查看。",
}
_FIXES = {
    310000: "set the robot's security to signing alone, and check `signing_secret` and this machine's clock",
    400013: "the group is gone, so give the webhook of another",
    400102: "turn the robot on again in the group's settings",
}


def signature(secret: str, milliseconds: int) -> str:
    return b64encode(hmac.digest(secret.encode(), f"{milliseconds}\n{secret}".encode(), "sha256")).decode()


class Robot(Notifier):
    pace = Pace(20, 65)  # with a margin, since one too many in a minute blocks the robot for ten

    def __init__(self, webhook: str, signing_secret: str | None) -> None:
        self._webhook, self._signing_secret = webhook, signing_secret

    async def probe(self, context: Context) -> str:
        return await probe_robot(context, self._webhook)

    async def send(self, message: Message, delivery: Delivery, context: Context) -> None:
        url = await robot_url(context, self._webhook)
        if self._signing_secret:
            secret, now = await context.secret(self._signing_secret), int(time.time() * 1000)
            url += ("&" if "?" in url else "?") + urlencode(
                {"timestamp": now, "sign": signature(secret, now)}
            )
        shown = fitted(message, lambda shorter: size(as_json(_body(shorter))) <= _BODY_BYTES)
        reply = await call(context, url, _body(shown))
        if reply.body["errcode"].number in _FILTERED:
            withheld = Message(_WITHHELD.get(message.language, _WITHHELD["en"]), message.card or "")
            reply = await call(context, url, _body(withheld))
        _judge(reply)


def _body(message: Message) -> dict[str, Any]:
    return {"msgtype": "text", "text": {"content": rendering.text(message)}}


def _judge(reply: Reply) -> None:
    code = reply.body["errcode"].value
    if type(code) is not int:
        raise Unavailable(
            f"the reply (HTTP {reply.status}) is not DingTalk's; check the notifier's `webhook`"
        )
    said = f"DingTalk answers {code} ({reply.words('errmsg')})"
    if code in _TOO_FAST:
        raise RateLimited(said, _BLOCK_SECONDS)
    if code == -1:
        raise Unavailable(said)
    if code:
        raise BadInput(f"{said}; {_FIXES.get(code, 'copy the webhook address of the robot again')}")
