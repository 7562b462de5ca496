"""The one place that calls pluggy: from an entry point to its descriptors, or to an error and its fix."""

import inspect
import site
import sys
from contextlib import redirect_stdout
from pathlib import Path
from typing import Any, Literal, NamedTuple
from urllib.parse import urlsplit

import pluggy
from importlib_metadata import EntryPoint

from ..api import API_VERSION, Descriptor, Settings, hooks
from ..model.errors import AutoloopError, first_of
from ..system.installation import install_command, uninstall_command

Kind = Literal["source", "agent", "notifier", "planner"]
Provided = dict[Kind, dict[str, Descriptor[Any]]]
PREFIXES: dict[Kind, str] = {"source": "source", "agent": "agent", "notifier": "notify", "planner": "planner"}
BUNDLE = "autoloop_plugins."


class Plugin(NamedTuple):
    name: str
    distribution: str | None
    version: str | None
    error: str | None
    provides: Provided


class _Incompatible(AutoloopError):
    def __init__(self, wanted: Any) -> None:
        super().__init__(f"its AUTOLOOP_API is {wanted!r}, and this autoloop has {API_VERSION}")
        self.newer = isinstance(wanted, int) and wanted > API_VERSION


def describe(error: BaseException) -> str:
    """One line on what a plugin raised."""
    error = first_of(error)
    text = " ".join(str(error).split())
    return text[:1000] if isinstance(error, AutoloopError) else f"{type(error).__name__}: {text[:500]}"


def outside(entries: list[EntryPoint]) -> list[EntryPoint]:
    """Those that were installed by themselves. One of them takes the place of the bundled one."""
    return [entry for entry in entries if not entry.value.startswith(BUNDLE)]


def load(name: str, entries: list[EntryPoint]) -> Plugin:
    entry, *rivals = outside(entries) or entries[:1]
    distribution, version = (entry.dist.name, entry.dist.version) if entry.dist else (None, None)
    if rivals:
        names = sorted({rival.dist.name for rival in (entry, *rivals) if rival.dist})
        ways = " or ".join(f"`{uninstall_command(rival)}`" for rival in names)
        error = f"{' and '.join(names)} both provide it; remove one, with {ways}"
        return Plugin(name, distribution, version, error, {})
    try:
        # What a plugin prints must not end up in a command's JSON.
        with redirect_stdout(sys.stderr):
            _follow_editable(entry)
            return Plugin(name, distribution, version, None, described(entry.load()))
    except (Exception, SystemExit) as fault:
        return Plugin(name, distribution, version, describe(fault) + _fix(entry, fault), {})


def forget(entry: EntryPoint) -> None:
    """Have the plugin's modules imported anew. The libraries that it uses stay as they are."""
    package = entry.module.partition(".")[0]
    for module in [name for name in list(sys.modules) if name.partition(".")[0] == package]:
        del sys.modules[module]


def _follow_editable(entry: EntryPoint) -> None:
    """Python reads the path file of `pip install -e` only as it starts."""
    if entry.dist and outside([entry]):
        folder = getattr(entry.dist.origin, "dir_info", None)
        if getattr(folder, "editable", False):
            site.addsitedir(str(entry.dist.locate_file("")))


def _fix(entry: EntryPoint, fault: BaseException) -> str:
    if entry.dist is None:
        return ""
    if isinstance(fault, _Incompatible) and fault.newer:
        fix = "upgrade autoloop"
    else:
        which = "an up-to-date version" if isinstance(fault, _Incompatible) else "it again, once mended,"
        source = _source(entry.dist.name, entry.dist.origin)
        fix = f"install {which} with `{install_command(source, again=True)}`"
    removal = f", or remove it with `{uninstall_command(entry.dist.name)}`" if outside([entry]) else ""
    return f"; {fix}{removal}"


def _source(distribution: str, origin: Any) -> str:
    """Where it came from. Its name serves only if that was an index, where it may else be a stranger's."""
    from urllib.request import url2pathname

    if origin is None:
        return distribution
    inner = getattr(origin, "subdirectory", "")
    if vcs := getattr(origin, "vcs_info", None):
        return f"{vcs.vcs}+{origin.url}" + (f"#subdirectory={inner}" if inner else "")
    address = urlsplit(origin.url)
    return str(Path(url2pathname(address.path), inner)) if address.scheme == "file" else str(origin.url)


def described(module: Any) -> Provided:
    wanted = getattr(module, "AUTOLOOP_API", None)
    if wanted != API_VERSION:
        raise _Incompatible(wanted)
    # A manager for each plugin, since one hook that raises would lose the results of all the others.
    manager = pluggy.PluginManager("autoloop")
    manager.add_hookspecs(hooks)
    manager.register(module)
    manager.check_pending()
    return {kind: _call(getattr(manager.hook, f"autoloop_{kind}s")) for kind in PREFIXES}


def _call(hook: pluggy.HookCaller) -> dict[str, Descriptor[Any]]:
    if any(inspect.iscoroutinefunction(found.function) for found in hook.get_hookimpls()):
        raise AutoloopError(f"{hook.name} is async; a hook only describes, so make it a plain function")
    results = hook()
    if not all(isinstance(result, list) and all(map(_is_descriptor, result)) for result in results):
        raise AutoloopError(f"{hook.name} must return a list of Descriptor, each with a subclass of Settings")
    return {descriptor.name: descriptor for result in results for descriptor in result}


def _is_descriptor(found: Any) -> bool:
    return (
        isinstance(found, Descriptor)
        and isinstance(found.name, str)
        and isinstance(found.settings, type)
        and issubclass(found.settings, Settings)
    )
