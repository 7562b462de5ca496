"""A group's robot. It only sends, and the key in its address is its only secret."""

from autoloop_core.api import Context, Delivery, Message, Notifier, Pace
from autoloop_core.api.bots import call, probe_robot, robot_url

from . import rendering
from .errors import judge


class Robot(Notifier):
    pace = Pace(20, 60)

    def __init__(self, webhook: str) -> None:
        self._webhook = webhook

    async def probe(self, context: Context) -> str:
        return await probe_robot(context, self._webhook)

    async def send(self, message: Message, delivery: Delivery, context: Context) -> None:
        body = {"msgtype": "text", "text": {"content": rendering.text(message)}}
        reply = await call(context, await robot_url(context, self._webhook), body)
        judge(reply.body, "copy the robot's webhook address again", *reply.hidden)
