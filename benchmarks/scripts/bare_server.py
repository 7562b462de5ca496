"""The stack and nothing else: its imports, and Hypercorn committing each request's body to SQLite."""

import sys

import filelock  # noqa: F401
import importlib_metadata  # noqa: F401
import pluggy  # noqa: F401
import pydantic_settings  # noqa: F401
import sqlite_utils
import trio
import typer  # noqa: F401
from hypercorn.config import Config
from hypercorn.trio import serve

db = sqlite_utils.Database(sys.argv[2], execute_plugins=False)
db.enable_wal()
db.executescript("pragma synchronous = full; create table if not exists bodies (body)")


async def application(scope, receive, send):
    while scope["type"] == "lifespan":
        await send({"type": f"{(await receive())['type']}.complete"})
    if body := (await receive())["body"]:
        db.execute("insert into bodies values (?)", (body,))
    await send({"type": "http.response.start", "status": 202, "headers": [(b"content-length", b"2")]})
    await send({"type": "http.response.body", "body": b"{}"})


trio.run(serve, application, Config.from_mapping(bind=f"127.0.0.1:{sys.argv[1]}"))
