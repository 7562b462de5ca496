"""From the file to plain values, with every reference in it checked."""

import shutil
import tomllib
from pathlib import Path
from typing import Any, NamedTuple
from zoneinfo import ZoneInfo, available_timezones

from ...api.settings import refuse_unknown_keys, suggestion
from ...decide.routing import any_match
from ...model.config import Access, Config, Instance, Limits, Listen, Rule
from ...model.errors import BadInput, Unavailable
from ...model.event import CLI_SOURCE, RUN_SOURCE
from ...system.home import Home
from ..plugins import Kind, Plugins, describe
from .errors import at
from .reload import MAX_BYTES
from .schema import ConfigFile, InstanceTable, LimitsTable, RuleTable


class Compiled(NamedTuple):
    """`problems` stop a part and leave the rest working. `notes` are only worth knowing."""

    config: Config
    problems: list[str]
    notes: list[str]


def compile_file(home: Home, content: bytes, plugins: Plugins) -> Compiled:
    try:
        return _Compiler(home, _parse(home, content), plugins).compile()
    except BadInput as error:
        raise BadInput(f"{home.config}: {error}") from None


def _parse(home: Home, content: bytes) -> ConfigFile:
    # An editor empties the file before it writes, and that moment must not take the rules away.
    if not content.strip():
        found = home.config.exists()
        raise BadInput(
            "it is empty or cannot be read" if found else "there is none; `autoloop init` writes one"
        )
    if len(content) > MAX_BYTES:
        raise BadInput(f"it is over {MAX_BYTES >> 20} MiB; shorten it")
    try:
        data = tomllib.loads(content.decode("utf-8-sig"))
    except UnicodeDecodeError:
        raise BadInput("it is not UTF-8; save it as UTF-8") from None
    except (tomllib.TOMLDecodeError, RecursionError) as error:
        raise BadInput(f"it is not valid TOML: {error}; mend that place") from None
    with at():
        refuse_unknown_keys(data, list(ConfigFile.model_fields))
        return ConfigFile(**data)


