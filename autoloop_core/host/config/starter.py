"""A first configuration."""

import json
import shutil

from ...model.errors import BadInput
from ...system.home import Home
from ..plugins import Plugins
from .compiler import compile_file

DEMO_AGENT = "demo"
_STARTER = """\
# Saving this file takes effect within seconds, and `autoloop check` validates it.
agent = {agent}

# Start it with: autoloop emit hello
[rules.hello]
on = {{ source = "cli", type = "hello" }}
prompt = "Ask the person whether they want a short or a long greeting, then greet them that way."
# workdir = "~/code/widget"    # default: an empty folder of the rule's own
# permissions = "edit"         # read (default), edit, full

# For events by HTTP: POST /hooks/alerts, with Authorization: Bearer <token>
# [http]
# port = 8737
#
# [sources.alerts]
# use = "http"
# token = "env:ALERTS_TOKEN"   # or keyring:NAME, file:PATH, command:ARGS
"""


def write_starter(home: Home, agent: str | None) -> str:
    """Give the agent that it names. A file that is already there is never touched."""
    if home.config.exists():
        raise BadInput(f"{home.config} exists, and is left as it is; edit it, then run `autoloop check`")
    plugins = Plugins()
    chosen = agent or next(iter(_installed_agents(plugins)), DEMO_AGENT)
    text = _STARTER.format(agent=json.dumps(chosen))
    compile_file(home, text.encode(), plugins)
    home.create()
    home.config.parent.mkdir(mode=0o700, parents=True, exist_ok=True)
    with home.config.open("x", encoding="utf-8") as file:
        file.write(text)
    return chosen


def _installed_agents(plugins: Plugins) -> list[str]:
    programs = {
        name: found.create(found.settings()).program for name, found in plugins.ready_agents().items()
    }
    return [name for name, program in programs.items() if program and shutil.which(program)]
