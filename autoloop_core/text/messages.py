"""Cards as the messages that a notifier sends."""

from collections.abc import Sequence

from ..model.card import PROPOSALS, CardView, StoredCard
from ..model.chat import Message
from ..model.config import Config
from .chat import line
from .terminal import one_line, safe
from .views import card_view

_MOST_LISTED = 15


def _view(stored: StoredCard, config: Config) -> CardView:
    return card_view(stored, config)


def of_card(stored: StoredCard, config: Config, converses: bool) -> Message:
    """Every footer ends with the card's id, by which a reply that quotes it is placed."""
    view, topic = _view(stored, config), stored.card.topic
    asks = view.kind == "question" and view.state == "open"
    if view.kind == "notice":
        footer = line(config.language, "how_to_reply", card=view.id) if converses and view.run else view.id
    elif asks:
        how = (
            topic
            if topic in PROPOSALS
            else "choice"
            if topic != "ask"
            else "any"
            if view.options
            else "words"
        )
        footer = line(config.language, f"how_{how}" if converses else "command_answer", card=view.id)
    else:
        footer = f"{line(config.language, view.state, answer=one_line(view.answer or '', 200))} ({view.id})"
    options = tuple(one_line(option, 2000) for option in view.options) if asks else ()
    typed = asks and topic == "ask"
    return Message(
        safe(view.text), one_line(view.title, 500), options, footer, view.id, None, typed, config.language
    )


def fold(notices: Sequence[StoredCard], config: Config, converses: bool) -> Message:
    """The newest are listed, since they say how things stand."""
    views = [_view(stored, config) for stored in notices[-_MOST_LISTED:]]
    lines = [f"{view.id} {one_line(view.title, 80)} | {one_line(view.text, 100)}" for view in views]
    if earlier := len(notices) - len(views):
        lines.insert(0, line(config.language, "earlier", count=earlier))
    return Message(
        "\n".join(lines),
        line(config.language, "folded", count=len(notices)),
        footer=line(config.language, "how_to_unfold" if converses else "command_unfold"),
        language=config.language,
    )


def closing(stored: StoredCard, config: Config, late: bool) -> str:
    """For whoever has just answered it, or tried to."""
    view = _view(stored, config)
    key = "taken" if not late else "late" if view.state == "answered" else "too_late"
    return line(config.language, key, card=view.id, answer=one_line(view.answer or "", 80))
