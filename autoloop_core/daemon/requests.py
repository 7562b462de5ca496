"""Does what commands ask through the database: stop, or read a secret anew."""

import logging
from collections.abc import Callable

from ..actions import requests
from ..host.context import Services
from .supervisor import Supervisor

logger = logging.getLogger("autoloop")


async def heed_requests(services: Services, supervisor: Supervisor, stop: Callable[[], None]) -> None:
    writer = services.writer
    known = requests.stored_secrets(writer.log)
    async for _ in writer.bell.changes():
        if requests.asked_to_stop(writer.log):
            logger.info("stopping, as a command asked")
            return stop()
        latest = requests.stored_secrets(writer.log)
        for name in {name for name, _ in latest.items() ^ known.items()}:
            logger.info("the secret keyring:%s has changed", name)
            services.secrets.forget()
            supervisor.restart_users_of(f"keyring:{name}")
        known = latest
    return None
