"""What notifiers for chat platforms share: settings, requests, tokens and inert Markdown."""

from .markdown import inert, widened
from .robot import GroupRobot
from .settings import AppId, BotSettings
from .token import Token
from .wire import Reply, as_json, call, receive_within, repeat_key, size, told

__all__ = [
    "AppId",
    "BotSettings",
    "GroupRobot",
    "Reply",
    "Token",
    "as_json",
    "call",
    "inert",
    "receive_within",
    "repeat_key",
    "size",
    "told",
    "widened",
]
