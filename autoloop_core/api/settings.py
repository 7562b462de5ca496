"""The base of every plugin's settings."""

from typing import Annotated

from pydantic import AfterValidator, BaseModel, ConfigDict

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


Secret = Annotated[str, AfterValidator(_reference)]
"""A reference to a secret. `Context.secret` gives its value."""


class Settings(BaseModel):
    """Settings are stored in the log, so anything secret must be a `Secret`."""

    model_config = ConfigDict(extra="forbid", frozen=True, defer_build=True, allow_inf_nan=False)