class _Compiler:
    def __init__(self, home: Home, file: ConfigFile, plugins: Plugins) -> None:
        self.home, self.file, self.plugins = home, file, plugins
        self.problems: list[str] = []
        self.notes: list[str] = []
        self.limits = _limits(Limits(), file.limits)
        self.instances: dict[Kind, dict[str, Instance]] = {"agent": {}, "source": {}, "notifier": {}}
        self.made: dict[tuple[Kind, str], Any] = {}

    def compile(self) -> Compiled:
        file = self.file
        for kind, instances in self.instances.items():
            for name, table in getattr(file, f"{kind}s").items():
                with at(f"{kind}s", name):
                    instances[name] = self._instance(kind, name, table)
        self._check_sources()
        with at("agent"):
            if file.agent:
                self._named("agent", file.agent)
        notify = self._notify(file.notify)
        rules = tuple(self._rule(name, table) for name, table in file.rules.items())
        agents, sources, notifiers = (tuple(instances.values()) for instances in self.instances.values())
        http = Listen(file.http.host, file.http.port) if file.http else None
        with at("timezone"):
            zone = _zone(file.timezone)
        config = Config(rules, agents, sources, notifiers, notify, self.limits, http, zone, file.language)
        return Compiled(config, self.problems, list(dict.fromkeys(self.notes)))

    def _instance(self, kind: Kind, name: str, table: InstanceTable) -> Instance:
        """Settings that no plugin has checked are not kept, since they might hold a secret."""
        use, given = table.use or name.lower(), table.model_extra or {}
        try:
            descriptor = self.plugins.descriptor(kind, use)
        except (BadInput, Unavailable) as error:
            if kind == "agent" and isinstance(error, BadInput):
                raise BadInput(f"{error}{_or_entries(self.file.agents.keys() - {name})}") from None
            return self._broken(kind, name, use, str(error))
        with at():
            settings = descriptor.settings.model_validate(given)
        try:
            self.made[kind, name] = descriptor.create(settings)
        except BadInput:
            raise
        except (Exception, SystemExit) as error:
            return self._broken(
                kind, name, use, f"plugin {self.plugins.provider(kind, use)}: {describe(error)}"
            )
        return Instance(name, use, settings.model_dump(mode="json", by_alias=True, exclude_unset=True))

    def _broken(self, kind: Kind, name: str, use: str, error: str) -> Instance:
        self.problems.append(f"{kind}s.{name}: {error}")
        return Instance(name, use, {}, error)

    def _named(self, kind: Kind, name: str) -> Instance:
        """An entry of the file, or a type that needs no settings."""
        instances = self.instances[kind]
        if name not in instances:
            instances[name] = self._instance(kind, name, InstanceTable())
        return instances[name]

    def _notify(self, names: list[str]) -> tuple[str, ...]:
        with at("notify"):
            return tuple(dict.fromkeys(self._named("notifier", name).name for name in names))

    def _check_sources(self) -> None:
        for name in self.file.sources:
            if name in (CLI_SOURCE, RUN_SOURCE):
                raise BadInput(f"sources.{name}: that source is built in; choose another name")
            if getattr(self.made.get(("source", name)), "needs_listener", False) and not self.file.http:
                self.problems.append(f"sources.{name}: nothing listens for it; add an [http] table")

    def _rule(self, name: str, table: RuleTable) -> Rule:
        place = ("rules", name)
        with at(*place, "on"):
            on = self._on(table)
        with at(*place, "agent"):
            chosen = table.agent or self.file.agent
            if not chosen:
                raise BadInput("no agent is chosen; set `agent` at the top of the file")
            agent = self._named("agent", chosen)
        access = Access(table.permissions, table.network, tuple(map(self._path, table.readable)))
        with at(*place, "permissions"):
            self._check_fit(name, agent, access)
        with at(*place, "workdir"):
            folder = self._folder(name, table)
        with at(*place, "limits"):
            limits = _within(self.limits, table.limits)
        notify = self._notify(self.file.notify if table.notify is None else table.notify)
        return Rule(
            *(name, on, table.prompt, agent, folder, table.env, table.model, access),
            *(tuple(table.emits), table.tell, notify, table.resume, limits),
        )

    def _on(self, table: RuleTable) -> dict[str, list[str]]:
        on: dict[str, list[str]] = table.on.model_dump(exclude_none=True)
        if not on:
            raise BadInput('it is empty; for every event, write { type = "*" }')
        sources = [CLI_SOURCE, RUN_SOURCE, *self.file.sources]
        for pattern in on.get("source", ()):
            if not any(any_match(source, [pattern]) for source in sources):
                raise BadInput(f"there is no source `{pattern}`; {suggestion(pattern, sources)}")
        return on

    def _check_fit(self, rule: str, instance: Instance, access: Access) -> None:
        agent = self.made.get(("agent", instance.name))
        if agent is None:
            return
        try:
            narrower = agent.fit(access)
            missing = agent.program and not shutil.which(agent.program)
        except BadInput:
            raise
        except (Exception, SystemExit) as error:
            self.problems.append(f"agents.{instance.name}: {describe(error)}")
            return
        if narrower:
            self.notes.append(f"rules.{rule}: {narrower}")
        if missing:
            self.notes.append(
                f"agents.{instance.name}: `{agent.program}` is not on PATH; its runs wait until it is"
            )

    def _folder(self, name: str, table: RuleTable) -> str:
        if table.workdir is None:
            return str(self.home.work / name)
        folder = self._path(table.workdir)
        if table.permissions == "edit" and any(own.is_relative_to(folder) for own in self.home):
            raise BadInput(
                "it holds autoloop's own files, so a run could widen its rule; choose a narrower folder"
            )
        if not Path(folder).is_dir():
            self.problems.append(
                f"rules.{name}.workdir: there is no folder {folder}; make it, or mend the path"
            )
        return folder

    def _path(self, given: str) -> str:
        try:
            return str((self.home.config.parent / Path(given).expanduser()).resolve())
        except RuntimeError as error:
            raise BadInput(f"the path {given} cannot be resolved ({error}); write it in full") from None


def _or_entries(names: set[str]) -> str:
    return f" (or, from [agents]: {', '.join(sorted(names))})" if names else ""


def _limits(base: Limits, table: LimitsTable | None) -> Limits:
    return base._replace(**table.model_dump(exclude_none=True)) if table else base


def _within(totals: Limits, table: LimitsTable | None) -> Limits:
    own = _limits(totals, table)
    for name, value, total in zip(Limits._fields, own, totals, strict=True):
        if value > total:
            raise BadInput(f"`{name}` is above the total; raise it under [limits] too")
    return own


def _zone(name: str | None) -> str:
    if name is None:
        import tzlocal

        try:
            return tzlocal.get_localzone_name() or "UTC"
        except (LookupError, ValueError, OSError):
            raise BadInput('this machine\'s zone has no name; set one, such as "Europe/Paris"') from None
    try:
        return ZoneInfo(name).key
    except (LookupError, ValueError, OSError):
        zones = {zone.lower(): zone for zone in available_timezones()}
        if name.lower() in zones:
            return zones[name.lower()]
        raise BadInput(f'there is no zone `{name}`; use a name such as "Europe/Paris"') from None
