"""A bot on lark-channel-sdk. It asks a question in reply to a message, and closes it on a click."""

import json
import sys

from lark_channel import Client, EventDispatcherHandler, LogLevel
from lark_channel.api.im.v1.model.create_message_request import CreateMessageRequest
from lark_channel.api.im.v1.model.create_message_request_body import CreateMessageRequestBody
from lark_channel.api.im.v1.model.patch_message_request import PatchMessageRequest
from lark_channel.api.im.v1.model.patch_message_request_body import PatchMessageRequestBody
from lark_channel.event.callback.model.p2_card_action_trigger import P2CardActionTriggerResponse
from lark_channel.ws.client import Client as SocketClient

url, app_id, secret = sys.argv[1:]
messages = Client.builder().app_id(app_id).app_secret(secret).domain(url).build().im.v1.message


def card(words, *labels):
    def text(content):
        return {"tag": "plain_text", "content": content}

    buttons = [
        {
            "tag": "button",
            "text": text(label),
            "behaviors": [{"type": "callback", "value": {"option": number}}],
        }
        for number, label in enumerate(labels, 1)
    ]
    elements = [{"tag": "div", "text": text(words)}, *buttons]
    return {"schema": "2.0", "config": {"update_multi": True}, "body": {"elements": elements}}


def heard(push):
    message, person = push.event.message, push.event.sender.sender_id.open_id
    words = json.loads(message.content)["text"]
    if message.parent_id:
        body = PatchMessageRequestBody.builder().content(json.dumps(card(words))).build()
        reply = messages.patch(
            PatchMessageRequest.builder().message_id(message.parent_id).request_body(body).build()
        )
    else:
        body = CreateMessageRequestBody.builder().receive_id(person).msg_type("interactive").uuid("key")
        body = body.content(json.dumps(card(words, "1. Merge", "2. Wait"))).build()
        reply = messages.create(
            CreateMessageRequest.builder().receive_id_type("open_id").request_body(body).build()
        )
        assert reply.data.message_id
    assert reply.success()


def clicked(push):
    words = f"{push.event.operator.open_id} chose {push.event.action.value['option']}"
    response = {"toast": {"type": "info", "content": "Taken."}, "card": {"type": "raw", "data": card(words)}}
    return P2CardActionTriggerResponse(response)


handler = EventDispatcherHandler.builder("", "").register_p2_im_message_receive_v1(heard)
handler = handler.register_p2_card_action_trigger(clicked).build()
SocketClient(app_id, secret, LogLevel.ERROR, handler, domain=url, auto_reconnect=False).start()
