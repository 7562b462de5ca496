"""A group's robot, which only sends."""

from ...model.errors import BadInput
from ..context import Context
from ..notifiers import Notifier
from ..web import parsed_url


class GroupRobot(Notifier):
    """Both arguments are references to secrets."""

    def __init__(self, webhook: str, signing_secret: str | None = None) -> None:
        self.webhook, self.signing_secret = webhook, signing_secret

    async def url(self, context: Context) -> str:
        text = await context.secret(self.webhook)
        url = parsed_url(text)
        if not (url and url.path and text.isascii() and "@" not in url.netloc):
            raise BadInput(
                f"{self.webhook} does not hold a URL; store the robot's whole webhook address there"
            )
        return text

    async def probe(self, context: Context) -> str:
        """A robot's address does nothing but post."""
        await self.url(context)
        return "its address is well formed; only `autoloop test-card` can show more"
