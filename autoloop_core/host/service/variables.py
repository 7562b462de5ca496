"""Which of the shell's variables the service gets. A definition is no place for a secret."""

import os
import re
from collections.abc import Iterable, Mapping, Sequence
from pathlib import Path

from ...decide.routing import any_match
from ...model.errors import BadInput
from ...system.home import Home
from ...system.service import files
from ..environment import looks_secret

# What agents and the daemon need of the shell, whatever the configuration says.
CARRIED = (
    *("HOME", "TZ", "LANG", "LANGUAGE", "LC_ALL", "LC_CTYPE", "PYTHONPATH", "PYTHON_KEYRING_BACKEND"),
    *("XDG_CONFIG_HOME", "XDG_DATA_HOME", "XDG_STATE_HOME", "XDG_CACHE_HOME"),
    *("HTTP_PROXY", "HTTPS_PROXY", "ALL_PROXY", "NO_PROXY"),
    *("http_proxy", "https_proxy", "all_proxy", "no_proxy"),
    *("SSL_CERT_FILE", "SSL_CERT_DIR", "NODE_EXTRA_CA_CERTS", "REQUESTS_CA_BUNDLE", "CURL_CA_BUNDLE"),
    "GIT_SSL_CAINFO",
)
# What a manager gives its services anyway. Their values belong to one login, so they are not carried.
GIVEN = (
    *("USER", "LOGNAME", "SHELL", "TMPDIR", "XDG_RUNTIME_DIR", "DBUS_SESSION_BUS_ADDRESS"),
    *("DISPLAY", "WAYLAND_DISPLAY", "SSH_AUTH_SOCK"),
    *("SYSTEM*", "WINDIR", "COMSPEC", "PATHEXT", "TEMP", "TMP", "USERNAME", "USERDOMAIN", "USERPROFILE"),
    *("*APPDATA", "PROGRAM*", "HOMEDRIVE", "HOMEPATH"),
)
# Of a login's variables only these are carried: places, choices and switches. Any other may be a secret.
_SETTING = r"(^|_)(HOME|DIR|FILE|PATH|URL|HOST|REGION|LOCATION|PROFILE|PROJECT|PROJECT_ID|MODEL|LEVEL)$"
_SWITCH = r"(?i)true|false|\d{1,6}"


def carried(home: Home, for_logins: Iterable[str] = (), named: Iterable[str] = ()) -> dict[str, str]:
    """`named` are the variables that the configuration reads as secrets."""
    shell = os.environ
    harmless = [name for name in for_logins if _is_setting(name, shell[name]) and not is_given(name)]
    names = [name for name in (*CARRIED, *harmless) if shell.get(name) and name not in named]
    found = {name: shell[name] for name in names if not _holds_login(name, shell[name])}
    return found | {"PATH": _lasting(shell.get("PATH", os.defpath))} | home.variables


def expected(home: Home, variables: Mapping[str, str]) -> dict[str, str]:
    """The whole environment of a service that is installed with these."""
    given = {name: value for name, value in os.environ.items() if is_given(name)}
    return {**given, **variables, **files.own_variables(home.data)}


def is_given(name: str) -> bool:
    return any_match(name, GIVEN)


def how_to_give(name: str) -> str:
    return f"run `autoloop service install --keep {name}` in a shell that has it"


def keep(home: Home, names: Sequence[str]) -> None:
    """Copy this shell's values to the file that the service reads as it starts."""
    for name in names:
        if not re.fullmatch(r"[A-Za-z_]\w*", name, re.ASCII) or name.startswith("AUTOLOOP_"):
            raise BadInput("--keep takes a variable's name alone, and none that starts with AUTOLOOP_")
        if not os.environ.get(name):
            raise BadInput("a name given to --keep is not set in this shell; set it, and install again")
    if values := {name: os.environ[name] for name in names}:
        home.create()
        files.keep_variables(home.data, values)


def _is_setting(name: str, value: str) -> bool:
    return not looks_secret(name) and bool(re.search(_SETTING, name) or re.fullmatch(_SWITCH, value))


def _holds_login(name: str, value: str) -> bool:
    """An address may have a password, or a key in its query or path."""
    is_address = "://" in value or name.upper().endswith("_PROXY")
    return is_address and bool(re.search(r"[@?]|://[^/]*/.*[\w-]{20}", value))


def _lasting(path: str) -> str:
    """A relative entry means nothing to a service, and fnm's link to its Node goes with the shell."""
    entries = [entry for entry in path.split(os.pathsep) if Path(entry).is_absolute()]
    lasting = [os.path.realpath(entry) if "fnm_multishells" in entry else entry for entry in entries]
    return os.pathsep.join(dict.fromkeys(lasting))
