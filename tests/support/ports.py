"""Ports for servers that cannot choose their own."""

import socket
import sys


def free_port():
    """On Linux no other process is given it while this one lives, even between a server's restarts.

    A socket that is bound and does not listen keeps it, and gives way to a server that sets SO_REUSEADDR.
    """
    with socket.socket() as keeper:
        keeper.setsockopt(socket.SOL_SOCKET, socket.SO_REUSEADDR, sys.platform == "linux")
        keeper.bind(("127.0.0.1", 0))
        port = keeper.getsockname()[1]
        if sys.platform == "linux":
            keeper.detach()
    return port
