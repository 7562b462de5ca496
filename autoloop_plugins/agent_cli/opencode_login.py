"""Where OpenCode keeps the person's set-up, which it reads itself, and the variables that this needs."""

import json
import re
from collections.abc import Sequence
from functools import reduce
from pathlib import Path

from autoloop_core.api import BadInput, Turn
from autoloop_core.api.agent_kit import agent_home, lenient_json, merged, read_user_settings, real

from .vendor import Login

CONFIG_FILES = ("opencode.json", "opencode.jsonc")
# It knows some hundred providers. The keys of the others are passed where the config or the entry names them.
VARIABLES = (
    "OPENCODE_API_KEY",
    "OPENCODE_CONFIG*",
    "OPENCODE_DISABLE_*",
    "OPENCODE_MODELS_*",
    "ANTHROPIC_*",
    "OPENAI_*",
    "GEMINI_API_KEY",
    "GOOGLE_GENERATIVE_AI_API_KEY",
    "OPENROUTER_API_KEY",
    "DEEPSEEK_API_KEY",
)


def find_login(turn: Turn, passed: Sequence[str]) -> tuple[Login, list[Path]]:
    """The login, and all the folders that are OpenCode's own."""
    env = turn.inherited(*VARIABLES, *passed)
    env |= {name: value for name, value in turn.variables.items() if name.startswith("OPENCODE_CONFIG")}
    home = agent_home(turn, "XDG_CONFIG_HOME", ".config") / "opencode"
    folders = [home, agent_home(turn, "HOME", "") / ".opencode"]
    folders += [Path(env["OPENCODE_CONFIG_DIR"])] if env.get("OPENCODE_CONFIG_DIR") else []
    files = [home / "config.json", *(folder / name for folder in folders for name in CONFIG_FILES)]
    files += [Path(env["OPENCODE_CONFIG"])] if env.get("OPENCODE_CONFIG") else []
    try:
        given = dict(lenient_json(env.get("OPENCODE_CONFIG_CONTENT", "")))
    except (ValueError, TypeError):
        raise BadInput("mend OPENCODE_CONFIG_CONTENT, which holds no JSON object") from None
    saved = reduce(merged, [*(read_user_settings(path, lenient_json) for path in files), given])
    named = re.findall(r"\{env:(\w+)\}", json.dumps(saved))
    data = agent_home(turn, "XDG_DATA_HOME", ".local/share") / "opencode"
    turn.conceal(data / "auth.json", *files)
    return Login(home, turn.inherited(*named) | env, saved), [real(folder) for folder in (*folders, data)]
