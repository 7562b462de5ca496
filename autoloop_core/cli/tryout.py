"""try: the whole cycle in a home of its own, with a real daemon."""

import os
import sys
import time
from collections.abc import Iterator
from contextlib import contextmanager, redirect_stdout, suppress
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

import typer

from ..model.errors import AutoloopError
from ..system.home import Home
from .cards import ask_until_answered, print_card
from .history import print_why
from .output import Json, say, show
from .session import Session, session

if TYPE_CHECKING:
    from subprocess import Popen

    from ..model.card import CardView

MOST_QUESTIONS = 3


def try_(
    agent: Annotated[str, typer.Option(help="The demo is scripted, and needs no account.")] = "demo",
    as_json: Json = False,
) -> None:
    """See the whole cycle, in a temporary home. The answer is read from stdin."""
    with redirect_stdout(sys.stderr if as_json else sys.stdout):
        view = _cycle(agent)
    show(as_json, view, "\nThat home was temporary, and is gone. `autoloop init` makes your own.")


def _cycle(agent: str) -> dict[str, Any]:
    from tempfile import TemporaryDirectory

    from ..actions import explaining, intake
    from ..host.config.starter import Choices, write_starter
    from ..host.plugins import Plugins
    from ..model.event import CLI_SOURCE

    with TemporaryDirectory(prefix="autoloop-try-") as folder:
        home = Home.at(Path(folder))
        write_starter(home, Choices(agent), Plugins())
        with _daemon(home) as daemon, session(home) as now:
            say(f"1. An event arrives, and a rule hands it to the agent `{agent}`.\n", bold=True)
            intake.submit(now.log, CLI_SOURCE, {"type": "hello", "subject": "tryout"})
            card = _next_card(now, daemon, None)
            for _ in range(MOST_QUESTIONS):
                if card.kind == "question":
                    _put_question(now, daemon, card)
                    card = _next_card(now, daemon, card)
            print_card(card)
            say("`autoloop why` tells the whole story:\n", bold=True)
            view = explaining.why(now.log, home, 1, True)
            print_why(view)
    if view["runs"][-1]["outcome"] != "done":
        raise AutoloopError(f"the try did not finish: {card.title}")
    return view


@contextmanager
def _daemon(home: Home) -> "Iterator[Popen[bytes]]":
    from ..actions.requests import ask_to_stop
    from ..system import spawn
    from ..system.wake import daemon_is_running

    argv, env = [sys.executable, "-P", "-m", "autoloop_core", "serve"], os.environ | home.variables
    with (
        (home.data / "daemon.log").open("wb") as output,
        spawn.start(argv, env=env, output=output) as daemon,
    ):
        try:
            while not daemon_is_running(home):
                _pause(home, daemon)
            yield daemon
        finally:
            if daemon_is_running(home):
                # Windows has no signal that would let it close its files first.
                with session(home) as now:
                    ask_to_stop(now.log)
            else:
                daemon.terminate()


def _pause(home: Home, daemon: "Popen[bytes]") -> None:
    if daemon.poll() is not None:
        raise AutoloopError(f"the daemon ended: {(home.data / 'daemon.log').read_text('utf-8')[-500:]}")
    time.sleep(0.02)


def _next_card(now: Session, daemon: "Popen[bytes]", last: "CardView | None") -> "CardView":
    from ..actions.overview import card_list
    from ..system.wake import wake

    wake(now.home)
    while not (found := [card for card in card_list(now.log, False) if not last or card.id != last.id]):
        _pause(now.home, daemon)
    return found[0]


def _put_question(now: Session, daemon: "Popen[bytes]", card: "CardView") -> None:
    import psutil

    from ..actions import answering
    from ..model.ids import number_of

    say("2. The agent has asked a question, and exited.\n", bold=True)
    print_card(card)
    # On Windows our child is a launcher with a hidden console, and the daemon is among its children.
    alive = len(psutil.Process(now.log.mark("daemon")["pid"]).children(recursive=True))
    say(f"Agent processes alive while the question is open: {alive}\n", "red" if alive else "green")
    answered = False
    with suppress(EOFError):
        answered = ask_until_answered(now, card)
    if not answered:
        say("\nNo answer came. A real question would stay open; this try goes on with the first choice.\n")
        answering.answer(
            now.log, number_of("card", card.id), *((1, None) if card.options else (None, "Your choice."))
        )
    say("3. The answer resumes the same conversation, in a new process.\n", bold=True)
