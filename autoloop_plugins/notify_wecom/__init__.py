"""WeCom: a group's robot for sending, or an AI bot for questions, answers and chat."""

from typing import Annotated

from autoloop_core.api import Descriptor, Notifier, Secret, hookimpl
from autoloop_core.api.bots import AppId, BotSettings, address

from .bot import Bot
from .robot import Robot

AUTOLOOP_API = 1


class WeComSettings(BotSettings):
    app_keys = ("bot_id", "bot_secret")

    bot_id: AppId | None = None
    bot_secret: Secret | None = None
    url: Annotated[str, address("ws")] = "wss://openws.work.weixin.qq.com"


def create(settings: WeComSettings) -> Notifier:
    if settings.webhook:
        return Robot(settings.webhook)
    assert settings.bot_id and settings.bot_secret
    return Bot(settings.url, settings.bot_id, settings.bot_secret)


@hookimpl
def autoloop_notifiers() -> list[Descriptor[Notifier]]:
    return [Descriptor("wecom", WeComSettings, create)]
