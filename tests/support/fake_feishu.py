"""Feishu: its REST calls, its custom bot, and its long connection with a protobuf codec of its own."""

import hmac
import json
import time
from base64 import b64decode, b64encode
from io import BytesIO
from urllib.parse import quote

from .fake_platform import APP_ID, APP_SECRET, GROUP, ROBOT_KEY, SIGNING_SECRET, FakePlatform, Received

SERVICE = 7
MESSAGES = "/open-apis/im/v1/messages"
# Card JSON 2.0 refuses a property that it does not know. These are from the vendor's reference.
PROPERTIES = {
    "div": {"text"},
    "markdown": {"content"},
    "button": {"text", "type", "width", "behaviors", "name", "form_action_type"},
    "input": {"name", "placeholder", "input_type", "max_length", "required", "width"},
    "form": {"name", "elements"},
}


def varint(number):
    groups = [number >> shift & 127 for shift in range(0, max(number.bit_length(), 1), 7)]
    return bytes([group | 128 for group in groups[:-1]] + groups[-1:])


def packed(*fields):
    return b"".join(
        varint(number * 8) + varint(value)
        if isinstance(value, int)
        else varint(number * 8 + 2) + varint(len(value)) + value
        for number, value in fields
    )


def unpacked(data):
    stream = BytesIO(data)

    def number():
        (byte,) = stream.read(1)
        return byte if byte < 128 else byte - 128 + 128 * number()

    while stream.tell() < len(data):
        tag = number()
        yield tag // 8, stream.read(number()) if tag % 8 == 2 else number()


def frame(number, method, headers, payload):
    pairs = [(5, packed((1, key.encode()), (2, str(value).encode()))) for key, value in headers.items()]
    return packed(
        (1, number), (2, 2**63 + number), (3, SERVICE), (4, method), *pairs, (8, payload), (9, b"log")
    )


def parsed(data):
    """Its fields by number, and its headers."""
    fields = list(unpacked(data))
    pairs = [dict(unpacked(value)) for number, value in fields if number == 5]
    return dict(fields), {pair[1].decode(): pair[2].decode() for pair in pairs}


def show(card, message):
    """Raises for a card that the reference does not allow."""
    assert card["schema"] == "2.0" and card["config"]["update_multi"]
    assert set(card) <= {"schema", "config", "header", "body"}
    lines, buttons, values, markup, box = [], [], [], [], None

    def words(text, most=None):
        assert text["content"] and len(text["content"]) <= (most or 30_000)
        markup.extend([] if text["tag"] == "plain_text" else [text["tag"]])
        return text["content"]

    lines += [words(card["header"]["title"])] if "header" in card else []
    for element in card["body"]["elements"]:
        for part in (element, *element.get("elements", ())):
            assert set(part) - {"tag"} <= PROPERTIES[part["tag"]]
        if element["tag"] == "button":
            buttons.append(words(element["text"], 100))
            values.append(dict(element["behaviors"][0]["value"]))
        elif element["tag"] == "form":
            box, send = element["elements"]
            assert len({element["name"], box["name"], send["name"]}) == 3
            assert send["form_action_type"] == "submit" and box["max_length"] <= 1000
        else:
            lines.append(words(element.get("text", element)))
    message.text, message.buttons, message.markup = "\n\n".join(lines), buttons, markup
    message.wire.values, message.wire.box = values, box and box["name"]
    return message


def refusal(code, words="refused", status=400):
    return status, {"code": code, "msg": words}


