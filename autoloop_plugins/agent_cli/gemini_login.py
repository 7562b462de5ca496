"""The part of the person's Gemini CLI set-up that reaches a model, and grants nothing."""

import json
from collections.abc import Sequence
from contextlib import suppress
from fnmatch import fnmatchcase
from pathlib import Path
from typing import Any
from uuid import uuid4

from autoloop_core.api import Turn
from autoloop_core.api.agent_kit import agent_home, lenient_json, merged, read_user_settings
from autoloop_core.api.document import Doc

from .vendor import Login

# No bare GEMINI_*: that would take in what a parent Gemini CLI sets, and its trust in the workdir.
VARIABLES = (
    "GEMINI_API_KEY*",
    "GEMINI_MODEL",
    "GEMINI_CLI_HOME",
    "GEMINI_CLI_CUSTOM_HEADERS",
    "GEMINI_DEFAULT_AUTH_TYPE",
    "GEMINI_FORCE_*",
    "GOOGLE_API_KEY",
    "GOOGLE_APPLICATION_CREDENTIALS",
    "GOOGLE_CLOUD_*",
    "GOOGLE_GEMINI_*",
    "GOOGLE_GENAI_*",
    "GOOGLE_VERTEX_*",
    "CLOUDSDK_*",
    "DBUS_SESSION_BUS_ADDRESS",  # for a login kept in the keyring
)
KEYS = ("model", "modelConfigs", "privacy", "telemetry", "billing")
INNER_KEYS = (("security", "auth"), ("general", "sessionRetention"))
CREDENTIALS = ("oauth_creds.json", "google_accounts.json", "gemini-credentials.json")


def saved_variables(home: Path, wanted: Sequence[str]) -> dict[str, str]:
    """The CLI skips its own .env while the workdir is untrusted."""
    from dotenv import dotenv_values

    saved = dotenv_values(home.parent / ".env", encoding="utf-8-sig")
    saved |= dotenv_values(home / ".env", encoding="utf-8-sig")
    return {
        name: value for name, value in saved.items() if value and any(fnmatchcase(name, g) for g in wanted)
    }


def find_login(turn: Turn, passed: Sequence[str]) -> Login:
    home = agent_home(turn, "GEMINI_CLI_HOME", "") / ".gemini"
    turn.conceal(*map(home.joinpath, (*CREDENTIALS, ".env", "settings.json")))
    saved = read_user_settings(home / "settings.json", lenient_json)
    settings = {key: saved[key] for key in KEYS if key in saved}
    settings |= {key: {inner: table} for key, inner in INNER_KEYS if (table := Doc(saved)[key][inner].table)}
    wanted = [*VARIABLES, *passed]
    return Login(home, saved_variables(home, wanted) | turn.inherited(*wanted), settings)


def furnish_home(login: Login, settings: dict[str, Any]) -> Path:
    """A GEMINI_CLI_HOME inside the person's, which shares its credentials and keeps the conversations."""
    folder = login.home / "autoloop" / ".gemini"
    folder.mkdir(mode=0o700, parents=True, exist_ok=True)
    for name in CREDENTIALS:
        with suppress(FileExistsError):
            if (login.home / name).exists():
                (folder / name).symlink_to(login.home / name)
    # Another run may be reading the file.
    draft = folder / f"{uuid4()}.json"
    draft.write_text(json.dumps(merged(login.settings, settings)), encoding="utf-8")
    draft.replace(folder / "settings.json")
    return folder.parent
