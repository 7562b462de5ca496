"""The shape of config.toml."""

import re
from typing import Annotated, Any, Literal
from unicodedata import normalize

from pydantic import AfterValidator, BeforeValidator, ConfigDict, Field
from pydantic_settings import BaseSettings, PydanticBaseSettingsSource, SettingsConfigDict

from ...api.settings import Duration, Settings, is_secret_reference, listed
from ...decide.loops import address_check
from ...model.config import Check, Permissions, Tell
from ...model.errors import BadInput
from ...system.files import is_portable_name
from ...system.text import split_command
from ..environment import looks_secret


def _tidy(value: Any) -> Any:
    return normalize("NFKC", value).strip().lower() if isinstance(value, str) else value


def _name(name: str) -> str:
    if not re.fullmatch(r"\w[\w.-]{0,63}", name):
        raise ValueError("a name is up to 64 letters, digits and ._-")
    return name


def _folder_names(rules: dict[str, Any]) -> dict[str, Any]:
    """A rule's name is also its folder's, and one file must mean the same on every system."""
    seen: dict[str, str] = {}
    for name in rules:
        if not is_portable_name(name):
            raise ValueError(f"`{name}` cannot be a folder's name on Windows; rename the rule")
        if (twin := seen.setdefault(normalize("NFC", name).casefold(), name)) != name:
            raise ValueError(f"`{twin}` and `{name}` would share a folder on Windows and macOS; rename one")
    return rules


def _variables(env: dict[str, str]) -> dict[str, str]:
    for name, value in env.items():
        if not re.fullmatch(r"[A-Za-z_][A-Za-z0-9_]*", name) or name.upper().startswith("AUTOLOOP_"):
            raise ValueError(f"`{name}` cannot be set; use letters, digits and _, and no AUTOLOOP_ prefix")
        if looks_secret(name) and not is_secret_reference(value):
            raise ValueError(f"{name} looks secret; use keyring:NAME, env:NAME, file:PATH or command:ARGS")
    return env


Tidy = BeforeValidator(_tidy)
Text = Annotated[str, Field(min_length=1, pattern=r"^[^\x00]*$")]
Texts = Annotated[list[Text], BeforeValidator(listed)]
Patterns = Annotated[Texts, Field(min_length=1)]
Name = Annotated[str, AfterValidator(_name)]
Count = Annotated[int, Field(gt=0, le=10**9), Tidy]
Dollars = Annotated[float, Field(gt=0), Tidy]


class LimitsTable(Settings):
    concurrency: Count | None = None
    timeout: Duration | None = None
    usd_per_run: Dollars | None = None
    usd_per_day: Dollars | None = None
    usd_per_month: Dollars | None = None
    runs_per_day: Count | None = None
    runs_per_subject_hour: Count | None = None
    runs_per_chain: Count | None = None
    events_per_run: Count | None = None


class HttpTable(Settings):
    host: Text = "127.0.0.1"
    port: Annotated[int, Field(ge=0, le=65535), Tidy] = 8737


class InstanceTable(Settings):
    """The other keys belong to the plugin. Without `use`, the entry's name is its type."""

    model_config = ConfigDict(extra="allow")
    use: Annotated[str, Tidy] | None = None


class OnTable(Settings):
    """The other keys are attributes that a source gives."""

    model_config = ConfigDict(extra="allow")
    __pydantic_extra__: dict[str, Patterns]
    source: Patterns | None = None
    type: Patterns | None = None
    subject: Patterns | None = None


class UrlCheck(Settings):
    url: str
    when: Annotated[Literal["changed", "down"], Tidy]


def _check(value: Any) -> Check:
    if isinstance(value, dict):
        try:
            return address_check(**UrlCheck.model_validate(value).model_dump())
        except BadInput as error:
            raise ValueError(str(error)) from None
    return Check(_command(value, ', or { url = "...", when = "changed" }'))


def _command(value: Any, otherwise: str = "") -> tuple[str, ...]:
    argv = split_command(value) if isinstance(value, str) else value
    if not (
        isinstance(argv, list) and argv and all(isinstance(part, str) and "\0" not in part for part in argv)
    ):
        raise ValueError(f"give a command{otherwise}")
    return tuple(argv)


def _hours(value: Any) -> tuple[int, ...]:
    if value is None:
        return ()
    clock = "([01]?[0-9]|2[0-3]|24(?=:00)):([0-5][0-9])"
    found = re.fullmatch(f"{clock} *[-–~〜] *{clock}", value) if isinstance(value, str) else None
    minutes = found and tuple((60 * int(found[at]) + int(found[at + 1])) % 1440 for at in (1, 3))
    if not minutes or minutes[0] == minutes[1]:
        raise ValueError('give two different times of day, such as "22:00-08:00"')
    return minutes


class ProfileTable(Settings):
    """A rule's keys, without those that say what it does and when."""

    agent: Text | None = None
    model: Text | None = None
    workdir: Text | None = None
    permissions: Annotated[Permissions, Tidy] = "read"
    network: bool = False
    readable: Texts = Field(default_factory=list)
    env: Annotated[dict[str, Text], AfterValidator(_variables)] = Field(default_factory=dict)
    emits: Texts = Field(default_factory=list)
    tell: Annotated[Tell, Tidy] = "signal"
    notify: Texts | None = None
    urgent: bool = False
    limits: LimitsTable | None = None
    helper_model: Text | None = None
    check: Annotated[Any, AfterValidator(_check)] = None
    worktree: bool | None = None
    setup: Annotated[Any, AfterValidator(_command)] = ()


class RuleTable(ProfileTable):
    on: OnTable | None = None
    schedule: Text | None = None
    prompt: Text
    resume: bool | None = None
    reply: Annotated[list[Annotated[Literal["comment", "draft"], Tidy]], BeforeValidator(listed)] = Field(
        default_factory=list
    )


class LoopsTable(ProfileTable):
    """Its own rule keys are what every profile starts from."""

    network: bool = True
    planners: Texts = Field(default_factory=lambda: ["words", "agent"])
    min_interval: Duration = 60
    profiles: dict[Name, ProfileTable] = Field(default_factory=dict)


class ConfigFile(BaseSettings):
    model_config = SettingsConfigDict(extra="forbid", case_sensitive=True)

    agent: Text | None = None
    notify: Texts = Field(default_factory=list)
    timezone: Text | None = None
    language: Annotated[Literal["en", "ja", "zh"], Tidy] = "en"
    quiet: Annotated[Any, Tidy, AfterValidator(_hours)] = None
    limits: LimitsTable | None = None
    http: HttpTable | None = None
    agents: dict[Name, InstanceTable] = Field(default_factory=dict)
    sources: dict[Name, InstanceTable] = Field(default_factory=dict)
    notifiers: dict[Name, InstanceTable] = Field(default_factory=dict)
    planners: dict[Name, InstanceTable] = Field(default_factory=dict)
    rules: Annotated[dict[Name, RuleTable], AfterValidator(_folder_names)] = Field(default_factory=dict)
    loops: LoopsTable = Field(default_factory=LoopsTable)

    @classmethod
    def settings_customise_sources(
        cls, settings_cls: type[BaseSettings], init_settings: PydanticBaseSettingsSource, *_: Any, **__: Any
    ) -> tuple[PydanticBaseSettingsSource, ...]:
        """The file alone counts, so that a command and the daemon compile the same thing."""
        return (init_settings,)
