"""HTTP clients. httpx is imported on use, and takes proxies and authorities from the environment."""

from functools import cache
from typing import TYPE_CHECKING

from ..model.version import __version__

if TYPE_CHECKING:
    import ssl

    import httpx

TIMEOUT_SECONDS = 20


def client() -> "httpx.AsyncClient":
    import httpx

    headers = {"user-agent": f"autoloop/{__version__}"}
    return httpx.AsyncClient(verify=_authorities(), timeout=TIMEOUT_SECONDS, headers=headers)


@cache
def _authorities() -> "ssl.SSLContext":
    """Loading them is nearly the whole cost of a client."""
    import httpx

    return httpx.create_ssl_context()
