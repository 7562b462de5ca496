"""Feishu and Lark: a group's custom bot for sending, or an app's bot for cards, answers and chat."""

from typing import Annotated

from autoloop_core.api import Descriptor, Notifier, Secret, hookimpl
from autoloop_core.api.bots import AppId, BotSettings, address

from .app import App
from .robot import Robot

AUTOLOOP_API = 1


class FeishuSettings(BotSettings):
    app_keys = ("app_id", "app_secret")
    robot_keys = ("webhook", "signing_secret")

    signing_secret: Secret | None = None
    app_id: AppId | None = None
    app_secret: Secret | None = None
    url: Annotated[str, address("http")] = "https://open.feishu.cn"


def create(settings: FeishuSettings) -> Notifier:
    if settings.webhook:
        return Robot(settings.webhook, settings.signing_secret)
    assert settings.app_id and settings.app_secret
    return App(settings.url, settings.app_id, settings.app_secret)


@hookimpl
def autoloop_notifiers() -> list[Descriptor[Notifier]]:
    return [Descriptor("feishu", FeishuSettings, create)]
