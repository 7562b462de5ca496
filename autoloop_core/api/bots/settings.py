"""The settings of a chat platform's notifier."""

import re
from typing import Annotated, ClassVar, Self

from pydantic import AfterValidator, model_validator

from ..settings import Secret, Settings


def _app_id(text: str) -> str:
    if not re.fullmatch(r"[^\s:]+", text.strip()):
        raise ValueError("write the id itself, as the platform's console shows it; it is no secret")
    return text.strip()


AppId = Annotated[str, AfterValidator(_app_id)]


class BotSettings(Settings):
    """Either a group's robot, which only sends, or an app, whose id and secret `app_keys` names."""

    app_keys: ClassVar[tuple[str, str]]
    robot_keys: ClassVar[tuple[str, ...]] = ("webhook",)

    webhook: Secret | None = None

    @model_validator(mode="after")
    def _robot_or_app(self) -> Self:
        robot, app = (
            [key for key in keys if getattr(self, key)] for keys in (self.robot_keys, self.app_keys)
        )
        if robot and app:
            raise ValueError(f"`{robot[0]}` is a group robot's and `{app[0]}` an app's; make two notifiers")
        if not self.webhook and len(app) < len(self.app_keys):
            both = "` and `".join(self.app_keys)
            raise ValueError(f"give `webhook` to send to a group, or `{both}` for answers and chat")
        return self
