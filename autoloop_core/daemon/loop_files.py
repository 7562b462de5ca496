"""Keeps each loop's Markdown file in step with the log."""

import logging

import trio

from ..actions import health, job_views
from ..actions.keeping import LOOP_FILES
from ..host.context import Services
from ..store import loops

_AT_A_TIME = 10
# A round's start does not wait for its file, and several changes make one write.
_SETTLE_SECONDS = 0.2
logger = logging.getLogger("autoloop")


async def keep_loop_files(services: Services) -> None:
    writer = services.writer
    written = writer.log.mark(LOOP_FILES) or 0
    async for _ in writer.bell.changes():
        before = written
        while batch := loops.changed_since(writer.log, written, _AT_A_TIME):
            await trio.sleep(_SETTLE_SECONDS if written == before else 0.001)
            try:
                job_views.write_files(writer.log, services.home, [name for _, name in batch])
            except OSError as error:
                logger.warning("a loop's file was not written: %s", error)
            written = batch[-1][0]
        if written != before:
            await writer.insist(health.set_mark, LOOP_FILES, written)
