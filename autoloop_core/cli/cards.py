"""cards, answer and dismiss."""

import sys
from typing import TYPE_CHECKING, Annotated

import typer

from ..model.errors import BadInput
from ..text.terminal import one_line
from .output import Json, count, indented, say, show, working
from .session import Session, for_the_person, session

if TYPE_CHECKING:
    from ..model.card import CardView

# A week of a frequent loop's results would scroll the questions away.
MOST_NOTICES = 30


def cards(
    every: Annotated[bool, typer.Option("--all", help="Every card, closed ones too.")] = False,
    as_json: Json = False,
) -> None:
    """Show the open questions and notices."""
    from ..actions.overview import card_list
    from ..store.cards import count_open

    with session() as now:
        found = card_list(now.log, every, -1 if as_json else MOST_NOTICES)
        unshown = 0 if every else count_open(now.log, "notice") - MOST_NOTICES
    if as_json or not found:
        return show(
            as_json,
            [card._asdict() for card in found],
            "There are no cards." if every else "No card is open.",
        )
    for card in found:
        print_card(card)
    if unshown > 0:
        say(f"Left out: {count(unshown, 'earlier notice')}, which `autoloop cards --all` shows.")
    asked = any(card.kind == "question" and card.state == "open" for card in found)
    return say(
        "Answer with `autoloop answer`." if asked else "Close the notices with `autoloop dismiss --notices`."
    )


def print_card(card: "CardView") -> None:
    state = "" if card.state == "open" else f", {card.state}"
    origin = f", from {card.run}" if card.run else ""
    colour = "yellow" if card.kind == "question" else None
    say(f"{card.id}  {one_line(card.title, 500)}  ({card.kind}{state}{origin})", colour, bold=True)
    indented(card.text)
    for number, option in enumerate(card.options, 1):
        indented(f"{number}. {one_line(option, 2000)}", "      ")
    if card.answer:
        indented(f"Answer: {card.answer}")
    say()


def answer(
    card: Annotated[str | None, typer.Argument(help="Without it, go through the open questions.")] = None,
    number: Annotated[str | None, typer.Argument(help="An option, counting from 1.")] = None,
    text: Annotated[str | None, typer.Option(help="An answer in your own words.")] = None,
    wait: Annotated[bool, typer.Option("--wait", help="First wait for the work under way to ask.")] = False,
    as_json: Json = False,
) -> None:
    """Answer a question."""
    from ..actions import answering, overview
    from ..decide.cards import require_open
    from ..model.ids import number_of
    from ..store import cards as stored

    for_the_person("answer")
    if card is None and (text is not None or as_json):
        raise BadInput("no card is named; give its id, which `autoloop cards` shows")
    if number is not None and not _is_number(number):
        raise BadInput(f"{number[:40]!r} is no option's number; for your own words use --text")
    with session() as now:
        if card is None:
            if wait:
                _await_question(now)
            return walk(
                now, [found for found in overview.card_list(now.log, False) if found.kind == "question"]
            )
        which = number_of("card", card)
        if number is None and text is None and sys.stdin.isatty() and not as_json:
            require_open(stored.get(now.log, which))
            return walk(now, [overview.one_card(now.log, which)])
        view = answering.answer(now.log, which, None if number is None else int(number), text)
        return show(as_json, view._asdict(), _answered(now, view))


def _await_question(now: Session) -> None:
    """It ends when nothing more can ask, and then shows what came in a question's place."""
    from ..actions import overview
    from ..system.waiting import within
    from ..system.wake import daemon_is_running, wake

    def settled() -> bool:
        return not (daemon_is_running(now.home) and overview.may_soon_ask(now.log))

    wake(now.home)
    with working("Waiting for the agent"):
        within(float("inf"), settled)
    found = overview.card_list(now.log, False)
    if found and all(card.kind == "notice" for card in found):
        print_card(found[-1])
    if hint := now.if_down("work starts only"):
        say(hint.strip())


def _is_number(text: str) -> bool:
    return text.strip().isdecimal() and len(text) < 10


def _answered(now: Session, card: "CardView") -> str:
    from ..model.ids import number_of
    from ..store import runs

    held = now.if_held([runs.row(now.log, number_of("run", card.run)).rule]) if card.run else ""
    answer = one_line(card.answer or "").rstrip(".")
    return f"Answered {card.id}: {answer}.{now.if_down('the work goes on')}{held}"


def walk(now: Session, questions: "list[CardView]") -> None:
    if not questions:
        say("No question is open.")
    for question in questions:
        print_card(question)
        try:
            ask_until_answered(now, question)
        except EOFError:
            say("\nThe rest stay open.")
            return


def ask_until_answered(now: Session, question: "CardView") -> bool:
    """Read an answer from stdin, and say whether one was given."""
    from ..actions import answering, overview
    from ..model.ids import number_of
    from ..system.wake import wake

    which = number_of("card", question.id)
    hint = "A number, your own words" if question.options else "Your answer"
    while overview.one_card(now.log, which).state == "open":
        typed = input(f"{hint}, or Enter to skip: ")
        if not typed.strip():
            return False
        choice = (int(typed), None) if question.options and _is_number(typed) else (None, typed)
        try:
            say(_answered(now, answering.answer(now.log, which, *choice)) + "\n")
        except BadInput as error:
            say(str(error), "red")
        else:
            wake(now.home)
    return True


def dismiss(
    names: Annotated[list[str] | None, typer.Argument(metavar="[CARD]...")] = None,
    notices: Annotated[bool, typer.Option("--notices", help="Every open notice.")] = False,
    as_json: Json = False,
) -> None:
    """Close cards without an answer. A question's thread is free again."""
    from ..actions import answering
    from ..model.ids import card_id, number_of

    for_the_person("dismiss")
    if bool(names) == notices:
        raise BadInput("say what to close: give cards, or --notices")
    with session() as now:
        closed = answering.dismiss(now.log, [number_of("card", name) for name in names] if names else None)
    show(as_json, {"dismissed": list(map(card_id, closed))}, f"Dismissed {count(len(closed), 'card')}.")
