"""Compiles the configuration anew when its file, the installed plugins or its repositories have changed."""

import logging

import trio

from ..host.config import reload
from ..host.context import Services
from ..store import configs
from ..system import installation

logger = logging.getLogger("autoloop")


class Reloader:
    def __init__(self, services: Services) -> None:
        self._services = services
        self._content: bytes | None = None
        self._compiled_with = self._installed = services.plugins.stamp
        self._folder_times: list[int] = []
        self._in_place: object = None

    async def glance(self) -> None:
        in_place = reload.edited_in_place(configs.current(self._services.writer.log))
        if in_place != self._in_place:
            self._in_place, self._content = in_place, None
        has_new_plugins, content = self._has_new_plugins(), reload.read(self._services.home)
        if has_new_plugins or content != self._content:
            self._content, self._compiled_with = await self._reload(content), self._services.plugins.stamp

    def _has_new_plugins(self) -> bool:
        """pip takes a while, and removes before it installs, so its work counts once it has stood still."""
        before, times = self._installed, installation.folder_times()
        if times != self._folder_times or before != self._compiled_with:
            self._folder_times, self._installed = times, installation.stamp()
        return before == self._installed != self._compiled_with

    async def _reload(self, content: bytes) -> bytes | None:
        """Give the content that was dealt with. A file still being written is left for the next glance."""
        home, writer, plugins, _ = self._services
        await trio.sleep(0.1)
        if reload.read(home) != content:
            return None
        before = configs.file_state(writer.log)
        if change := reload.pending_change(home, writer.log, content, plugins):
            await writer.insist(change)
        if (after := configs.file_state(writer.log)) != before:
            logger.info("%s", after.error or "the configuration is reloaded")
        # A plugin may have been replaced under an unchanged configuration.
        writer.bell.ring()
        return content
