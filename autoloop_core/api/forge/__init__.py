"""All that sources for code forges share. A plugin gives a `Forge`: one vendor's requests and payloads."""

from ..document import Doc
from .client import Api, Missing
from .forge import Delivery, Forge
from .source import ForgeSettings, ForgeSource
from .values import Actor, Happening, Item, Subject, iso

__all__ = [
    "Actor",
    "Api",
    "Delivery",
    "Doc",
    "Forge",
    "ForgeSettings",
    "ForgeSource",
    "Happening",
    "Item",
    "Missing",
    "Subject",
    "iso",
]
