"""Messages as DingTalk's text, and questions as Markdown whose links serve as buttons."""

import re
from urllib.parse import quote

from autoloop_core.api import Message, one_line, plain
from autoloop_core.api.bots import inert, widened

# Following such a link makes the client send its words to the robot, as the person.
_SAY = "dtmd://dingtalkclient/sendMessage?content="
_CLIENT_LINK = re.compile(r"(dtmd|dingtalk):(?=\S)", re.IGNORECASE)


def text(message: Message) -> str:
    return _without_client_links(plain(message))


def question(message: Message) -> dict[str, str]:
    """The title is what the list of chats shows."""
    # Among options that are numbers, # says that the place is meant.
    mark = "#" if any(option.rstrip(".!。").isdecimal() for option in message.options) else ""
    links = [
        f"[{number}. {_label(option)}]({_SAY}{quote(f'{message.card} {mark}{number}')})"
        for number, option in enumerate(message.options, 1)
    ]
    blocks = [_markdown(message.title), _markdown(message.text), *links, _markdown(message.footer)]
    preview = _markdown(one_line(message.title or message.text, 60))
    return {"title": preview or message.card or "", "text": "\n\n".join(filter(None, blocks))}


def _label(option: str) -> str:
    return re.sub(r"[\[\]<]", lambda found: widened(found[0]), _markdown(" ".join(option.split())))


def _markdown(words: str) -> str:
    # A single line break shows only after two spaces.
    return re.sub(r"(?<=.)\n(?=.)", "  \n", inert(_without_client_links(words)))


def _without_client_links(words: str) -> str:
    return _CLIENT_LINK.sub(rf"\1{widened(':')}", words)
