"""A bot on wecom-aibot-python-sdk. It asks a question in reply to a message, and closes it on a click."""

import sys

import aibot

url, bot_id, secret = sys.argv[1:]
aibot.ws._SSL_CONTEXT = None  # it would insist on TLS
client = aibot.WSClient(aibot.WSClientOptions(bot_id, secret, heartbeat_interval=500, ws_url=url))


def card(words, *labels):
    buttons = [{"text": label, "key": label[0]} for label in labels]
    title = {"card_type": "button_interaction", "main_title": {"title": "Merge now?"}}
    return title | {"sub_title_text": words, "button_list": buttons, "task_id": "task-1"}


@client.on("message.text")
async def heard(frame):
    person, words = frame["body"]["from"]["userid"], frame["body"]["text"]["content"]
    await client.send_message(person, {"msgtype": "markdown", "markdown": {"content": words}})
    await client.send_message(
        person, {"msgtype": "template_card", "template_card": card("", "1. Merge", "2. Wait")}
    )


@client.on("event.template_card_event")
async def clicked(frame):
    body = frame["body"]
    words = f"{body['from']['userid']} chose {body['event']['event_key']}"
    await client.update_template_card(frame, card(words, "✓"))


client.run()
