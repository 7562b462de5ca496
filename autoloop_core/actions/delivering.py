"""The outbox's side that faces people: which message goes next, what it says, and where it goes instead."""

from collections.abc import Callable, Collection, Sequence

from ..decide import sending as decide
from ..model.chat import LOCAL, Message, parts_of
from ..model.errors import BadInput
from ..model.facts import StepDone, StepFailed, StepForwarded, StepQueued
from ..model.ids import card_id
from ..model.outbox import CARD_KINDS, Sent, Step, StepKind, line_to
from ..store import cards, chats, configs, outbox
from ..store.log import Log
from ..text import messages
from ..text.terminal import safe
from . import sending, tickets
from .recording import record


def say(log: Log, chat: str, text: str) -> None:
    log.append(StepQueued(line_to(chat, _new_key(log), text)))


def show(log: Log, chat: str, number: int) -> None:
    """Send a card to a chat that asks for it, whatever the hour. A copy that waits gives way."""
    lane = card_id(number)
    copies = (one.step for one in outbox.of_lane(log, lane))
    forward(log, [step for step in copies if step.to == chat and step.kind in CARD_KINDS], ())
    log.append(StepQueued(Step("notifier", chat, _new_key(log), lane, "awaited", {"card": number})))


def _new_key(log: Log) -> str:
    return f"{log.now:.0f}-f{log.last_seq()}"


def next_parcel(log: Log, chat: str, notices: bool, passed: Collection[str]) -> list[Step]:
    """The steps of the next message, but for those whose keys are `passed`.

    The chat's replies wait behind no backlog of cards, and cards behind no updates.
    """

    def oldest(kinds: Sequence[StepKind], most: int = 1) -> list[Step]:
        found = outbox.oldest(log, chat, kinds, most + len(passed))
        return [step for step in found if step.key not in passed][:most]

    if replies := oldest(("line", "awaited")):
        return replies
    is_local = parts_of(chat)[0] in LOCAL
    allowed = decide.NOTICES if is_local else decide.notices_allowed(configs.current(log), log.clock())
    told = oldest(allowed, decide.MOST_FOLDED) if notices else []
    return decide.parcel(told, next(iter(oldest(("question",))), None)) or oldest(("update",))


def begin(log: Log, steps: Sequence[Step], converses: bool) -> tuple[list[Step], Message | None]:
    """Those that are still wanted, and their message."""
    with log.writing():
        wanted, config = [step for step in steps if sending.begin(log, step)], configs.current(log)
        if not wanted:
            return [], None
        if wanted[0].kind == "line":
            return wanted, Message(safe(wanted[0].details["text"]), language=config.language)
        if len(wanted) > 1:
            return wanted, messages.fold(
                [cards.get(log, step.details["card"]) for step in wanted], config, converses
            )
        return wanted, message_of(log, wanted[0].details["card"], parts_of(wanted[0].to)[0], converses)


def message_of(log: Log, number: int, notifier: str, converses: bool) -> Message:
    stored = cards.get(log, number)
    message = messages.of_card(stored, configs.current(log), converses)
    asks = stored.state == "open" and stored.card.kind == "question"
    return message._replace(ticket=tickets.issue(log, notifier, stored)) if asks else message


def arrived(log: Log, steps: Sequence[Step], message: str | None) -> None:
    """A fold's id is not kept, since a reply to it names no one card."""
    with log.writing():
        sent = Sent(message=message if len(steps) == 1 else None)
        for step in steps:
            log.append(StepDone(*step[:3], sent, step.details["card"] if step.kind in CARD_KINDS else None))


def failed(log: Log, steps: Sequence[Step], error: str) -> None:
    """An error may differ at every try, so only a step's first is logged. `status` has the latest."""
    with log.writing():
        for step in steps:
            if (before := outbox.find(log, step)) and before.error is None:
                log.append(StepFailed(*step[:3], error))


def forward(log: Log, steps: Sequence[Step], destinations: Sequence[str]) -> None:
    """Only cards go elsewhere. The rest belongs to the place that it was for."""
    with log.writing():
        record(
            log,
            (
                StepForwarded(*step[:3], tuple(destinations) if step.kind in CARD_KINDS else ())
                for step in steps
            ),
        )


def hand_out(log: Log, notifier: str) -> BadInput | None:
    """What waits for a notifier that people write to goes to each of them.

    The error is returned and not raised, so that the caller's transaction keeps the fact of it.
    """
    if people := [person.chat for person in chats.people(log, notifier)]:
        forward(log, _waiting(log, notifier), people)
        return None
    nobody = BadInput("nobody is paired with it; run `autoloop pair`")
    failed(log, outbox.unfailed(log, notifier), str(nobody))
    return nobody


def strays(log: Log, is_open: Callable[[str], bool]) -> list[str]:
    """The chats that something waits for in vain. A closed terminal keeps it while there is nowhere else."""
    config = configs.current(log)
    names, found = {notifier.name for notifier in config.notifiers}, []
    for chat in outbox.chats(log):
        notifier, person = parts_of(chat)
        if notifier in LOCAL:
            gone = bool(_instead(log, chat) and outbox.oldest(log, chat, CARD_KINDS, 1)) and not is_open(chat)
        else:
            gone = notifier not in names or (person is not None and not chats.is_paired(log, chat))
        found += [chat] if gone else []
    return found


def reroute(log: Log, chat: str) -> None:
    """A line of talk waits for its terminal to open again."""
    keeps_lines = parts_of(chat)[0] in LOCAL
    steps = [step for step in _waiting(log, chat) if step.kind in CARD_KINDS or not keeps_lines]
    forward(log, steps, _instead(log, chat))


def _instead(log: Log, chat: str) -> Sequence[str]:
    """Of the cards that go to one person, most are a loop's."""
    config = configs.current(log)
    is_person = parts_of(chat)[1] is not None
    return config.loops.profiles[0].notify if is_person and config.loops.profiles else config.notify


def _waiting(log: Log, chat: str) -> list[Step]:
    return [waiting.step for waiting in outbox.waiting(log, "notifier", chat)]
