"""The part of the person's Claude Code set-up that reaches a model, and grants nothing."""

import json
from collections.abc import Sequence
from fnmatch import fnmatchcase

from autoloop_core.api import Turn
from autoloop_core.api.agent_kit import agent_home, read_user_settings
from autoloop_core.api.document import Doc

from .vendor import Login

# No bare CLAUDE_CODE_*: that would take in what a parent Claude Code sets, and switches for the sandbox.
VARIABLES = (
    "ANTHROPIC_*",
    "CLAUDE_CONFIG_DIR",
    "CLAUDE_CODE_OAUTH_TOKEN",
    "CLAUDE_CODE_USE_*",
    "CLAUDE_CODE_SKIP_*_AUTH",
    "CLAUDE_CODE_CLIENT_*",
    "CLAUDE_CODE_CERT_STORE",
    "CLAUDE_CODE_API_KEY_HELPER_TTL_MS",
    "CLAUDE_CODE_DISABLE_*",
    "CLAUDE_CODE_MAX_*",
    "CLAUDE_CODE_EFFORT_LEVEL",
    "CLAUDE_CODE_GIT_BASH_PATH",
    "API_TIMEOUT_MS",
    "MAX_THINKING_TOKENS",
    "DISABLE_*",
    "NODE_EXTRA_CA_CERTS",
    "*_PROXY",
    "*_proxy",
)
CLOUD_VARIABLES = {
    "CLAUDE_CODE_USE_BEDROCK": ("AWS_*",),
    "CLAUDE_CODE_USE_VERTEX": ("GOOGLE_*", "GCLOUD_PROJECT", "CLOUDSDK_*", "CLOUD_ML_REGION", "VERTEX_*"),
    "CLAUDE_CODE_USE_FOUNDRY": ("AZURE_*",),
}
KEYS = (
    "apiKeyHelper",
    "awsAuthRefresh",
    "awsCredentialExport",
    "gcpAuthRefresh",
    "forceLoginMethod",
    "forceLoginOrgUUID",
    "model",
    "modelOverrides",
    "effortLevel",
    "skipWebFetchPreflight",
    # Without it, a run would sweep away transcripts that the person chose to keep.
    "cleanupPeriodDays",
)


def find_login(turn: Turn, passed: Sequence[str]) -> Login:
    home = agent_home(turn, "CLAUDE_CONFIG_DIR", ".claude")
    state = agent_home(turn, "CLAUDE_CONFIG_DIR", "") / ".claude.json"
    turn.conceal(state, home / ".credentials.json", home / "settings.json")
    saved = read_user_settings(home / "settings.json", json.loads)
    saved_env = {name: str(value) for name, value in Doc(saved)["env"].table.items()}
    switches = {**turn.inherited(*CLOUD_VARIABLES), **saved_env, **turn.variables}
    clouds = [glob for switch, globs in CLOUD_VARIABLES.items() if switches.get(switch) for glob in globs]
    wanted = [*VARIABLES, *clouds, *passed]
    env = turn.inherited(*wanted)
    env |= {name: value for name, value in saved_env.items() if any(fnmatchcase(name, g) for g in wanted)}
    return Login(home, env, {key: saved[key] for key in KEYS if key in saved})
