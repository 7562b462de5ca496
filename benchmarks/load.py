"""HTTP load from plain sockets, so that the sender leaves the processor to the server."""

import json
import re
import selectors
import socket
import time
from itertools import chain
from uuid import uuid4

from .rig import TOKEN

_HEAD = re.compile(rb"HTTP/1.1 (\d+).*?content-length: (\d+).*?\r\n\r\n", re.DOTALL).match


def event(subject, kind="job"):
    data = {"level": "error", "text": "x" * 200}
    return {"type": kind, "id": uuid4().hex, "subject": subject, "data": data}


def request(body, source="bench", headers=None):
    body = body if isinstance(body, bytes) else json.dumps(body).encode()
    fields = {"Host": "localhost", "Content-Length": len(body)}
    fields |= headers or {"Authorization": f"Bearer {TOKEN}"}
    lines = [f"POST /hooks/{source} HTTP/1.1", *(f"{name}: {value}" for name, value in fields.items())]
    return "\r\n".join([*lines, "", ""]).encode() + body


def flood(port, requests, clients=1):
    """Requests a second. Each client waits for its reply before it sends the next."""
    unsent, began = iter(requests), time.perf_counter()
    with selectors.DefaultSelector() as waiting:
        for _ in range(clients):
            client = _client(port, unsent)
            if connection := next(client, None):
                waiting.register(connection, selectors.EVENT_READ, client)
        while waiting.get_map():
            ready = waiting.select(60)
            assert ready, "no reply came"
            for key, _ in ready:
                waiting.unregister(key.fileobj)
                if connection := next(key.data, None):
                    waiting.register(connection, selectors.EVENT_READ, key.data)
    return len(requests) / (time.perf_counter() - began)


def _client(port, unsent):
    """Yields its socket whenever it must wait. Hypercorn closes a connection after a thousand requests."""
    for first in unsent:
        with socket.create_connection(("127.0.0.1", port)) as connection:
            for message in chain([first], unsent):
                connection.sendall(message)
                reply = b""
                while not ((head := _HEAD(reply)) and len(reply) == head.end() + int(head[2])):
                    yield connection
                    reply += (received := connection.recv(1 << 16))
                    assert received, "the server closed the connection"
                assert head[1] == b"202", reply
                if b"connection: close" in head[0].lower():
                    break
