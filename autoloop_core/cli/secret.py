"""secret."""

import re
import sys
from typing import Annotated, Any

import typer

from ..model.errors import BadInput
from .output import Json, say, show, table, warn
from .session import for_the_person, session

secret = typer.Typer(help="Keep secrets in the system keyring.")
Name = Annotated[str, typer.Argument(help="The config refers to it as keyring:NAME.")]
_LONGEST = 64 << 10
_TERMINAL_LINE = 4095


# Extra arguments are taken in, since the usual complaint about one would repeat the secret.
@secret.command("set", context_settings={"allow_extra_args": True, "ignore_unknown_options": True})
def set_(context: typer.Context, name: Name, as_json: Json = False) -> None:
    """Store a secret. It is asked for without being shown, or read from a pipe."""
    from ..actions import requests
    from ..system import vault

    for_the_person("secret set")
    if context.args:
        raise BadInput("a value in the command would stay in the shell's history; give the name alone")
    name = _checked(name)
    # A keyring that cannot take it says so before the person types it.
    vault.get(name)
    vault.put(name, _read_value(name))
    with session() as now:
        requests.secret_changed(now.log, name, True)
    reference = f"keyring:{name}"
    show(as_json, {"name": name, "reference": reference}, f'Stored. In the config, write "{reference}".')


def _checked(name: str) -> str:
    name = name.removeprefix("keyring:")
    if not re.fullmatch(r"\w[\w./@-]{0,99}", name):
        raise BadInput("a secret's name is up to 100 letters, digits and ._/@-; the value is asked for")
    return name


def _read_value(name: str) -> str:
    try:
        if sys.stdin.isatty():
            value = _ask(name)
        else:
            value = sys.stdin.buffer.read(4 * _LONGEST + 8).decode("utf-8-sig")
    except UnicodeError:
        raise BadInput("the value is not UTF-8, so nothing was stored; give it as UTF-8") from None
    if not 0 < len(value.strip().encode()) <= _LONGEST:
        raise BadInput(f"the value is empty or over {_LONGEST >> 10} KiB, so nothing was stored")
    return value.strip()


def _ask(name: str) -> str:
    from getpass import getpass

    # typer's prompt appears before the echo is off, so a quick paste would be shown and then lost.
    value = getpass(f"Value of {name} (not shown): ")
    if len(value.encode()) >= _TERMINAL_LINE:
        raise BadInput("a terminal cuts a value this long, so nothing was stored; give it through a pipe")
    return value


@secret.command("list")
def list_(as_json: Json = False) -> None:
    """Show the names that were set here or that the config uses, and never a value."""
    from ..actions import requests
    from ..host.references import references
    from ..store import configs
    from ..system import vault

    with session() as now:
        names, used = requests.stored_secrets(now.log), references(configs.current(now.log))
    named = {found.removeprefix("keyring:") for found in used if found.startswith("keyring:")}
    rows, trouble = [], None
    for name in sorted(named.union(names)):
        try:
            state = "unknown" if trouble else "missing" if vault.get(name) is None else "set"
        except vault.Trouble as error:
            state, trouble = "unknown", error
        rows.append({"name": name, "state": state, "used_by": used.get(f"keyring:{name}", [])})
    show(as_json, rows, _print_secrets)
    if trouble:
        warn(str(trouble))


def _print_secrets(rows: list[dict[str, Any]]) -> None:
    if not rows:
        return say("There are no secrets. `autoloop secret set NAME` stores one.")
    cells = [(row["name"], row["state"], ", ".join(row["used_by"])) for row in rows]
    return table(cells, ("name", "state", "used by"))


@secret.command()
def rm(name: Name, as_json: Json = False) -> None:
    """Remove a secret."""
    from ..actions import requests
    from ..system import vault

    for_the_person("secret rm")
    name = _checked(name)
    with session() as now:
        if vault.get(name) is not None:
            vault.remove(name)
        elif name not in requests.stored_secrets(now.log):
            raise BadInput(f"there is no secret `{name}`; `autoloop secret list` shows them")
        requests.secret_changed(now.log, name, False)
    show(as_json, {"name": name}, f"Removed {name}.")
