"""Events by HTTP: POST one envelope, or an array of them, with a bearer token."""

import hmac
from typing import Any

from autoloop_core.api import (
    Context,
    Descriptor,
    Request,
    Secret,
    Settings,
    Source,
    Unauthorized,
    hookimpl,
)

AUTOLOOP_API = 1


class HttpSettings(Settings):
    token: Secret


class HttpSource(Source):
    needs_listener = True

    def __init__(self, settings: HttpSettings) -> None:
        self.settings = settings

    async def run(self, context: Context) -> None:
        # A token that cannot be read shows in `status` before the first request is turned away.
        await context.secret(self.settings.token)

    async def receive(self, request: Request, context: Context) -> dict[str, Any]:
        token = await context.secret(self.settings.token)
        scheme, _, offered = request.headers.get("authorization", "").partition(" ")
        matches = hmac.compare_digest(offered.strip().encode("latin-1"), token.encode())
        if scheme.lower() != "bearer" or not matches:
            raise Unauthorized("the token is wrong or missing; send `Authorization: Bearer <token>`")
        receipts = await context.emit(await request.read())
        return {"events": [receipt._asdict() for receipt in receipts]}


@hookimpl
def autoloop_sources() -> list[Descriptor[Source]]:
    return [Descriptor("http", HttpSettings, HttpSource)]
