"""What every plugin must do, whatever its kind."""

import ast
import json
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from pathlib import Path
from types import ModuleType
from typing import Any

import trio
from pydantic import ValidationError

from ..api import Descriptor, Settings
from ..host.environment import looks_secret
from ..host.loading import Kind, describe, described
from ..host.returns import checked_object
from ..model.errors import first_of

Given = Mapping[str, Any] | None


class ContractError(AssertionError):
    """The plugin does something that the daemon cannot rely on."""


def require(condition: object, demand: str) -> None:
    if not condition:
        raise ContractError(demand)


@contextmanager
def blaming(what: str) -> Iterator[None]:
    try:
        yield
    except (Exception, SystemExit, BaseExceptionGroup) as fault:
        error = first_of(fault)
        if isinstance(error, trio.Cancelled | KeyboardInterrupt):
            raise
        if isinstance(error, ContractError):
            raise error from error.__cause__
        raise ContractError(f"{what}: {describe(error)}") from error


def create(plugin: ModuleType, kind: Kind, use: str, settings: Given = None) -> Any:
    """The object that the daemon would make for a config entry with this `use` and these other keys."""
    with blaming("the plugin does not load"):
        provided = described(plugin)[kind]
    require(use in provided, f"autoloop_{kind}s describes no `{use}`, only {sorted(provided)}")
    descriptor = provided[use]
    with blaming("the settings are refused"):
        validated = descriptor.settings.model_validate(dict(settings or {}))
    # The daemon gets its settings from the log, and not from the file.
    with blaming("the settings cannot be stored as JSON and read back"):
        stored = json.dumps(validated.model_dump(mode="json", by_alias=True, exclude_unset=True))
        restored = descriptor.settings.model_validate(json.loads(stored))
    require(restored == validated, "the settings change when they are stored as JSON and read back")
    with blaming("`create` fails"):
        return checked_object(kind, descriptor.create(restored))


def check_common(plugin: ModuleType, kind: Kind, use: str, settings: Given) -> Any:
    made = create(plugin, kind, use, settings)
    _check_settings(described(plugin)[kind][use], dict(settings or {}))
    _check_imports(plugin)
    return made


def _check_settings(descriptor: Descriptor[Any], given: dict[str, Any]) -> None:
    model = descriptor.settings
    require(not _takes(model, given | {"no_such_key": 1}), "an unknown key in the settings must be refused")
    for name, field in model.model_fields.items():
        require(
            not (looks_secret(name) and _takes(model, given | {field.alias or name: "in-the-clear"})),
            f"the setting `{name}` would put a secret in the log; give it the type Secret",
        )


def _takes(model: type[Settings], given: dict[str, Any]) -> bool:
    try:
        model.model_validate(given)
    except ValidationError:
        return False
    return True


def _check_imports(plugin: ModuleType) -> None:
    files = [file for folder in getattr(plugin, "__path__", ()) for file in Path(folder).rglob("*.py")]
    for file in files or filter(None, [getattr(plugin, "__file__", None)]):
        for name in _imports(Path(file)):
            private = name.startswith("autoloop_plugins") or (
                name.startswith("autoloop_core.") and name.split(".")[1] not in ("api", "testing")
            )
            require(not private, f"{Path(file).name} imports {name}; only autoloop_core.api is for plugins")


def _imports(file: Path) -> Iterator[str]:
    for node in ast.walk(ast.parse(file.read_bytes())):
        if isinstance(node, ast.Import):
            yield from (alias.name for alias in node.names)
        elif isinstance(node, ast.ImportFrom) and not node.level:
            yield from (f"{node.module}.{alias.name}" for alias in node.names)
