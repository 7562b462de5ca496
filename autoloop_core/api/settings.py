"""The base of every plugin's settings."""

from collections.abc import Iterable
from difflib import get_close_matches
from typing import Annotated, Any

from pydantic import (
    AfterValidator,
    BaseModel,
    BeforeValidator,
    ConfigDict,
    Field,
    PlainSerializer,
    model_validator,
)

from ..model.duration import seconds
from ..model.errors import BadInput

SECRET_KINDS = ("keyring", "env", "file", "command")


def is_secret_reference(text: str) -> bool:
    kind, _, rest = text.partition(":")
    return kind in SECRET_KINDS and bool(rest.strip())


def _reference(text: str) -> str:
    if not is_secret_reference(text):
        raise ValueError(
            "a secret is not written here; use keyring:NAME, env:NAME, file:PATH or command:ARGS"
        )
    return text


def listed(value: Any) -> Any:
    """One text stands for a list of it."""
    return [value] if isinstance(value, str) else value


def _duration(value: Any) -> float:
    if not isinstance(value, str):
        raise ValueError('give a duration with its unit, such as "60m"')
    try:
        return seconds(value)
    except BadInput as error:
        raise ValueError(str(error)) from None


_AS_WRITTEN = PlainSerializer(lambda length: f"{length:f}s", when_used="json")
Duration = Annotated[float, Field(gt=0), BeforeValidator(_duration), _AS_WRITTEN]
"""Seconds, written as a duration such as "2h30m"."""

Secret = Annotated[str, AfterValidator(_reference)]
"""A reference to a secret. `Context.secret` gives its value."""


class Settings(BaseModel):
    """Settings are stored in the log, so anything secret must be a `Secret`."""

    model_config = ConfigDict(extra="forbid", frozen=True, defer_build=True, allow_inf_nan=False)

    @model_validator(mode="before")
    @classmethod
    def _known_keys(cls, given: Any) -> Any:
        if isinstance(given, dict) and cls.model_config.get("extra") == "forbid":
            refuse_unknown_keys(given, [field.alias or name for name, field in cls.model_fields.items()])
        return given


def refuse_unknown_keys(given: Iterable[str], known: list[str]) -> None:
    for key in given:
        if key not in known:
            raise ValueError(f"unknown key `{key[:60]}`; {suggestion(key, known)}")


def suggestion(name: str, known: Iterable[str]) -> str:
    choices = list(known)
    if close := get_close_matches(name[:60].lower(), choices, 1):
        return f"did you mean `{close[0]}`?"
    return f"the choices are {', '.join(choices)}" if choices else "there are none to choose from"
