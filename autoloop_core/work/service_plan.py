"""The service that this shell would install, what that would lack, and installing it."""

import os
import re
from collections.abc import Sequence
from typing import Any, NamedTuple

import trio

from ..host.config.reload import in_force
from ..host.environment import PROXIES
from ..host.plugins import Plugins
from ..host.references import references
from ..host.service import control, variables
from ..model.errors import AutoloopError, BadInput
from ..system.home import Home
from ..system.service.manager import Service
from .rehearsal import login_variables


class Lack(NamedTuple):
    name: str
    needed_by: str
    fix: str

    def __str__(self) -> str:
        return f"the service will lack {self.name}, for {self.needed_by}; {self.fix}"


class ServicePlan(NamedTuple):
    service: Service
    kept: dict[str, str]
    lacks: list[Lack]


def plan_service(home: Home, keep: Sequence[str] = ()) -> ServicePlan:
    kept, plugins = variables.to_keep(keep), Plugins()
    config = in_force(home, plugins)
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
    will_have = variables.expected(home, service.variables) | kept
    lacks = [
        Lack(name, place, f"{variables.how_to_give(name)}, or use keyring:, file: or command: in its place")
        for name, place in named.items()
        if name not in will_have
    ]
    return ServicePlan(service, kept, lacks + left_behind(logins, will_have.keys() | named.keys()))


def install_service(home: Home, keep: Sequence[str] = (), linger: bool = False) -> dict[str, Any]:
    service, kept, lacks = plan_service(home, keep)
    control.install(manager := control.manager_for(service), kept)
    warnings = list(map(str, lacks))
    try:
        if linger:
            manager.linger()
    except (AutoloopError, OSError) as error:
        warnings.append(str(error))
    return control.state(home) | {"name": service.name, "file": str(manager.file), "warnings": warnings}


def left_behind(logins: dict[str, str], present: set[str]) -> list[Lack]:
    """What the shell has for a login or for the network, and the service has not."""
    network = [name for name, value in os.environ.items() if value and name in PROXIES]
    needs = {name: f"the agent {agent}" for name, agent in logins.items() if not variables.is_given(name)}
    return [
        Lack(name, needed_by, variables.how_to_give(name))
        for name, needed_by in (needs | dict.fromkeys(network, "the network")).items()
        if name not in present
    ]
