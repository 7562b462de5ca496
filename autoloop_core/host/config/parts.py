"""The agents, sources, notifiers and planners that a file names, each checked by its plugin."""

from typing import Any

from ...model.config import Access, Instance
from ...model.errors import BadInput, Unavailable
from ..fit import lacks
from ..plugins import Kind, Plugins, describe
from ..returns import checked_object
from .errors import at
from .schema import ConfigFile, InstanceTable


class Parts:
    """`problems` stop one part and leave the rest working. `notes` are only worth knowing."""

    def __init__(self, file: ConfigFile, plugins: Plugins) -> None:
        self.file, self.plugins = file, plugins
        self.problems: list[str] = []
        self.notes: list[str] = []
        self.instances: dict[Kind, dict[str, Instance]] = {
            "agent": {},
            "source": {},
            "notifier": {},
            "planner": {},
        }
        self.made: dict[tuple[Kind, str], Any] = {}
        for kind, instances in self.instances.items():
            for name, table in getattr(file, f"{kind}s").items():
                with at(f"{kind}s", name):
                    instances[name] = self._instance(kind, name, table)

    def named(self, kind: Kind, name: str) -> Instance:
        """An entry of the file, or a type that needs no settings."""
        instances = self.instances[kind]
        if name not in instances:
            instances[name] = self._instance(kind, name, InstanceTable())
        return instances[name]

    def notifiers(self, names: list[str]) -> tuple[str, ...]:
        """Entries with the same settings lead to the same place, which gets each card once."""
        with at("notify"):
            places: dict[str, str] = {}
            for one in (self.named("notifier", name) for name in names):
                places.setdefault(one.name if one.error else repr((one.use, one.settings)), one.name)
            return tuple(places.values())

    def check_fit(self, place: str, instance: Instance, access: Access) -> None:
        if agent := self.made.get(("agent", instance.name)):
            self.notes += [f"{place}: {lack}" for lack in lacks(agent, access)]

    def _instance(self, kind: Kind, name: str, table: InstanceTable) -> Instance:
        """Settings that no plugin has checked are not kept, since they might hold a secret."""
        use, given = table.use or name.lower(), table.model_extra or {}
        try:
            descriptor = self.plugins.descriptor(kind, use)
        except (BadInput, Unavailable) as error:
            if kind == "agent" and isinstance(error, BadInput):
                entries = ", ".join(sorted(self.file.agents.keys() - {name}))
                raise BadInput(f"{error} (or, from [agents]: {entries})" if entries else str(error)) from None
            return self._broken(kind, Instance(name, use, {}, str(error)))
        try:
            with at():
                settings = descriptor.settings.model_validate(given)
            stored = settings.model_dump(mode="json", by_alias=True, exclude_unset=True)
            self.made[kind, name] = checked_object(kind, descriptor.create(settings))
        except BadInput:
            raise
        except (Exception, SystemExit) as error:
            cause = f"plugin {self.plugins.provider(kind, use)}: {describe(error)}"
            return self._broken(kind, Instance(name, use, {}, cause))
        return Instance(name, use, stored)

    def _broken(self, kind: Kind, instance: Instance) -> Instance:
        self.problems.append(f"{kind}s.{instance.name}: {instance.error}")
        return instance
