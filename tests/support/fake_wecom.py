"""WeCom: its group robot, and the AI bot's long connection."""

import json
import re
from contextlib import suppress

from websockets.exceptions import ConnectionClosed

from .fake_platform import APP_ID, APP_SECRET, GROUP, ROBOT_KEY, FakePlatform, Received, rendered

OK = {"errcode": 0, "errmsg": "ok"}


def live(text):
    return re.findall(r"(?i)<@|<a\s|wxwork://|weixin://", text)


def refusal(code, words):
    return {"errcode": code, "errmsg": words}


def is_valid(card):
    buttons = card["button_list"]
    return (
        card["card_type"] == "button_interaction"
        and 0 < len(card["main_title"]["title"]) <= 26
        and len(card.get("sub_title_text", "")) <= 112
        and 0 < len({button["key"] for button in buttons}) == len(buttons) <= 6
        and all(0 < len(button["text"]) <= 10 for button in buttons)
        and re.fullmatch(r"[\w@-]{1,128}", card["task_id"], re.ASCII)
    )


def show(card, message):
    words = [message.wire.above, card["main_title"]["title"], card.get("sub_title_text")]
    message.text, message.wire.card = "\n\n".join(filter(None, words)), card
    message.buttons = [button["text"] for button in card["button_list"]]
    message.markup += live(message.text)


class FakeWeCom(FakePlatform):
    """A card counts as part of the message above it. The bot can write only to those in `writers`."""

    use, id_key, secret_key, signs = "wecom", "bot_id", "bot_secret", False
    robot_path = f"/cgi-bin/webhook/send?key={ROBOT_KEY}"

    def __init__(self):
        self.writers, self.tasks, self.clicks, self.pings = set(), set(), {}, 0
        self.markdown_bytes = 20_480
        super().__init__()

    def settings(self, robot=False):
        keys, env = super().settings(robot)
        return keys | ({} if robot else {"url": self.socket_url}), env

    def say(self, person, text, reply_to=None, group=False, id=None, **fields):
        self.writers |= set() if group else {person}
        body = {"msgtype": "text", "text": {"content": text}} | ({"msgid": id} if id else {})
        body |= {"chattype": "group", "chatid": "group-1"} if group else {}
        if reply_to:
            body["quote"] = {"msgtype": "text", "text": {"content": reply_to.wire.above}}
        self.push(self._callback("aibot_msg_callback", person, body | fields))

    def press(self, message, number, person, wait=True, nested=True):
        card = message.wire.card
        click = {"event_key": card["button_list"][number - 1]["key"], "task_id": card["task_id"]}
        event = {"eventtype": "template_card_event"} | ({"template_card_event": click} if nested else click)
        frame = self._callback("aibot_event_callback", person, {"msgtype": "event", "event": event})
        self.clicks[frame["headers"]["req_id"]] = message
        self.push(frame)
        return self.reply_to(frame["headers"]["req_id"]).get("sub_title_text", "") if wait else ""

    def evict(self):
        """As when another program connects."""
        with self.changed:
            event = {"msgtype": "event", "event": {"eventtype": "disconnected_event"}}
            evicted, self.socket = self.connected(), None
            with suppress(ConnectionClosed):
                evicted.send(json.dumps(self._callback("aibot_event_callback", "", event)))

    def _callback(self, command, person, body):
        number = next(self.ids)
        known = {"msgid": f"m{number}", "aibotid": APP_ID, "chattype": "single", "from": {"userid": person}}
        return {"cmd": command, "headers": {"req_id": f"r{number}"}, "body": known | body}

    def opened(self, socket):
        """It counts only once it has subscribed."""

    def heard(self, socket, data):
        frame = json.loads(data)
        command, request, body = frame["cmd"], frame["headers"]["req_id"], frame.get("body")
        if command == "aibot_subscribe":
            answer = self._subscribe(socket, body)
        elif socket is not self.socket:
            answer = refusal(846609, "aibot websocket not subscribed")
        elif command == "ping":
            answer, self.pings = OK, self.pings + 1
        elif command == "aibot_send_msg":
            answer = (self.in_trouble() or (200, None))[1] or self._send(body)
        else:
            answer = self._update(command, request, body)
        if isinstance(answer, dict):
            socket.send(json.dumps({"headers": {"req_id": request}, **answer}))

    def _subscribe(self, socket, body):
        if body != {"bot_id": APP_ID, "secret": APP_SECRET}:
            return refusal(853000, f"invalid bot_id or secret, hint: [{next(self.ids)}]")
        if self.socket:
            self.evict()
        super().opened(socket)
        return OK

    def _send(self, body):
        person, content = body["chatid"], body[body["msgtype"]]
        if person not in self.writers:
            return refusal(846607, "aibot send msg frequency limit exceeded")
        if body["msgtype"] == "markdown":
            if not 0 < len(content["content"].encode()) <= self.markdown_bytes:
                return refusal(40058, "markdown.content exceed max length")
            message = self.deliver(person, rendered(content["content"]))
            message.wire.above = message.text
            message.markup += live(message.text)
            return OK
        if not is_valid(content):
            return refusal(40058, "invalid template_card")
        if content["task_id"] in self.tasks:
            return refusal(42014, "taskid has existed or empty or exceed max len")
        self.tasks.add(content["task_id"])
        show(content, self.received(person)[-1])
        return OK

    def _update(self, command, request, body):
        card, message = body["template_card"], self.clicks.pop(request, None)
        if (command, body["response_type"]) != ("aibot_respond_update_msg", "update_template_card"):
            return refusal(40008, "invalid message type")
        if not (message and is_valid(card) and card["task_id"] == message.wire.card["task_id"]):
            return refusal(846605, "invalid req_id or card")
        show(card, message)
        self.replies[request] = card
        return OK

    def rest(self, request):
        if trouble := self.in_trouble():
            return trouble
        if request.query["key"] != ROBOT_KEY:
            return 200, refusal(
                93000, f"invalid webhook url {request.query['key']}, hint: [{next(self.ids)}]"
            )
        text = request.body["text"]
        if len(text["content"].encode()) > 2048:
            return 200, refusal(40058, "text.content exceed max length 2048")
        self.deliver(
            GROUP, Received(text["content"], markup=live(text["content"]) + text.get("mentioned_list", []))
        )
        return 200, OK
