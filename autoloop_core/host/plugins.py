"""The installed plugins. One is imported only when it is asked for, and fails alone."""

import importlib
import time
from collections import Counter, defaultdict
from typing import Any

import importlib_metadata

from ..api import Descriptor, Notifier, Source
from ..api.settings import suggestion
from ..model.config import Instance
from ..model.errors import BadInput, Unavailable
from ..system import installation
from . import loading
from .loading import PREFIXES, Plugin
from .loading import Kind as Kind
from .loading import describe as describe
from .returns import checked_object

GROUP = "autoloop.plugins"
# One plugin provides many command-line agents, so it is asked for any that has no plugin of its own name.
_MANY_AGENTS = "agent_cli"
# An installer goes on writing inside a package's folder for a while after it has made it.
_INSTALL_NANOSECONDS = 10 * 10**9


class Plugins:
    def __init__(self) -> None:
        self._looked = time.time_ns()
        self._scan(installation.stamp())
        self._loaded: dict[str, Plugin] = {}
        self._editions: dict[str, object] = {}
        self._replaced: Counter[str] = Counter()  # how often each plugin's code has changed since the start
        self.failing_since: dict[str, float] = {}  # by the name under which health is kept
        self._kept: dict[tuple[Kind, str], tuple[object, Any]] = {}

    def _scan(self, stamp: str) -> None:
        self.stamp = stamp
        self._entries: dict[str, list[importlib_metadata.EntryPoint]] = defaultdict(list)
        for entry in importlib_metadata.entry_points(group=GROUP):
            self._entries[entry.name].append(entry)

    def refresh(self) -> None:
        """Follow what has been installed or removed. A plugin that failed gets another try."""
        self._looked = time.time_ns()
        if (stamp := installation.stamp()) == self.stamp:
            return
        before = self._entries
        importlib.invalidate_caches()
        self._scan(stamp)
        for name, plugin in list(self._loaded.items()):
            if plugin.error or self._edition(name) != self._editions[name]:
                del self._loaded[name]
                self._replaced[name] += 1
                for entry in loading.outside(before[name]):
                    loading.forget(entry)

    def _edition(self, name: str) -> object:
        """RECORD holds a hash of each file. The bundled plugins go with the core, and so with a restart."""
        entries = loading.outside(self._entries.get(name, []))
        return [(one.value, one.dist and (one.dist.version, one.dist.read_text("RECORD"))) for one in entries]

    def every(self) -> list[Plugin]:
        return [self.load(name) for name in sorted(self._entries)]

    def load(self, name: str) -> Plugin:
        if name not in self._loaded:
            self._editions[name] = self._edition(name)
            self._loaded[name] = loading.load(name, self._entries[name])
        return self._loaded[name]

    def provider(self, kind: Kind, use: str) -> str:
        name = f"{PREFIXES[kind]}_{use}"
        return _MANY_AGENTS if kind == "agent" and name not in self._entries else name

    def label(self, kind: Kind, instance: Instance) -> str:
        """The name under which an instance's health is kept."""
        return f"{self.provider(kind, instance.use)}:{instance.name}"

    def is_bundled(self, kind: Kind, use: str) -> bool:
        name = self.provider(kind, use)
        if name not in self._entries or loading.outside(self._entries[name]):
            return False
        return name != _MANY_AGENTS or use in self.load(name).provides.get(kind, ())

    def descriptor(self, kind: Kind, use: str) -> Descriptor[Any]:
        """Raises `BadInput` where no plugin provides it, and `Unavailable` where its plugin is broken."""
        name, prefix = self.provider(kind, use), f"{PREFIXES[kind]}_"
        known = [entry.removeprefix(prefix) for entry in self._entries if entry.startswith(prefix)]
        if name in self._entries:
            plugin = self.load(name)
            if plugin.error:
                raise Unavailable(f"plugin {name} failed to load: {plugin.error}")
            if use in plugin.provides[kind]:
                return plugin.provides[kind][use]
            if name != _MANY_AGENTS:
                raise Unavailable(f"plugin {name} describes no {kind} `{use}`; give its Descriptor that name")
            known = [*plugin.provides[kind], *(other for other in known if prefix + other != name)]
        # No package is named, since one of a likely name on an index may be a stranger's.
        install = installation.install_command("./FOLDER")
        raise BadInput(
            f"no installed plugin provides the {kind} `{use}` ({prefix}{use}); "
            f"install it with `{install}`, or mend the name: {suggestion(use, known)}"
        )

    def ready_agents(self) -> dict[str, Descriptor[Any]]:
        """The built-in agents that need no settings, and so no entry in the file."""
        provided = self.load(_MANY_AGENTS).provides.get("agent", {}) if _MANY_AGENTS in self._entries else {}
        return {
            name: descriptor
            for name, descriptor in provided.items()
            if not any(field.is_required() for field in descriptor.settings.model_fields.values())
        }

    def create(self, kind: Kind, instance: Instance) -> Any:
        if instance.error:
            raise Unavailable(instance.error)
        # A command may have compiled the instance with a plugin that this process has yet to see.
        if max(installation.folder_times()) > self._looked - _INSTALL_NANOSECONDS:
            self.refresh()
        descriptor = self.descriptor(kind, instance.use)
        return checked_object(kind, descriptor.create(descriptor.settings.model_validate(instance.settings)))

    def source(self, instance: Instance) -> Source:
        """The one object that serves a source's requests, its lasting task and its runs."""
        source: Source = self._one("source", instance)
        return source

    def notifier(self, instance: Instance) -> Notifier:
        notifier: Notifier = self._one("notifier", instance)
        return notifier

    def _one(self, kind: Kind, instance: Instance) -> Any:
        if self._kept.get((kind, instance.name), (None,))[0] != self.identity(kind, instance):
            made = self.create(kind, instance)
            self._kept[kind, instance.name] = (self.identity(kind, instance), made)
        return self._kept[kind, instance.name][1]

    def identity(self, kind: Kind, instance: Instance) -> object:
        """Changes with the instance's settings, and with its plugin's code."""
        return instance, self._replaced[self.provider(kind, instance.use)]
