"""Notifiers carry cards to the person."""

from abc import ABC, abstractmethod

from ..model.card import CardView
from .context import Context


class Notifier(ABC):
    @abstractmethod
    async def send(self, card: CardView, key: str, context: Context) -> None:
        """Deliver a card, or raise. A delivery that is tried again has the same `key`."""
