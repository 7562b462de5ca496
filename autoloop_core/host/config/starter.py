"""A first configuration, and what this machine offers for one."""

import json
import os
import shutil
import sys
from pathlib import Path
from typing import NamedTuple

from ...model.errors import BadInput, Unavailable
from ...system.home import Home
from ..plugins import Plugins
from ..references import references_in
from ..secrets import Secrets
from .compiler import compile_file

DEMO_AGENT = "demo"
DESKTOP = "desktop"
Profiles = dict[str, dict[str, str]]
_STARTER = """\
# Saving this file takes effect within seconds, and `autoloop check` validates it.
agent = {agent}
notify = {notify}    # where questions go, beside `autoloop answer`
language = {language}    # en, ja or zh

# Start it with: autoloop emit hello
[rules.hello]
on = {{ source = "cli", type = "hello" }}
prompt = "Ask the person whether they want a short or a long greeting, then greet them that way."
# workdir = "~/code/widget"    # default: an empty folder of the rule's own
# permissions = "edit"         # read (default), edit, full
{profiles}
# For events by HTTP: POST /hooks/alerts, with Authorization: Bearer <token>
# [http]
# port = 8737
#
# [sources.alerts]
# use = "http"
# token = "keyring:alerts"     # from `autoloop secret set alerts`; or env:NAME, file:PATH, command:ARGS
"""
_PROFILE = """
# Only a loop made with `autoloop loop --profile {name} ...` gets this login.
[loops.profiles.{name}]
env = {{ {env} }}
"""


class Choices(NamedTuple):
    agent: str
    language: str = "en"
    notify: tuple[str, ...] = ()
    profiles: tuple[str, ...] = ()


def refuse_existing(home: Home) -> None:
    if home.config.exists():
        raise BadInput(f"{home.config} exists, and is left as it is; edit it, then run `autoloop check`")


def write_starter(home: Home, choices: Choices, plugins: Plugins) -> None:
    """A file that is already there is never touched."""
    refuse_existing(home)
    text = _STARTER.format(
        agent=json.dumps(choices.agent),
        notify=json.dumps(choices.notify),
        language=json.dumps(choices.language),
        profiles="".join(_profile(name, plugins) for name in dict.fromkeys(choices.profiles)),
    )
    compile_file(home, text.encode(), plugins)
    home.create()
    home.config.parent.mkdir(mode=0o700, parents=True, exist_ok=True)
    home.config.touch(0o600, exist_ok=False)
    home.config.write_text(text, "utf-8")


def _profile(name: str, plugins: Plugins) -> str:
    if name not in (known := _profiles(plugins)):
        raise BadInput(f"there is no ready profile `{name}`; the choices are {', '.join(known) or 'none'}")
    env = ", ".join(f"{variable} = {json.dumps(value)}" for variable, value in known[name].items())
    return _PROFILE.format(name=name, env=env)


def _profiles(plugins: Plugins) -> Profiles:
    sources = [found for plugin in plugins.every() for found in plugin.provides.get("source", {}).values()]
    return {found.name: found.profile for found in sources if found.profile}


async def usable_profiles(plugins: Plugins) -> Profiles:
    """Those whose secrets can be read, which means that the person is logged in."""
    secrets, usable = Secrets(Path.home()), {}
    for name, env in _profiles(plugins).items():
        try:
            for reference in references_in(env):
                await secrets.get(reference)
        except Unavailable:
            continue
        usable[name] = env
    return usable


def installed_agents(plugins: Plugins) -> list[str]:
    programs = {
        name: found.create(found.settings()).program for name, found in plugins.ready_agents().items()
    }
    return [name for name, program in programs.items() if program and shutil.which(program)]


def desktop_notifiers(plugins: Plugins) -> tuple[str, ...]:
    """The desktop's, where the person sits at one and its plugin is installed."""
    if sys.platform in ("darwin", "win32"):
        present = "SSH_CONNECTION" not in os.environ
    else:
        # A display that SSH forwards brings no notifications with it.
        present = bool(os.environ.get("WAYLAND_DISPLAY")) or os.environ.get("DISPLAY", "").startswith(":")
    try:
        return (plugins.descriptor("notifier", DESKTOP).name,) if present else ()
    except (BadInput, Unavailable):
        return ()


def locale_language() -> str:
    spoken = (os.environ.get("LC_ALL") or os.environ.get("LANG") or "")[:2]
    return spoken if spoken in ("ja", "zh") else "en"
