"""Notifiers carry cards to the person, and bring back answers and direct messages."""

from abc import ABC, abstractmethod

from ..model.chat import Delivery, Message, Pace
from .context import Context


class Notifier(ABC):
    """One object serves `listen`, `send` and `update` side by side, so they can share a connection."""

    converses = False
    """Whether people write to it. Its cards then go to each paired person, and otherwise to its channel."""

    has_buttons = False
    """Whether its cards can be answered though nobody can write to it."""

    pace = Pace(20, 60)
    """The platform's rate limit, which the core keeps."""

    @abstractmethod
    async def send(self, message: Message, delivery: Delivery, context: Context) -> str | None:
        """Deliver a message, or raise. Give the platform's id for it where `update` or a reply can use one.

        Whatever is raised, the message is tried again: after `RateLimited`, when that says.
        """

    async def update(self, sent: str, message: Message, context: Context) -> None:  # noqa: B027
        """Show that a question has closed. `sent` is what `send` gave. `BadInput` means that it never can."""

    async def listen(self, context: Context) -> None:  # noqa: B027
        """Lasting work: pass what arrives to `context.hear` and `context.click`.

        After an exception it is started again, with back-off, and also when the machine wakes from sleep.
        `Unavailable` shows as the part "connection", until that is reported well or a minute has passed.
        """

    async def probe(self, context: Context) -> str | None:
        """For `doctor`: test the settings without sending a message, and say what was found.

        The context has no cursors, and what it stores is thrown away. An error names the fix.
        """
        return None
