"""The compiled configuration. It holds references to secrets, never their values."""

from typing import Any, Literal, NamedTuple

Permissions = Literal["read", "edit", "full"]
Tell = Literal["signal", "always", "never"]
LoopKind = Literal["fixed", "once", "paced", "tracker"]
LEVELS: tuple[Permissions, ...] = ("read", "edit", "full")


class Limits(NamedTuple):
    concurrency: int = 2
    timeout: float = 3600
    usd_per_run: float = 5
    usd_per_day: float = 20
    usd_per_month: float = 100
    runs_per_day: int = 500
    runs_per_subject_hour: int = 10
    runs_per_chain: int = 100
    events_per_run: int = 1000


class Instance(NamedTuple):
    """A configured agent, source, notifier or planner: its name, its type and that type's settings."""

    name: str
    use: str
    settings: dict[str, Any]
    error: str | None = None  # why its plugin could not be used


class Access(NamedTuple):
    """What a run may touch."""

    permissions: Permissions = "read"
    network: bool = False
    readable: tuple[str, ...] = ()


class Check(NamedTuple):
    """Decides without a model whether a round is needed: a command, or an address."""

    argv: tuple[str, ...] = ()
    url: str | None = None
    when: Literal["changed", "down"] | None = None


class Tree(NamedTuple):
    """Each thread gets a worktree. `origin` is the person's own checkout, where the rule names one."""

    origin: str = ""
    setup: tuple[str, ...] = ()


class Rule(NamedTuple):
    """A loop's rule has a `kind` and an empty `on`."""

    name: str
    on: dict[str, list[str]]
    prompt: str
    agent: Instance
    folder: str
    env: dict[str, str]
    model: str | None = None
    access: Access = Access()
    emits: tuple[str, ...] = ()
    tell: Tell = "signal"
    notify: tuple[str, ...] = ()
    resume: bool = True
    limits: Limits = Limits()
    kind: LoopKind | None = None
    schedule: str | None = None  # as the file gives it
    check: Check | None = None
    helper_model: str | None = None
    role: Literal["work", "helper", "planning", "talk"] = "work"
    worktree: Tree | None = None
    reply: tuple[str, ...] = ()
    urgent: bool = False


class Loops(NamedTuple):
    """What loops made from words get. A profile is a rule with no prompt; the default has no name."""

    profiles: tuple[Rule, ...] = ()
    planners: tuple[str, ...] = ()
    min_interval: float = 60
    root: str = ""


class Listen(NamedTuple):
    host: str
    port: int


class Config(NamedTuple):
    rules: tuple[Rule, ...] = ()
    agents: tuple[Instance, ...] = ()
    sources: tuple[Instance, ...] = ()
    notifiers: tuple[Instance, ...] = ()
    notify: tuple[str, ...] = ()
    limits: Limits = Limits()
    http: Listen | None = None
    timezone: str = "UTC"
    language: str = "en"
    loops: Loops = Loops()
    hosts: tuple[str, ...] = ()  # the sources whose subjects are places
    quiet: tuple[int, ...] = ()  # the minutes of the day at which quiet hours begin and end
    planners: tuple[Instance, ...] = ()  # those that have an entry, or are not bundled

    def rule(self, name: str) -> Rule | None:
        return next((rule for rule in self.rules if rule.name == name), None)
