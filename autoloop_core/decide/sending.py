"""What goes to a chat next. A question is never held or folded, since work waits for its answer."""

from collections.abc import Sequence

from ..model.calendar import local
from ..model.config import Config
from ..model.outbox import Step, StepKind

MOST_FOLDED = 500
_MOST_SENT_SINGLY = 3
NOTICES: tuple[StepKind, ...] = ("notice", "alarm")


def is_quiet(config: Config, now: float) -> bool:
    if not config.quiet:
        return False
    (begin, end), clock = config.quiet, local(now, config.timezone)
    return (60 * clock.hour + clock.minute - begin) % 1440 < (end - begin) % 1440


def notices_allowed(config: Config, now: float) -> tuple[StepKind, ...]:
    return ("alarm",) if is_quiet(config, now) else NOTICES


def parcel(notices: Sequence[Step], question: Step | None) -> list[Step]:
    """The steps of the next message. Cards go in the order that they were opened in."""
    if question and not (notices and notices[0].details["card"] < question.details["card"]):
        return [question]
    return list(notices if len(notices) > _MOST_SENT_SINGLY else notices[:1])


def key_of(steps: Sequence[Step]) -> str:
    """A fold that has grown is a new message, or the platform would take it for a repeat."""
    return steps[0].key if len(steps) == 1 else f"{steps[-1].key}-of-{len(steps)}"
