"""The service that this shell would install, and what that would lack."""

import os
import re
from typing import NamedTuple

import trio

from ..host.plugins import Plugins
from ..host.references import references
from ..host.service import variables
from ..model.config import Config
from ..model.errors import BadInput
from ..system.home import Home
from ..system.service.manager import Service
from .rehearsal import login_variables


class Lack(NamedTuple):
    name: str
    needed_by: str
    fix: str

    def __str__(self) -> str:
        return f"the service will lack {self.name}, for {self.needed_by}; {self.fix}"


def plan_service(home: Home, config: Config, plugins: Plugins) -> tuple[Service, list[Lack]]:
    logins = trio.run(login_variables, home, config, plugins)
    named = {
        reference.removeprefix("env:"): places[0]
        for reference, places in references(config).items()
        if reference.startswith("env:")
    }
    service = Service(home, variables.carried(home, logins, named))
    for name, value in {**service.variables, "the path to Python": service.python}.items():
        if re.search("[\x00-\x1f\ud800-\udfff]", value):
            raise BadInput(f"{name} holds a control character or is not UTF-8; mend it, and install again")
    will_have = variables.expected(home, service.variables)
    lacks = [
        Lack(name, place, f"{variables.how_to_give(name)}, or use keyring:, file: or command: in its place")
        for name, place in named.items()
        if name not in will_have
    ]
    return service, lacks + left_behind(logins, will_have.keys() | named.keys())


def left_behind(logins: dict[str, str], present: set[str]) -> list[Lack]:
    """What the shell has for a login or for the network, and the service has not."""
    network = [
        name
        for name, value in os.environ.items()
        if value and name in variables.CARRIED and name.upper().endswith("_PROXY")
    ]
    needs = {name: f"the agent {agent}" for name, agent in logins.items() if not variables.is_given(name)}
    return [
        Lack(name, needed_by, variables.how_to_give(name))
        for name, needed_by in (needs | dict.fromkeys(network, "the network")).items()
        if name not in present
    ]
