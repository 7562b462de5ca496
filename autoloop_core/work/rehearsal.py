"""Lets a plugin be asked about itself. What it would write goes to a temporary home."""

import os
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from pathlib import Path
from tempfile import TemporaryDirectory
from uuid import uuid4

from ..api import Turn
from ..host.context import Services
from ..host.plugins import Plugins
from ..host.references import rules_by_place
from ..host.secrets import Secrets
from ..host.writer import Writer
from ..model.config import Config, Rule
from ..model.run import Conversation, Run, RunSpec
from ..store.log import TEMPORARY, Log
from ..system.home import Home
from .turn import RunTurn


@asynccontextmanager
async def rehearsal(plugins: Plugins, secrets: Secrets) -> AsyncIterator[Services]:
    with TemporaryDirectory(prefix="autoloop-", ignore_cleanup_errors=True) as folder, Log(TEMPORARY) as log:
        writer = Writer(log)
        async with writer.running():
            yield Services(Home.at(Path(folder)), writer, plugins, secrets)


def empty_turn(services: Services, rule: Rule, env: dict[str, str]) -> Turn:
    """The rule's agent and access, with no prompt and folders of its own."""
    number = len(list(services.home.runs.glob("*"))) + 1
    folder = services.home.work / str(number)
    for made in (folder, services.home.run_folder(number)):
        made.mkdir(parents=True)
    spec = RunSpec(rule._replace(folder=str(folder)), "", Conversation(str(uuid4())), (), (), 0, "")
    return RunTurn(services, Run(number, 0, spec, 0), "", env)


def agent_uses(config: Config) -> list[Rule]:
    """One rule for each way in which an agent is used that its login or sandbox could depend on."""
    rules = list(rules_by_place(config).values())
    used = {rule.agent.name for rule in rules}
    # A request for a loop may name an entry that no rule does.
    for agent in config.agents:
        if agent.name not in used and (agent.settings or agent.name != agent.use):
            rules.append(config.loops.profiles[0]._replace(agent=agent))
    ways = {(rule.agent.name, rule.access.permissions == "full", str(rule.env)): rule for rule in rules}
    return [rule for rule in ways.values() if not rule.agent.error]


async def login_variables(home: Home, config: Config, plugins: Plugins) -> dict[str, str]:
    """Each variable of this environment that an agent in use would take, with that agent's name."""
    found: dict[str, str] = {}
    async with rehearsal(plugins, Secrets(home.config.parent)) as services:
        for rule in agent_uses(config):
            try:
                agent = plugins.create("agent", rule.agent)
                names = agent.login_variables(empty_turn(services, rule, rule.env))
            except (Exception, SystemExit):
                # `doctor` names a broken agent, which must not keep the others from a service.
                continue
            found |= {name: rule.agent.name for name in names if os.environ.get(name)}
    return found
