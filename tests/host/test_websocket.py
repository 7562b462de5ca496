"""The WebSocket client takes the route and the authorities of the HTTP client."""

import os
import ssl
from functools import partial

import pytest
import trio
import trustme
from trio_websocket import ConnectionClosed, serve_websocket

from autoloop_core.api import Unavailable
from autoloop_core.host import http
from autoloop_core.host.websocket import connect


@pytest.fixture(autouse=True)
def environment(monkeypatch):
    for name in list(os.environ):
        if name.lower().endswith("_proxy") or name.startswith("SSL_CERT_"):
            monkeypatch.delenv(name)
    http._authorities.cache_clear()
    yield
    http._authorities.cache_clear()


async def echo(request):
    socket = await request.accept()
    try:
        await socket.send_message(request.path)
        while True:
            await socket.send_message(await socket.get_message())
    except ConnectionClosed:
        pass


@pytest.fixture
async def server(nursery, tmp_path):
    """Its port, and the file of the private authority behind its certificate."""
    authority, context = trustme.CA(), ssl.create_default_context(ssl.Purpose.CLIENT_AUTH)
    authority.issue_cert("127.0.0.1").configure_cert(context)
    authority.cert_pem.write_to_path(tmp_path / "ca.pem")
    return (await nursery.start(serve_websocket, echo, "127.0.0.1", 0, context)).port, str(
        tmp_path / "ca.pem"
    )


async def proxy(kind, port, tunnels, client):
    """It leads to the one port, whatever is asked for."""

    async def copy(source, sink):
        try:
            async for data in source:
                await sink.send_all(data)
        except trio.BrokenResourceError:
            pass
        pipes.cancel_scope.cancel()

    replies = {"http": [b"HTTP/1.1 200 OK\r\n\r\n"], "socks5": [b"\5\0", b"\5\0\0\1" + bytes(6)]}
    for reply in replies[kind]:
        tunnels.append(await client.receive_some())
        await client.send_all(reply)
    async with await trio.open_tcp_stream("127.0.0.1", port) as server, trio.open_nursery() as pipes:
        pipes.start_soon(copy, client, server)
        pipes.start_soon(copy, server, client)


@pytest.mark.parametrize(("kind", "exempt"), [("http", False), ("socks5", False), ("http", True)])
async def test_it_goes_through_the_proxy_and_trusts_the_named_authority(
    server, nursery, monkeypatch, kind, exempt
):
    (port, authority), tunnels = server, []
    serve = partial(trio.serve_tcp, partial(proxy, kind, port, tunnels), 0, host="127.0.0.1")
    (listener,) = await nursery.start(serve)
    monkeypatch.setenv("HTTPS_PROXY", f"{kind}://127.0.0.1:{listener.socket.getsockname()[1]}")
    monkeypatch.setenv("NO_PROXY", "127.0.0.1" if exempt else "")
    monkeypatch.setenv("SSL_CERT_FILE", authority)
    async with connect(f"wss://127.0.0.1:{port}/a?ticket=b%2B%3D") as socket:
        assert await socket.receive() == "/a?ticket=b%2B%3D"
        for message in ("汉" * 100_000, b"\0\xff"):
            await socket.send(message)
            assert await socket.receive() == message
        await socket.ping()
    assert bool(tunnels) != exempt


@pytest.mark.parametrize("address", ["wss://127.0.0.1:{}/?canary", "ws://127.0.0.1:x/canary", "canary", ""])
async def test_an_unknown_authority_or_a_wrong_address_is_refused_without_the_url(server, address):
    with pytest.raises(Unavailable) as raised:
        async with connect(address.format(server[0])):
            pass
    assert "canary" not in str(raised.value)
