"""From the file to plain values, with every reference in it checked."""

import re
import tomllib
from typing import NamedTuple

from ...api.settings import refuse_unknown_keys
from ...model.chat import CHAT_SOURCE
from ...model.config import Config, Instance, Limits, Listen
from ...model.errors import BadInput
from ...model.event import CLI_SOURCE, RUN_SOURCE
from ...model.loop import HELPER_SOURCE, QUESTION_SOURCE, SCHEDULE_SOURCE
from ...system.home import Home
from ...system.zone import zone_named
from ..plugins import Plugins
from .errors import at
from .parts import Parts
from .places import hosts
from .reload import MAX_BYTES
from .rules import RuleCompiler, limits_from
from .schema import ConfigFile


class Compiled(NamedTuple):
    config: Config
    problems: list[str]
    notes: list[str]


def compile_file(home: Home, content: bytes, plugins: Plugins) -> Compiled:
    try:
        return _compile(home, _parse(home, content), plugins)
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
        backslash = re.search(r"Unescaped '\\'|Invalid hex value", str(error))
        fix = "put a text that holds backslashes in 'single quotes'" if backslash else "mend that place"
        raise BadInput(f"it is not valid TOML: {error}; {fix}") from None
    with at():
        refuse_unknown_keys(data, list(ConfigFile.model_fields))
        return ConfigFile(**data)


def defaults(home: Home, plugins: Plugins) -> Config:
    """What holds before there is a file."""
    return _compile(home, ConfigFile(), plugins).config


def _compile(home: Home, file: ConfigFile, plugins: Plugins) -> Compiled:
    parts, limits = Parts(file, plugins), limits_from(Limits(), file.limits)
    _check_sources(parts)
    with at("timezone"):
        zone = zone_named(file.timezone)
    with at("agent"):
        if file.agent:
            parts.named("agent", file.agent)
    compiler, notify = RuleCompiler(home, parts, limits, zone), parts.notifiers(file.notify)
    rules, loops = tuple(compiler.rule(name, table) for name, table in file.rules.items()), compiler.loops()
    # A request for a loop may name any agent that needs no entry.
    for name in plugins.ready_agents():
        parts.instances["agent"].setdefault(name, Instance(name, name, {}))
    # The bundled planners are large, and a daemon that nobody writes to never needs them.
    for name in loops.planners:
        if not plugins.is_bundled("planner", name):
            with at("loops", "planners"):
                parts.named("planner", name)
    agents, sources, notifiers, planners = (
        tuple(instances.values()) for instances in parts.instances.values()
    )
    http = Listen(file.http.host, file.http.port) if file.http else None
    config = Config(rules, agents, sources, notifiers, notify, limits, http, zone, file.language, loops)
    config = config._replace(hosts=hosts(parts), quiet=file.quiet, planners=planners)
    return Compiled(config, parts.problems, parts.notes)


def _check_sources(parts: Parts) -> None:
    for name in parts.file.sources:
        if name in (CLI_SOURCE, RUN_SOURCE, SCHEDULE_SOURCE, HELPER_SOURCE, QUESTION_SOURCE, CHAT_SOURCE):
            raise BadInput(f"sources.{name}: that source is built in; choose another name")
        if getattr(parts.made.get(("source", name)), "needs_listener", False) and not parts.file.http:
            parts.problems.append(f"sources.{name}: nothing listens for it; add an [http] table")