class FakeFeishu(FakePlatform):
    """`forbidden` is a word that its content filter refuses."""

    use, id_key, secret_key = "feishu", "app_id", "app_secret"
    robot_path = f"/open-apis/bot/v2/hook/{ROBOT_KEY}"

    def __init__(self):
        self.ping_seconds, self.pings, self.forbidden, self.by_uuid = 120, 0, None, {}
        super().__init__()

    def say(self, person, text, reply_to=None, group=False, id=None, content=None, pieces=1):
        message = {
            "message_id": id or f"om_{next(self.ids)}",
            "create_time": str(int(time.time() * 1000)),
            "chat_id": f"oc_{person}",
            "chat_type": "group" if group else "p2p",
            "message_type": "post" if content else "text",
            "content": json.dumps(content or {"text": text}, ensure_ascii=False),
        } | ({"parent_id": reply_to.id, "root_id": reply_to.id} if reply_to else {})
        sender = {"sender_id": {"open_id": person}, "sender_type": "user"}
        return self.event("im.message.receive_v1", {"sender": sender, "message": message}, pieces=pieces)

    def press(self, message, number, person, wait=True, **how):
        return self._act(message, person, {"tag": "button", "value": message.wire.values[number - 1]}, **how)

    def submit(self, message, text, person):
        """Answer in the card's text box."""
        action = {"tag": "button", "name": "send", "form_value": {message.wire.box: text}}
        return self._act(message, person, action)

    def _act(self, message, person, action, **how):
        event = {
            "operator": {"open_id": person},
            "action": action,
            "context": {"open_message_id": message.id},
        }
        result = self.event("card.action.trigger", event, **how)
        assert result["code"] == 200
        response = json.loads(b64decode(result["data"]))
        if "card" in response:
            assert response["card"]["type"] == "raw"
            with self.changed:
                show(response["card"]["data"], message)
        return response.get("toast", {}).get("content", "")

    def event(self, kind, event, pieces=1, frame_type="event"):
        """Push it, last piece first, and give the result that its acknowledgement holds."""
        number = next(self.ids)
        header = {"event_id": f"e{number}", "event_type": kind, "app_id": APP_ID}
        payload = json.dumps({"schema": "2.0", "header": header, "event": event}, ensure_ascii=False).encode()
        step = -(-len(payload) // pieces)
        for index in reversed(range(pieces)):
            headers = {
                "type": frame_type,
                "message_id": f"m{number}",
                "trace_id": "t",
                "sum": pieces,
                "seq": index,
            }
            self.push(last := frame(number, 1, headers, payload[index * step : (index + 1) * step]))
        (fields, headers), (pushed, pushed_headers) = self.reply_to(f"m{number}"), parsed(last)
        result = json.loads(fields[8])
        assert [fields[field] for field in (1, 2, 3, 4, 9)] == [pushed[field] for field in (1, 2, 3, 4, 9)]
        assert (headers.pop("biz_rt", "").isdecimal() or result["code"] != 200) and headers == pushed_headers
        return result

    def heard(self, socket, data):
        fields, headers = parsed(data)
        if fields[4] == 1:
            self.replies[headers["message_id"]] = fields, headers
        elif headers == {"type": "ping"} and fields[3] == SERVICE:
            self.pings += 1
            socket.send(frame(0, 0, {"type": "pong"}, json.dumps(self._client_config()).encode()))

    def _client_config(self):
        return {"ReconnectCount": -1, "ReconnectInterval": 120, "ReconnectNonce": 30} | {
            "PingInterval": self.ping_seconds
        }

    def admits(self, query):
        return query.get("ticket") in self.tickets and not self.tickets.remove(query["ticket"])

    def rest(self, request):
        if request.path == "/callback/ws/endpoint":
            if request.body != {"AppID": APP_ID, "AppSecret": APP_SECRET}:
                return refusal(1000040345, "app_id or app_secret is invalid", 200)
            ticket = quote(self.issue(self.tickets))
            url = f"{self.socket_url}/ws/v2?device_id=1&service_id={SERVICE}&ticket={ticket}"
            return 200, {"code": 0, "data": {"URL": url, "ClientConfig": self._client_config()}}
        if request.path == "/open-apis/auth/v3/tenant_access_token/internal":
            if request.body != {"app_id": APP_ID, "app_secret": APP_SECRET}:
                return refusal(10014, "app secret invalid", 200)
            return 200, {"code": 0, "tenant_access_token": self.issue(self.tokens), "expire": 7200}
        try:
            return self.in_trouble() or (self._robot if "/hook/" in request.path else self._message)(request)
        except (AssertionError, KeyError, TypeError):
            return refusal(230099, "Failed to create card content, ext=ErrCode: 200621")

    def _message(self, request):
        body, token = request.body, request.headers["authorization"].removeprefix("Bearer ")
        if token not in self.tokens:
            return refusal(99991663, f"Invalid access token: {token}")
        if request.size > 30_000:
            return refusal(230025)
        if self.forbidden and self.forbidden in body["content"]:
            return refusal(230028)
        card = json.loads(body["content"])
        if request.method == "PATCH":
            known = {f"{MESSAGES}/{message.id}": message for message in self.by_uuid.values()}
            if request.path not in known:
                return refusal(230011, "The message is recalled")
            show(card, known[request.path])
            return 200, {"code": 0, "data": {}}
        if (request.path, request.query) != (MESSAGES, {"receive_id_type": "open_id"}) or len(
            body["uuid"]
        ) > 50:
            return refusal(230001)
        if body["uuid"] not in self.by_uuid:
            self.by_uuid[body["uuid"]] = self.deliver(body["receive_id"], show(card, Received("")))
        return 200, {"code": 0, "data": {"message_id": self.by_uuid[body["uuid"]].id}}

    def _robot(self, request):
        body = request.body
        if request.path != self.robot_path:
            return refusal(19001, f"incoming webhook access token invalid: {request.path}", 200)
        key = f"{body.get('timestamp')}\n{SIGNING_SECRET}".encode()
        signed = body.get("sign") == b64encode(hmac.digest(key, b"", "sha256")).decode()
        if not signed or abs(int(body["timestamp"]) - time.time()) > 3600:
            return refusal(19021, "sign match fail or timestamp is not within one hour", 200)
        if request.size > 20_000 or body["msg_type"] != "interactive":
            return refusal(9499, "Bad Request")
        self.deliver(GROUP, show(body["card"], Received("")))
        return 200, {"code": 0, "msg": "success", "data": {}}
