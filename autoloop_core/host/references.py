"""Where a configuration refers to secrets."""

from collections import defaultdict
from collections.abc import Iterator
from typing import Any

from ..api.settings import is_secret_reference
from ..model.config import Config, Rule


def references_in(value: Any) -> Iterator[str]:
    if isinstance(value, str) and is_secret_reference(value):
        kind, _, name = value.partition(":")
        yield f"{kind}:{name.strip()}"
    elif isinstance(value, dict | list | tuple):
        for part in value.values() if isinstance(value, dict) else value:
            yield from references_in(part)


def rules_by_place(config: Config) -> dict[str, Rule]:
    """Rules and loop profiles, by their tables in the file."""
    profiles = {f"loops.profiles.{one.name}" if one.name else "loops": one for one in config.loops.profiles}
    return {f"rules.{rule.name}": rule for rule in config.rules} | profiles


def references(config: Config) -> dict[str, list[str]]:
    """Each reference, with the tables that hold it."""
    tables = {
        f"{kind}.{instance.name}": instance.settings
        for kind in ("agents", "sources", "notifiers")
        for instance in getattr(config, kind)
    } | {place: rule.env for place, rule in rules_by_place(config).items()}
    found = defaultdict(list)
    for place, table in tables.items():
        for reference in dict.fromkeys(references_in(table)):
            found[reference].append(place)
    return dict(found)
