"""DingTalk: its REST calls, its custom robot and Stream mode."""

import hmac
import json
import re
import time
from base64 import b64encode
from urllib.parse import unquote

from .fake_platform import (
    APP_ID,
    APP_SECRET,
    GROUP,
    ROBOT_KEY,
    SIGNING_SECRET,
    FakePlatform,
    Received,
    rendered,
)

MESSAGES = "/v1.0/im/bot/messages/get"
SAY = "dtmd://dingtalkclient/sendMessage?content="


def shown(text, markdown=False):
    """A client makes a link of a bare address too."""
    message = rendered(text, SAY) if markdown else Received(text)
    message.markup += re.findall("(?i)(?:dtmd|dingtalk)://", message.text)
    return message


class FakeDingTalk(FakePlatform):
    """A message's reply address works while it is in `sessions`."""

    use, id_key, secret_key = "dingtalk", "client_id", "client_secret"
    robot_path = f"/robot/send?access_token={ROBOT_KEY}"

    def __init__(self):
        self.sessions = {}
        super().__init__()

    def say(self, person, text, reply_to=None, group=False, id=None, **fields):
        now, session = int(time.time() * 1000), f"canary-session-{next(self.ids)}"
        self.sessions[session] = person
        self.secrets.append(session)
        message = {
            "msgId": id or f"msg{next(self.ids)}",
            "msgtype": "text",
            "text": {"content": f" {text}"},
            "senderStaffId": person,
            "senderId": f"$:opaque:{person}",
            "senderNick": person.title(),
            "conversationId": f"cid-{person}",
            "conversationType": "2" if group else "1",
            "robotCode": APP_ID,
            "createAt": now,
            "sessionWebhook": f"{self.url}/robot/sendBySession?session={session}",
            "sessionWebhookExpiredTime": now + 90 * 60_000,
        }
        if "msgtype" in fields:
            del message["text"]
        if reply_to:
            message["originalProcessQueryKey"] = reply_to.id
            message["text"] |= {"isReplyMsg": True, "repliedMsg": {"content": {"text": reply_to.text}}}
        return self.exchange("CALLBACK", MESSAGES, message | fields)

    def press(self, message, number, person, wait=True):
        self.say(person, unquote(message.wire.links[number - 1].removeprefix(SAY)))
        return ""

    def exchange(self, kind, topic, data):
        """The data of the frame's acknowledgement."""
        reply = self.reply_to(self._frame(kind, topic, data))
        assert (reply["code"], reply["headers"]["contentType"]) == (200, "application/json")
        return json.loads(reply["data"])

    def ask_to_reconnect(self):
        with self.changed:
            self._frame("SYSTEM", "disconnect", {"reason": "connection is expired"})
            self.socket = None

    def _frame(self, kind, topic, data):
        key, now = f"f{next(self.ids)}", str(int(time.time() * 1000))
        headers = {"topic": topic, "messageId": key, "contentType": "application/json", "time": now}
        self.push({"specVersion": "1.0", "type": kind, "headers": headers, "data": json.dumps(data)})
        return key

    def heard(self, socket, data):
        reply = json.loads(data)
        self.replies[reply["headers"]["messageId"]] = reply

    def admits(self, query):
        return query.get("ticket") in self.tickets and not self.tickets.remove(query["ticket"])

    def rest(self, request):
        body = request.body
        if request.path == "/v1.0/gateway/connections/open":
            if (body["clientId"], body["clientSecret"]) != (APP_ID, APP_SECRET):
                return 401, {"code": "authFailed", "message": "鉴权失败"}
            if {"type": "CALLBACK", "topic": MESSAGES} not in body["subscriptions"]:
                return 400, {"code": "invalidParameter", "message": "subscriptions"}
            return 200, {"endpoint": f"{self.socket_url}/connect", "ticket": self.issue(self.tickets)}
        if request.path == "/v1.0/oauth2/accessToken":
            if body != {"appKey": APP_ID, "appSecret": APP_SECRET}:
                return 400, {"code": "invalidClientIdOrSecret", "message": "无效的clientId或者clientSecret"}
            return 200, {"accessToken": self.issue(self.tokens), "expireIn": 7200}
        routes = {
            "/v1.0/robot/oToMessages/batchSend": self._direct,
            "/robot/sendBySession": self._by_session,
            "/robot/send": self._robot,
        }
        return self.in_trouble() or routes[request.path](request)

    def _direct(self, request):
        body, token = request.body, request.headers["x-acs-dingtalk-access-token"]
        if token not in self.tokens:
            return 400, {"code": "InvalidAuthentication", "message": f"不合法的access_token {token}"}
        if body["robotCode"] != APP_ID or len(body["msgParam"].encode()) > 15_000:
            return 400, {"code": "invalidParameter", "message": "robotCode or msgParam"}
        content, markdown = json.loads(body["msgParam"]), body["msgKey"] == "sampleMarkdown"
        if not all(content.get(key) for key in (("title", "text") if markdown else ("content",))):
            return 400, {"code": "invalidParameter.msgParam.invalid", "message": "msgParam"}
        (person,) = body["userIds"]
        message = self.deliver(person, shown(content["text" if markdown else "content"], markdown))
        return 200, {"processQueryKey": message.id, "invalidStaffIdList": [], "flowControlledStaffIdList": []}

    def _by_session(self, request):
        if request.query["session"] not in self.sessions:
            return 200, {"errcode": 300001, "errmsg": "session 不存在"}
        return self._post(self.sessions[request.query["session"]], request)

    def _robot(self, request):
        query = request.query
        if query["access_token"] != ROBOT_KEY:
            return 200, {"errcode": 300005, "errmsg": f"token {query['access_token']} is not exist"}
        signed = f"{query.get('timestamp')}\n{SIGNING_SECRET}".encode()
        sign = b64encode(hmac.digest(SIGNING_SECRET.encode(), signed, "sha256")).decode()
        if query.get("sign") != sign or abs(int(query["timestamp"]) / 1000 - time.time()) > 3600:
            return 200, {"errcode": 310000, "errmsg": "sign not match"}
        return self._post(GROUP, request)

    def _post(self, person, request):
        if request.size > 20_000:
            return 200, {"errcode": 460101, "errmsg": "message too long, exceed 20000 bytes"}
        body, markdown = request.body, request.body["msgtype"] == "markdown"
        message = shown(body["markdown"]["text"] if markdown else body["text"]["content"], markdown)
        message.markup += ["everyone"] if body.get("at", {}).get("isAtAll") else []
        self.deliver(person, message)
        return 200, {"errcode": 0, "errmsg": "ok"}
