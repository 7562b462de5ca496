"""Messages as WeCom's text and Markdown, and a question's buttons as a template card."""

import re
from collections.abc import Callable
from typing import Any

from autoloop_core.api import Click, Clicked, Message, fitted, one_line, plain
from autoloop_core.api.bots import inert, size, widened

Json = dict[str, Any]
TEXT_BYTES, MARKDOWN_BYTES = 2048, 20_000
_MOST_BUTTONS = 6
_LONGEST_TITLE, _LONGEST_TEXT, _LONGEST_LABEL = 26, 112, 10
# Even in text, <@name> is a mention and <a href> a link.
_TAG = re.compile(r"<(?=\s*@|/?a\b)", re.IGNORECASE)
_CLIENT_LINK = re.compile(r"(wxwork|weixin):(?=\S)", re.IGNORECASE)


def text(message: Message) -> str:
    return _within(TEXT_BYTES, message, lambda shown: _harmless(plain(shown)))


def markdown(message: Message, most_bytes: int) -> str:
    return _within(most_bytes, message, lambda shown: inert(_harmless(plain(shown))))


def buttons(message: Message, task: str) -> Json:
    """A card has room for few words, so it follows the question's own message."""
    keys = [
        _button(f"{number}. {option}", f"{message.ticket}:{number}")
        for number, option in enumerate(message.options[:_MOST_BUTTONS], 1)
    ]
    return _card(message.title or message.text, message.footer, keys, task)


def after_click(clicked: Clicked, key: str, task: str) -> Json:
    """The card keeps its type, which needs a button. Pressing that one only repeats the click."""
    message = clicked.message or Message("")
    if message.ticket and message.options:
        return buttons(message, task) | {"sub_title_text": _line(clicked.note, _LONGEST_TEXT)}
    outcome = message.footer if clicked.state == "taken" else ""
    title = message.title or message.text or clicked.note
    return _card(title, outcome or clicked.note, [_button("✓", key)], task)


def click_of(key: str, person: str) -> Click | None:
    found = re.fullmatch(r"([A-Za-z0-9-]+):([0-9])", key)
    return Click(found[1], option=int(found[2]), person=person) if found and person else None


def _card(title: str, words: str, keys: list[Json], task: str) -> Json:
    card = {"card_type": "button_interaction", "main_title": {"title": _line(title, _LONGEST_TITLE) or "?"}}
    below = {"sub_title_text": _line(words, _LONGEST_TEXT)} if words else {}
    return {**card, **below, "button_list": keys, "task_id": task}


def _button(label: str, key: str) -> Json:
    return {"text": _line(label, _LONGEST_LABEL), "style": 1, "key": key}


def _line(words: str, most: int) -> str:
    return _harmless(one_line(words, most))


def _within(most_bytes: int, message: Message, render: Callable[[Message], str]) -> str:
    return render(fitted(message, lambda shorter: size(render(shorter)) <= most_bytes))


def _harmless(words: str) -> str:
    return _CLIENT_LINK.sub(rf"\1{widened(':')}", _TAG.sub(widened("<"), words))
