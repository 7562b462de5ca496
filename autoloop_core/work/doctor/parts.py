"""The secrets, agents, sources, notifiers and programs that a configuration names."""

import os
import re
import shutil
from collections.abc import Awaitable, Callable, Iterator
from functools import partial
from pathlib import Path

import trio

from ...api.settings import is_secret_reference
from ...host.context import PluginContext, Services
from ...host.plugins import Kind, describe
from ...host.references import references, references_in, rules_by_place
from ...host.service.variables import how_to_give
from ...model.config import Config, Instance, Rule
from ...model.errors import BadInput, Unattended, Unavailable
from ...system.home import Home
from ...system.service.advice import to_restart
from ...system.service.files import is_installed
from ..rehearsal import agent_uses, empty_turn
from .findings import Finding, ok, told
from .machine import is_paired, open_to_others

PROBE_SECONDS = 60


def shown(reference: str) -> str:
    """A command's arguments can be private."""
    program, *arguments = reference.split()
    return f"{program} ..." if reference.startswith("command:") and arguments else reference


class PartsExam:
    def __init__(self, home: Home, config: Config, services: Services) -> None:
        self._home, self._config, self._services = home, config, services
        self._unreadable: set[str] = set()

    async def findings(self) -> list[Finding]:
        config, rules = self._config, rules_by_place(self._config)
        found = [one for pair in references(config).items() for one in await self._secret(*pair)]
        found += [await self._agent(rule) for rule in agent_uses(config)]
        found += [await self._plugin("source", one) for one in config.sources if not one.error]
        found += [await self._plugin("notifier", one) for one in config.notifiers if not one.error]
        found += [one for place, rule in rules.items() for one in self._needs(place, rule)]
        return list(dict.fromkeys(found))

    async def _secret(self, reference: str, places: list[str]) -> list[Finding]:
        topic, (kind, _, name) = f"secret {shown(reference)}", reference.partition(":")
        try:
            await self._services.secrets.get(reference)
        except Unavailable as error:
            self._unreadable.add(reference)
            cause = str(error).removeprefix(f"the secret {reference} cannot be read: ")
            if kind == "env" and is_installed(self._home.data):
                cause = f"the service does not have it; {how_to_give(name)}"
            elif "; " not in cause:
                cause += f"; mend it, or what {places[0]} says"
            return [told(topic, cause)]
        path = self._home.config.parent / Path(name).expanduser() if kind == "file" else None
        exposed = path and all(folder.stat().st_mode & 0o011 for folder in path.resolve().parents)
        faults = open_to_others(topic, path, 0o066, "600") if path and exposed else []
        return faults or [ok(topic, f"readable, for {', '.join(places)}")]

    async def _agent(self, rule: Rule) -> Finding:
        async def probe() -> str | None:
            agent = self._services.plugins.create("agent", rule.agent)
            if agent.program and (lack := self._missing(agent.program)):
                raise BadInput(lack)
            env = {
                name: await self._services.secrets.get(value) if is_secret_reference(value) else value
                for name, value in rule.env.items()
                if self._unreadable.isdisjoint(references_in(value))
            }
            found: str | None = await agent.probe(empty_turn(self._services, rule, env))
            return found or (agent.program and "its program is found; it has no test of its login")

        return await _probed(f"agent {rule.agent.name}", probe)

    async def _plugin(self, kind: Kind, instance: Instance) -> Finding:
        topic = f"{kind} {instance.name}"
        if lacking := sorted(self._unreadable.intersection(references_in(instance.settings))):
            return Finding(topic, "failed", f"it lacks {shown(lacking[0])}", "mend that secret")
        return await _probed(topic, partial(self._probe, kind, instance))

    async def _probe(self, kind: Kind, instance: Instance) -> str | None:
        plugin = self._services.plugins.create(kind, instance)
        found: str | None = await plugin.probe(PluginContext(self._services, kind, instance))
        if getattr(plugin, "converses", False) and not is_paired(self._home, instance.name):
            raise BadInput("nobody is paired with it, so its cards reach no one; run `autoloop pair`")
        return found

    def _needs(self, place: str, rule: Rule) -> Iterator[Finding]:
        for folder in rule.access.readable:
            if not os.access(folder, os.R_OK):
                yield Finding(place, "warning", f"{folder} cannot be read", "make it, or mend `readable`")
        wanted = os.R_OK if rule.access.permissions == "read" else os.R_OK | os.W_OK
        if rule.folder and Path(rule.folder).is_dir() and not os.access(rule.folder, wanted):
            yield Finding(place, "failed", f"you lack access to {rule.folder}", "mend its mode, or `workdir`")
        programs = [*(rule.check.argv[:1] if rule.check else ())]
        programs += ["git", *rule.worktree.setup[:1]] if rule.worktree else []
        for program in programs:
            if lack := self._missing(program):
                yield told(place, lack)

    def _missing(self, program: str) -> str | None:
        """A script is of no use without the interpreter that its first line names."""
        if Path(program).name != program and not Path(program).is_absolute():
            # It is looked for in a run's folder, which need not be there yet.
            return None
        again = "`autoloop service install`" if is_installed(self._home.data) else to_restart(self._home)
        fix = f"install it, and from a shell that finds it run {again}"
        if not (path := shutil.which(program)):
            return f"`{program}` is not on the daemon's PATH; {fix}"
        if (needed := _interpreter(Path(path))) and not shutil.which(needed):
            return f"`{program}` needs `{needed}`, which is not on the daemon's PATH; {fix}"
        return None


def _interpreter(script: Path) -> str | None:
    if os.name == "nt" or not os.access(script, os.R_OK):
        return None
    with script.open("rb") as file:
        found = re.match(rb"#![ \t]*(?:\S*/env[ \t]+(?:(?:-S|\w+=\S*)[ \t]+)*)?([^\s-]\S*)", file.read(512))
    return os.fsdecode(found[1]) if found else None


async def _probed(topic: str, probe: Callable[[], Awaitable[str | None]]) -> Finding:
    finding = Finding(topic, "failed", f"no answer in {PROBE_SECONDS} s", "check the network and the proxy")
    try:
        with trio.move_on_after(PROBE_SECONDS):
            finding = ok(topic, str(await probe() or "its settings are valid; it has no test beyond that"))
    except* Unattended as errors:
        finding = Finding(topic, "warning", describe(errors), "log in at its screen, or add another notifier")
    except* (Exception, SystemExit) as errors:
        finding = told(topic, describe(errors))
    return finding
