"""Which of the daemon's variables a child inherits. It is a list of what may pass, not of what may not."""

import os
import re
import sys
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
# Without SYSTEMROOT a program cannot even open a socket. The rest say where things are.
WINDOWS = (
    *("SYSTEMROOT", "SYSTEMDRIVE", "WINDIR", "COMSPEC", "PATHEXT", "PSMODULEPATH", "TEMP", "TMP"),
    *("USERPROFILE", "USERNAME", "USERDOMAIN", "HOMEDRIVE", "HOMEPATH", "APPDATA", "LOCALAPPDATA"),
    *("PROGRAMDATA", "ALLUSERSPROFILE", "PUBLIC", "PROGRAMFILES*", "PROGRAMW6432", "COMMONPROGRAM*"),
    *("COMPUTERNAME", "OS", "NUMBER_OF_PROCESSORS", "PROCESSOR_*"),
)
# What a free shell needs to act as the person does.
SESSION = ("SSH_AUTH_SOCK", "DBUS_SESSION_BUS_ADDRESS", "DISPLAY", "WAYLAND_DISPLAY")


def spelled(name: str) -> str:
    """As `os.environ` has it. On Windows `Path` and `PATH` are one variable."""
    return name.upper() if sys.platform == "win32" else name


def inherited(patterns: Iterable[str]) -> dict[str, str]:
    wanted = (*HARMLESS, *(WINDOWS if sys.platform == "win32" else ()), *map(spelled, patterns))
    return {name: value for name, value in os.environ.items() if any_match(name, wanted)}


def looks_secret(name: str) -> bool:
    return bool(re.search(r"(TOKEN|SECRET|PASSWORD|PASSWD|(^|_|API)KEY|(^|_)PAT)$", name.upper()))
