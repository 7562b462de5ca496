"""What the daemon's tasks share, and the part of it that a plugin is handed."""

from typing import Any, NamedTuple

from ..actions import intake
from ..model.errors import BadInput
from ..model.event import Receipt
from ..system.home import Home
from .plugins import Plugins
from .secrets import Secrets
from .writer import Writer


class Services(NamedTuple):
    home: Home
    writer: Writer
    plugins: Plugins
    secrets: Secrets


class PluginContext:
    def __init__(self, services: Services, name: str) -> None:
        self._services, self._name = services, name

    async def secret(self, reference: str) -> str:
        return await self._services.secrets.get(reference)

    async def emit(self, envelopes: bytes | list[dict[str, Any]]) -> list[Receipt]:
        result = await self._services.writer.do(intake.submit, self._name, envelopes)
        if isinstance(result, BadInput):
            raise result
        return result
