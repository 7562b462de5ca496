"""The one place that calls pluggy. A plugin is imported only when it is asked for, and fails alone."""

import inspect
from collections import defaultdict
from typing import Any, Literal, NamedTuple

import importlib_metadata
import pluggy

from ..api import API_VERSION, Descriptor, Notifier, Settings, Source, hooks
from ..api.settings import suggestion
from ..model.config import Instance
from ..model.errors import AutoloopError, BadInput, Unavailable, first_of

Kind = Literal["source", "agent", "notifier", "planner"]
GROUP = "autoloop.plugins"
BUNDLE = "autoloop_plugins."
_PREFIXES: dict[Kind, str] = {
    "source": "source",
    "agent": "agent",
    "notifier": "notify",
    "planner": "planner",
}
# One plugin provides many command-line agents, so it is asked for any that has no plugin of its own name.
_MANY_AGENTS = "agent_cli"


class Plugin(NamedTuple):
    name: str
    distribution: str | None
    version: str | None
    error: str | None
    provides: dict[Kind, dict[str, Descriptor[Any]]]


def describe(error: BaseException) -> str:
    """One line on what a plugin raised."""
    error = first_of(error)
    text = " ".join(str(error).split())[:500]
    return text if isinstance(error, AutoloopError) else f"{type(error).__name__}: {text}"


class Plugins:
    def __init__(self) -> None:
        self._entries: dict[str, list[importlib_metadata.EntryPoint]] = defaultdict(list)
        for entry in importlib_metadata.entry_points(group=GROUP):
            self._entries[entry.name].append(entry)
        self._loaded: dict[str, Plugin] = {}
        self.failing_since: dict[str, float] = {}  # by the name under which health is kept
        self._kept: dict[tuple[Kind, str], tuple[Instance, Any]] = {}

    def every(self) -> list[Plugin]:
        return [self.load(name) for name in sorted(self._entries)]

    def load(self, name: str) -> Plugin:
        if name not in self._loaded:
            self._loaded[name] = _load(name, self._entries[name])
        return self._loaded[name]

    def provider(self, kind: Kind, use: str) -> str:
        name = f"{_PREFIXES[kind]}_{use}"
        return _MANY_AGENTS if kind == "agent" and name not in self._entries else name

    def label(self, kind: Kind, instance: Instance) -> str:
        """The name under which an instance's health is kept."""
        return f"{self.provider(kind, instance.use)}:{instance.name}"

    def descriptor(self, kind: Kind, use: str) -> Descriptor[Any]:
        """Raises `BadInput` where no plugin provides it, and `Unavailable` where its plugin is broken."""
        name, prefix = self.provider(kind, use), f"{_PREFIXES[kind]}_"
        known = [entry.removeprefix(prefix) for entry in self._entries if entry.startswith(prefix)]
        if name in self._entries:
            plugin = self.load(name)
            if plugin.error:
                raise Unavailable(f"plugin {name} failed to load: {plugin.error}")
            if use in plugin.provides[kind]:
                return plugin.provides[kind][use]
            known = [*plugin.provides[kind], *(other for other in known if prefix + other != name)]
        raise BadInput(
            f"no installed plugin provides the {kind} `{use}` ({prefix}{use}); {suggestion(use, known)}"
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
        descriptor = self.descriptor(kind, instance.use)
        return descriptor.create(descriptor.settings.model_validate(instance.settings))

    def source(self, instance: Instance) -> Source:
        """The one object that serves a source's requests, its lasting task and its runs."""
        source: Source = self._one("source", instance)
        return source

    def notifier(self, instance: Instance) -> Notifier:
        notifier: Notifier = self._one("notifier", instance)
        return notifier

    def _one(self, kind: Kind, instance: Instance) -> Any:
        if self._kept.get((kind, instance.name), (None,))[0] != instance:
            self._kept[kind, instance.name] = (instance, self.create(kind, instance))
        return self._kept[kind, instance.name][1]


def _load(name: str, entries: list[importlib_metadata.EntryPoint]) -> Plugin:
    # A plugin installed by itself takes the place of the bundled one.
    outside = [entry for entry in entries if not entry.value.startswith(BUNDLE)]
    entry = (outside or entries)[0]
    distribution, version = (entry.dist.name, entry.dist.version) if entry.dist else (None, None)
    try:
        if len(outside) > 1:
            rivals = " and ".join(rival.dist.name for rival in outside if rival.dist)
            raise Unavailable(f"{rivals} both provide it; `pip uninstall` one of them")
        return Plugin(name, distribution, version, None, _described(entry.load()))
    except (Exception, SystemExit) as error:
        return Plugin(name, distribution, version, describe(error), {})


def _described(module: Any) -> dict[Kind, dict[str, Descriptor[Any]]]:
    wanted = getattr(module, "AUTOLOOP_API", None)
    if wanted != API_VERSION:
        raise Unavailable(
            f"its AUTOLOOP_API is {wanted}, and this autoloop has {API_VERSION}; upgrade the older"
        )
    # A manager for each plugin, since one hook that raises would lose the results of all the others.
    manager = pluggy.PluginManager("autoloop")
    manager.add_hookspecs(hooks)
    manager.register(module)
    manager.check_pending()
    return {kind: _call(getattr(manager.hook, f"autoloop_{kind}s")) for kind in _PREFIXES}


def _call(hook: pluggy.HookCaller) -> dict[str, Descriptor[Any]]:
    if any(inspect.iscoroutinefunction(found.function) for found in hook.get_hookimpls()):
        raise Unavailable(f"{hook.name} is async; a hook only describes, so make it a plain function")
    descriptors = [descriptor for result in hook() for descriptor in result]
    if not all(
        isinstance(found, Descriptor) and issubclass(found.settings, Settings) for found in descriptors
    ):
        raise Unavailable(f"{hook.name} must return a list of Descriptor, each with a subclass of Settings")
    return {descriptor.name: descriptor for descriptor in descriptors}
