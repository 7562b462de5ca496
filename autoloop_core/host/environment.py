"""Which of the daemon's variables a child inherits. It is a list of what may pass, not of what may not."""

import os
import re
from collections.abc import Iterable

from ..decide.routing import any_match

HARMLESS = (
    *(
        "PATH",
        "HOME",
        "USER",
        "LOGNAME",
        "SHELL",
        "TERM",
        "TMPDIR",
        "TZ",
        "LANG",
        "LANGUAGE",
        "LC_*",
        "XDG_*",
    ),
    *(
        "HTTP_PROXY",
        "HTTPS_PROXY",
        "ALL_PROXY",
        "NO_PROXY",
        "http_proxy",
        "https_proxy",
        "all_proxy",
        "no_proxy",
    ),
    *("SSL_CERT_FILE", "SSL_CERT_DIR", "NODE_EXTRA_CA_CERTS", "REQUESTS_CA_BUNDLE", "CURL_CA_BUNDLE"),
)
# What a free shell needs to act as the person does.
SESSION = ("SSH_AUTH_SOCK", "DBUS_SESSION_BUS_ADDRESS", "DISPLAY", "WAYLAND_DISPLAY")


def inherited(patterns: Iterable[str]) -> dict[str, str]:
    wanted = (*HARMLESS, *patterns)
    return {name: value for name, value in os.environ.items() if any_match(name, wanted)}


def looks_secret(name: str) -> bool:
    return bool(re.search(r"(TOKEN|SECRET|PASSWORD|PASSWD|(^|_|API)KEY|(^|_)PAT)$", name.upper()))
