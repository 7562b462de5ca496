"""Cards by HTTP: to Slack, Discord, ntfy, or anything that takes JSON."""

import re
from typing import Literal

from autoloop_core.api import (
    BadInput,
    Context,
    Delivery,
    Descriptor,
    Message,
    Notifier,
    Pace,
    Secret,
    Settings,
    hookimpl,
)

from .calling import Address, Format, address_of
from .discord import Discord
from .ntfy import Ntfy
from .plain_json import PlainJson
from .slack import Slack

AUTOLOOP_API = 1
FORMATS: dict[str, type[Format]] = {"slack": Slack, "discord": Discord, "ntfy": Ntfy, "json": PlainJson}
# For each well-known host, the paths that give its format. ntfy lets answers in, so it must be asked for.
_KNOWN = {
    "slack": (r"hooks\.slack(-gov)?\.com", r"/services/.+"),
    "discord": (r"((ptb|canary)\.)?discord(app)?\.com", r"/api/(v\d+/)?webhooks/\d+/[\w-]+/?"),
    "ntfy": (r"ntfy\.sh", None),
}
_PACE_FOR_ANY = Pace(1, 2)  # within both Slack's and Discord's


class WebhookSettings(Settings):
    webhook: Secret
    format: Literal["slack", "discord", "ntfy", "json"] | None = None
    token: Secret | None = None


def format_of(address: Address, chosen: str | None) -> str:
    """A chat service is never sent plain JSON by default, since it would act on mentions in the text."""
    for name, (host, path) in _KNOWN.items():
        if re.fullmatch(host, address.url.hostname or ""):
            if address.url.scheme != "https":
                raise BadInput("`webhook` would travel unencrypted; begin it with https://")
            if not (chosen or path):
                raise BadInput(f'`webhook` leads to {name}; add `format = "{name}"` beside it')
            if not (chosen or re.fullmatch(path or "", address.url.path)):
                raise BadInput(f"`webhook` is not a usual {name} webhook; copy it again, or set `format`")
            return chosen or name
    return chosen or "json"


class Webhook(Notifier):
    """The format may depend on the secret, so it is chosen at each use."""

    def __init__(self, settings: WebhookSettings) -> None:
        self._settings = settings
        self._formats = {name: made() for name, made in FORMATS.items()}
        self.pace = self._formats[settings.format].pace if settings.format else _PACE_FOR_ANY
        self.has_buttons = settings.format == "ntfy"

    async def send(self, message: Message, delivery: Delivery, context: Context) -> str | None:
        chosen, address = await self._resolve(context)
        return await chosen.send(address, message, delivery, context)

    async def update(self, sent: str, message: Message, context: Context) -> None:
        chosen, address = await self._resolve(context)
        await chosen.update(address, sent, message, context)

    async def listen(self, context: Context) -> None:
        chosen, address = await self._resolve(context)
        await chosen.listen(address, context)

    async def probe(self, context: Context) -> str:
        chosen, address = await self._resolve(context)
        return await chosen.probe(address, context)

    async def _resolve(self, context: Context) -> tuple[Format, Address]:
        token = self._settings.token and await context.secret(self._settings.token)
        address = address_of(await context.secret(self._settings.webhook), token)
        return self._formats[format_of(address, self._settings.format)], address


@hookimpl
def autoloop_notifiers() -> list[Descriptor[Notifier]]:
    return [Descriptor("webhook", WebhookSettings, Webhook)]
