"""A group's robot. It only sends, and the key in its address is its only secret."""

from autoloop_core.api import Context, Delivery, Message, Pace
from autoloop_core.api.bots import GroupRobot, call

from . import rendering
from .errors import judge


class Robot(GroupRobot):
    pace = Pace(20, 60)

    async def send(self, message: Message, delivery: Delivery, context: Context) -> None:
        body = {"msgtype": "text", "text": {"content": rendering.text(message)}}
        reply = await call(context, await self.url(context), body)
        judge(reply.body, "copy the robot's webhook address again", *reply.hidden)
