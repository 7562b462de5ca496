"""A bot on dingtalk-stream. It asks a question in reply to a message, and repeats the answer."""

import os
import sys

url, client_id, secret = sys.argv[1:]
os.environ["DINGTALK_OPENAPI_ENDPOINT"] = url

import dingtalk_stream as sdk  # noqa: E402

SAY = "dtmd://dingtalkclient/sendMessage?content="


class Client(sdk.DingTalkStreamClient):
    def get_host_ip(self):
        """The SDK's own opens a socket to a public address."""
        return "127.0.0.1"


class Handler(sdk.ChatbotHandler):
    async def process(self, callback):
        message = sdk.ChatbotMessage.from_dict(callback.data)
        assert client.get_access_token() and message.conversation_type == "1"
        words = message.text.content.strip()
        if words.startswith("c12"):
            self.reply_text(f"{message.sender_staff_id} said {words}", message)
        else:
            self.reply_markdown(
                "?", f"{words}\n\n[1. Merge]({SAY}c12%201)\n\n[2. Wait]({SAY}c12%202)", message
            )
        return sdk.AckMessage.STATUS_OK, None


client = Client(sdk.Credential(client_id, secret))
client.register_callback_handler(sdk.ChatbotMessage.TOPIC, Handler())
client.start_forever()
