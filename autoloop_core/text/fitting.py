"""A message as plain text, and cut to a platform's size."""

from bisect import bisect_right
from collections.abc import Callable

from ..model.chat import Message

_GAP = " […] "
_LEAST_TEXT = 120


def plain(message: Message) -> str:
    options = "\n".join(f"{number}. {option}" for number, option in enumerate(message.options, 1))
    return "\n\n".join(filter(None, (message.title, message.text, options, message.footer)))


def fitted(message: Message, fits: Callable[[Message], bool]) -> Message:
    """The most of a message that `fits`. The text gives way first, and no option or footer is left out."""
    if fits(message):
        return message

    def longest(cut: Callable[[int], Message], most: int) -> Message:
        return cut(max(0, bisect_right(range(most + 1), False, key=lambda length: not fits(cut(length))) - 1))

    def with_text(length: int) -> Message:
        return message._replace(text=_without_middle(message.text, length))

    def with_all(length: int) -> Message:
        return message._replace(
            text=_without_middle(message.text, min(length, _LEAST_TEXT)),
            title=_without_middle(message.title, length),
            options=tuple(_without_middle(option, length) for option in message.options),
        )

    if fits(with_text(_LEAST_TEXT)):
        return longest(with_text, len(message.text))
    return longest(with_all, max(map(len, (message.text, message.title, *message.options))))


def _without_middle(text: str, length: int) -> str:
    """A card begins with its summary and ends with its question, so both ends are kept."""
    if len(text) <= length + len(_GAP):
        return text
    return text[: (length + 1) // 2] + _GAP + text[len(text) - length // 2 :]
