"""How each fact changes the tables. Live writes and replays both come through here."""

from . import cards, chat, loops, standing, work
from .registry import project

__all__ = ["cards", "chat", "loops", "project", "standing", "work"]
