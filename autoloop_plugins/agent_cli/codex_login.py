"""The part of the person's Codex set-up that reaches a model, and grants nothing."""

import re
import tomllib
from collections.abc import Sequence
from typing import Any

from autoloop_core.api import Turn
from autoloop_core.api.agent_kit import agent_home, read_user_settings
from autoloop_core.api.document import Doc

from .vendor import Login

# No bare CODEX_*: that would take in what a parent Codex sets.
VARIABLES = (
    "OPENAI_*",
    "CODEX_HOME",
    "CODEX_SQLITE_HOME",
    "CODEX_API_KEY",
    "CODEX_ACCESS_TOKEN",
    "CODEX_CA_CERTIFICATE",
    "DBUS_SESSION_BUS_ADDRESS",  # for a login kept in the keyring
)
KEYS = (
    "model",
    "model_provider",
    "model_reasoning_effort",
    "model_verbosity",
    "model_context_window",
    "model_auto_compact_token_limit",
    "model_catalog_json",
    "service_tier",
    "openai_base_url",
    "chatgpt_base_url",
    "cli_auth_credentials_store",
    "forced_login_method",
    "forced_chatgpt_workspace_id",
    "project_doc_fallback_filenames",
    "project_doc_max_bytes",
    "sqlite_home",
    "analytics",
    "feedback",
)


def move_secrets(provider: dict[str, Any]) -> dict[str, str]:
    """Make the provider name variables in place of its secrets, since it is passed in argv."""
    moved = {}
    if token := provider.pop("experimental_bearer_token", None):
        variable = provider.setdefault("env_key", "CODEX_PROVIDER_TOKEN")
        moved[variable] = str(token)
    for number, (header, value) in enumerate(Doc(provider)["http_headers"].table.items()):
        # The core masks a variable by its name.
        suffix = "_SECRET" if re.search("auth|cookie|key|secret|token", header, re.I) else ""
        variable = f"CODEX_PROVIDER_HEADER_{number}{suffix}"
        provider["env_http_headers"] = {header: variable} | Doc(provider)["env_http_headers"].table
        moved[variable] = str(value)
    provider.pop("http_headers", None)
    return moved


def find_login(turn: Turn, passed: Sequence[str]) -> Login:
    home = agent_home(turn, "CODEX_HOME", ".codex")
    turn.conceal(home / "auth.json", home / ".env", home / "config.toml")
    saved = read_user_settings(home / "config.toml", tomllib.loads)
    settings = {key: saved[key] for key in KEYS if key in saved}
    name = Doc(saved)["model_provider"].text or "openai"
    provider = Doc(saved)["model_providers"][name].table
    if provider:
        settings["model_providers"] = {name: provider}
    named = [provider.get("env_key"), *Doc(provider)["env_http_headers"].table.values()]
    cloud = ["AWS_*"] if "bedrock" in name else []
    env = turn.inherited(*VARIABLES, *cloud, *(str(variable) for variable in named if variable), *passed)
    return Login(home, move_secrets(provider) | env, settings)
