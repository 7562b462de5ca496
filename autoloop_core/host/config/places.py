"""The keys of a rule that depend on its sources: attributes in `on`, `reply` and `worktree`."""

from pathlib import Path

from ...api.settings import refuse_unknown_keys
from ...decide.routing import any_match
from ...model.config import Rule, Tree
from ...model.errors import BadInput
from ...model.event import RUN_SOURCE
from ...system import files
from .errors import at
from .parts import Parts
from .schema import OnTable, ProfileTable


def hosts(parts: Parts) -> tuple[str, ...]:
    """A source whose plugin is broken is given the benefit of the doubt, so that it fails alone."""
    made = {name: parts.made.get(("source", name)) for name in parts.file.sources}
    return tuple(name for name, source in made.items() if source is None or source.has_places)


def check_attributes(parts: Parts, on: dict[str, list[str]]) -> None:
    heard = [name for name in parts.file.sources if any_match(name, on.get("source", "*"))]
    sources = [parts.made.get(("source", name)) for name in heard]
    if all(sources):
        given = [key for source in sources if source for key in source.attributes]
        refuse_unknown_keys(on, list(dict.fromkeys([*OnTable.model_fields, *given])))


def worktree_of(table: ProfileTable, folder: str) -> Tree | None:
    is_repository = files.is_repository(folder)
    if table.worktree and Path(folder).is_dir() and folder and not is_repository:
        raise BadInput(f"{folder} is not the top of a git repository; mend `workdir`, or remove this key")
    if table.worktree or (table.worktree is None and is_repository and table.permissions != "read"):
        return Tree(folder, table.setup)
    if table.setup:
        raise BadInput("`setup` prepares a worktree, and there is none; set worktree = true")
    return None


def check_needs(parts: Parts, place: str, rule: Rule) -> None:
    """What a run emits stays at that run's place, so a rule for emitted events can have one too."""
    names = hosts(parts)
    heard = [*names, RUN_SOURCE] if names and rule.on else []
    placed = any(any_match(name, rule.on.get("source", "*")) for name in heard)
    with at(place, "reply"):
        if rule.reply and not placed:
            raise BadInput(
                "none of the rule's sources takes replies; give the source a token, or remove this"
            )
        if "draft" in rule.reply and not (rule.worktree and rule.access.permissions != "read"):
            raise BadInput('a draft is made from changed files; set permissions = "edit" and worktree = true')
    with at(place, "worktree"):
        if rule.worktree and not rule.worktree.origin and not placed:
            raise BadInput("none of the rule's sources brings a repository; set `workdir` to one")
