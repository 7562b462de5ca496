"""Messages as card JSON 2.0. All words go in `plain_text`, the one place where Feishu reads no markup."""

from collections.abc import Awaitable, Callable
from typing import Any

from autoloop_core.api import Click, Message, fitted, one_line
from autoloop_core.api.bots import Reply, as_json, size
from autoloop_core.api.document import Doc

Json = dict[str, Any]
REJECTED = 230099
FILTERED = (230022, 230028)
# A phone shows one line of a button, and two of a title.
_LONGEST_LABEL, _LONGEST_TITLE = 30, 100
_LONGEST_ANSWER = 1000
# The click of a form's button may carry no value, so the ticket travels in the text box's name.
_BOX = "answer_"
_WORDS = {
    "en": ("Answer in your own words", "Send", "The content filter refused this text. See `autoloop cards`."),
    "ja": (
        "自由に回答",
        "送信",
        "本文はコンテンツフィルターに拒否されました。`autoloop cards` で確認できます。",
    ),
    "zh": ("输入你的回答", "发送", "正文被内容过滤拦截，请用 `autoloop cards` 查看。"),
}


def card(message: Message, most_bytes: int) -> Json:
    """It is measured as a string inside JSON, which is how an app sends it."""
    return _card(fitted(message, lambda shorter: size(as_json(as_json(_card(shorter)))) <= most_bytes))


async def offer(message: Message, send: Callable[[Message], Awaitable[Reply]]) -> Reply:
    """What Feishu refuses for its layout or its words goes again with less, or it would never arrive."""
    withheld = _words(message)[2]
    reply = await send(message)
    if reply.body["code"].value == REJECTED:
        message = message._replace(ticket=None)
        reply = await send(message)
    if reply.body["code"].value in FILTERED:
        reply = await send(message._replace(text=withheld))
    if reply.body["code"].value in FILTERED:
        reply = await send(Message(withheld, message.card or ""))
    return reply


def click_of(event: Doc) -> Click | None:
    person, action = event["operator"]["open_id"].text, event["action"]
    if not person:
        return None
    if ticket := action["value"]["ticket"].text:
        return Click(ticket, option=action["value"]["option"].number, person=person)
    form = action["form_value"]
    for name in form.value if isinstance(form.value, dict) else ():
        if name.startswith(_BOX):
            return Click(Doc(name).text.removeprefix(_BOX), text=form[name].text, person=person)
    return None


def _card(message: Message) -> Json:
    labels = [f"{number}. {' '.join(option.split())}" for number, option in enumerate(message.options, 1)]
    title = one_line(message.title, _LONGEST_TITLE)
    elements = [_div(message.title)] if len(message.title) > _LONGEST_TITLE else []
    if message.text.strip():
        elements.append(_div(message.text))
    if labels and (not message.ticket or max(map(len, labels)) > _LONGEST_LABEL):
        elements.append(_div("\n".join(labels)))
    if message.ticket:
        elements += [_button(label, message.ticket, number) for number, label in enumerate(labels, 1)]
    if message.ticket and message.typed:
        elements.append(_form(message))
    if message.footer:
        elements.append(_div(message.footer))
    preview = title or one_line(message.text, _LONGEST_TITLE)
    config = {"update_multi": True, "summary": {"content": preview.replace("<", "＜")}}
    header = {"title": _text(title), "template": "blue" if message.ticket else "grey"}
    return {"schema": "2.0", "config": config, "body": {"elements": elements}} | (
        {"header": header} if title else {}
    )


def _button(label: str, ticket: str, number: int) -> Json:
    return {
        "tag": "button",
        "text": _text(one_line(label, _LONGEST_LABEL)),
        "width": "fill",
        "behaviors": [{"type": "callback", "value": {"ticket": ticket, "option": number}}],
    }


def _form(message: Message) -> Json:
    hint, send, _ = _words(message)
    box = {
        "tag": "input",
        "name": f"{_BOX}{message.ticket}",
        "placeholder": _text(hint),
        "input_type": "multiline_text",
        "max_length": _LONGEST_ANSWER,
        "required": True,
        "width": "fill",
    }
    button = {"tag": "button", "name": "send", "text": _text(send), "form_action_type": "submit"}
    return {"tag": "form", "name": "form", "elements": [box, button]}


def _words(message: Message) -> tuple[str, str, str]:
    return _WORDS.get(message.language, _WORDS["en"])


def _div(content: str) -> Json:
    return {"tag": "div", "text": _text(content)}


def _text(content: str) -> Json:
    return {"tag": "plain_text", "content": content}
