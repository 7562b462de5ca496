"""DingTalk: a group's custom robot for sending, or an app's robot for questions, answers and chat."""

from typing import Annotated

from autoloop_core.api import Descriptor, Notifier, Secret, hookimpl
from autoloop_core.api.bots import AppId, BotSettings, address

from .app import App
from .robot import Robot

AUTOLOOP_API = 1


class DingTalkSettings(BotSettings):
    app_keys = ("client_id", "client_secret")
    robot_keys = ("webhook", "signing_secret")

    signing_secret: Secret | None = None
    client_id: AppId | None = None
    client_secret: Secret | None = None
    robot_code: AppId | None = None
    url: Annotated[str, address("http")] = "https://api.dingtalk.com"


def create(settings: DingTalkSettings) -> Notifier:
    if settings.webhook:
        return Robot(settings.webhook, settings.signing_secret)
    assert settings.client_id and settings.client_secret
    robot_code = settings.robot_code or settings.client_id
    return App(settings.url, settings.client_id, settings.client_secret, robot_code)


@hookimpl
def autoloop_notifiers() -> list[Descriptor[Notifier]]:
    return [Descriptor("dingtalk", DingTalkSettings, create)]
