"""The four hooks. They are synchronous and do no I/O."""

from collections.abc import Callable
from typing import Any, Generic, NamedTuple, TypeVar

import pluggy

from .agents import Agent
from .notifiers import Notifier
from .planners import Planner
from .settings import Settings
from .sources import Source

API_VERSION = 1
hookspec = pluggy.HookspecMarker("autoloop")
hookimpl = pluggy.HookimplMarker("autoloop")
Made = TypeVar("Made")


class Descriptor(NamedTuple, Generic[Made]):
    """`name` is what `use` says in the config. `create` gets the validated settings and does no I/O."""

    name: str
    settings: type[Settings]
    create: Callable[[Any], Made]
    profile: dict[str, str] | None = None
    """A source's `env` for a loop profile of its name. `init` offers it if its secrets can be read."""


@hookspec
def autoloop_sources() -> list[Descriptor[Source]]:
    """The types of source that this plugin provides."""
    raise NotImplementedError


@hookspec
def autoloop_agents() -> list[Descriptor[Agent]]:
    """The types of agent that this plugin provides."""
    raise NotImplementedError


@hookspec
def autoloop_notifiers() -> list[Descriptor[Notifier]]:
    """The types of notifier that this plugin provides."""
    raise NotImplementedError


@hookspec
def autoloop_planners() -> list[Descriptor[Planner]]:
    """The types of planner that this plugin provides."""
    raise NotImplementedError
