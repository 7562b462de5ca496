"""pair and test-card: seeing that the person can be reached."""

from typing import TYPE_CHECKING, Annotated

import typer

from ..model.errors import AutoloopError, BadInput
from ..system.waiting import within
from ..text.terminal import minute, one_line
from .output import Json, say, show, table
from .session import Session, for_the_person, session

if TYPE_CHECKING:
    from ..api import Notifier


def pair(
    listed: Annotated[bool, typer.Option("--list", help="Show who is paired.")] = False,
    remove: Annotated[str | None, typer.Option(metavar="ID", help="Take a person's pairing back.")] = None,
    as_json: Json = False,
) -> None:
    """Show a one-time code to send to the bot, which lets its sender answer and command."""
    from ..actions.chat import pairing

    for_the_person("pair")
    with session() as now:
        if remove is not None:
            pairing.unpair(now.log, remove)
            return show(as_json, {"removed": remove}, f"{remove} is no longer paired.")
        if listed:
            people = pairing.listing(now.log)
            return show(as_json, people, _print_people if people else "Nobody is paired.")
        if not any(notifier.converses for notifier in _notifiers(now, None).values()):
            raise BadInput(
                "no notifier takes messages; give one in config.toml the credentials of an app bot"
            )
        code, minutes = pairing.new_code(now.log), pairing.CODE_SECONDS // 60
        if as_json:
            return show(True, {"code": code, "seconds": pairing.CODE_SECONDS}, "")
        say(f"Send this to the bot in a direct message, within {minutes} minutes:\n\n    {code}\n")
        try:
            within(pairing.CODE_SECONDS, lambda: not pairing.is_pending(now.log, code))
        finally:
            pairing.withdraw(now.log, code)
        if person := pairing.paired_by(now.log, code):
            return say(f"Paired {one_line(person['name'])} ({person['id']}).".replace("  ", " "))
    raise AutoloopError(
        "the code did not arrive; see `autoloop status` for the bot's connection, and try again"
    )


def _print_people(people: list[dict[str, str]]) -> None:
    table([(one["id"], minute(one["since"]), one["name"]) for one in people], ("id", "since", "name"))


def test_card(
    notifier: Annotated[str | None, typer.Argument(help="Default: all of `notify`.")] = None,
    timeout: Annotated[int, typer.Option(min=1, max=3600, help="Seconds to wait.")] = 120,
    as_json: Json = False,
) -> None:
    """Send a test card, and wait for its answer."""
    from ..actions import trial_card
    from ..store import configs
    from ..system.wake import wake

    with session() as now:
        names = (notifier,) if notifier else configs.current(now.log).notify
        if not names:
            raise BadInput("`notify` in config.toml is empty; name a notifier there")
        answerable = any(one.converses or one.has_buttons for one in _notifiers(now, names).values())
        card = trial_card.send(now.log, names, answerable)
        wake(now.home)
        try:
            within(timeout, lambda: trial_card.progress(now.log, card)["settled"])
            if answerable and trial_card.progress(now.log, card)["delivered"]:
                typer.echo("The card is delivered. Answer it there.", err=as_json)
                within(timeout, lambda: trial_card.progress(now.log, card)["answered"])
        finally:
            outcome = trial_card.progress(now.log, card)
            trial_card.withdraw(now.log, card)
    if not outcome["delivered"]:
        raise AutoloopError(
            f"the card was not delivered: {outcome['error'] or 'it is still waiting; see `autoloop status`'}"
        )
    if answerable and not outcome["answered"]:
        raise AutoloopError(
            f"the card was delivered, but no answer came in {timeout} s; see `autoloop status`"
        )
    told = "It was answered." if answerable else "The card is delivered. No answer can come back that way."
    show(as_json, {key: outcome[key] for key in ("card", "delivered", "answered")}, told)


def _notifiers(now: Session, names: tuple[str, ...] | None) -> "dict[str, Notifier]":
    """None stands for all that work. The daemon holds their connections, so it has to run."""
    from ..api.settings import suggestion
    from ..host.plugins import Plugins
    from ..store import configs

    known, plugins = {one.name: one for one in configs.current(now.log).notifiers}, Plugins()
    for name in names or ():
        if name not in known:
            raise BadInput(f"the configuration has no notifier {name[:80]!r}; {suggestion(name, known)}")
    if not now.daemon:
        raise AutoloopError(f"this needs the daemon.{now.if_down('try again')}")
    return {name: plugins.notifier(known[name]) for name in names or known if names or not known[name].error}
