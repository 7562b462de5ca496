"""What must hold of the readers of what chat platforms push. No connection is made: the socket is a list."""

import json
import math
from contextlib import asynccontextmanager, suppress
from functools import partial
from types import SimpleNamespace

import trio

from autoloop_core.api import BadInput, Clicked, Message
from autoloop_core.api.document import Doc
from autoloop_plugins.notify_dingtalk import stream
from autoloop_plugins.notify_feishu import app, connection, frames
from autoloop_plugins.notify_webhook import ntfy_answers
from autoloop_plugins.notify_wecom.bot import Bot

from .samples import BETWEEN_FRAMES, CODE, TICKET

CHUNK = 1 << 16


class Closed(Exception):
    pass


class Line:
    """Both the socket and the plugin's context."""

    def __init__(self, received):
        self.received, self.sent, self.taken = iter(received), [], []
        self.cursors = {"ntfy codes": [[CODE, TICKET, 2]]}
        self.cursor = self.cursors.get

    @asynccontextmanager
    async def websocket(self, url):
        yield self

    async def receive(self):
        for frame in self.received:
            return frame
        raise Closed

    async def send(self, frame):
        self.sent.append(frame if isinstance(frame, bytes) else json.loads(frame.encode()))

    async def secret(self, reference):
        return "secret"

    async def report(self, part, error):
        pass

    async def witness(self, sightings, cursor):
        self.cursors[cursor[0]] = json.loads(json.dumps(cursor[1], ensure_ascii=False).encode())

    async def hear(self, said):
        assert said.person and said.id, "a message has no sender, or no id to know a repeat by"
        assert said.at is None or (math.isfinite(said.at) and said.at > 0), said.at
        self._store(said)

    async def click(self, click):
        assert click.ticket is not None and type(click.option) in (int, type(None))
        self._store(click)
        return Clicked("taken", "It is taken.", Message("It is over.", "A question", card="c1"))

    def _store(self, value):
        json.dumps(value, ensure_ascii=False, allow_nan=False).encode()
        self.taken.append(value)

    def listen(self, listener):
        """Nothing that is pushed may end the connection, unless it is the platform's word to do so."""
        with suppress(Closed):
            trio.run(listener, self)
        return "accepted" if self.taken else "refused"


def _listen_to_feishu(line):
    return line.listen(lambda context: connection.serve(context, Doc({}), partial(app._take, context)))


def check_feishu_frames(body):
    pushed = body.split(BETWEEN_FRAMES)
    for data in pushed:
        with suppress(ValueError):
            frame = frames.decode(data)
            again = frames.decode(frames.encode(frame))
            assert again[:-1] == frame[:-1] and sorted(map(repr, again.rest)) == sorted(map(repr, frame.rest))
    verdict = _listen_to_feishu(line := Line(pushed))
    replies = [frame for frame in map(frames.decode, line.sent) if frame.method == frames.DATA]
    assert len(line.taken) <= len(replies) <= len(pushed), "a push is not acknowledged once"
    return verdict


def check_feishu(body):
    """A payload in a sound frame, since a frame's lengths seldom survive a mutation."""
    verdict = _listen_to_feishu(line := Line([frames.encode(frames.Frame(7, 1, 1, frames.DATA, {}, body))]))
    (reply,) = (frame for frame in map(frames.decode, line.sent) if frame.method == frames.DATA)
    assert (reply.seq_id, json.loads(reply.payload)["code"]) == (7, 200)
    return verdict


def _texts(body):
    return body.decode(errors="replace").split("\n")


def check_dingtalk(body):
    verdict = (line := Line(_texts(body))).listen(partial(stream._read, line))
    assert len(line.taken) <= len(line.sent), "a message is not acknowledged"
    return verdict


def check_wecom(body):
    try:
        return Line(_texts(body)).listen(Bot("", "bot", "env:SECRET").listen)
    except BadInput as error:
        assert "another program has connected" in str(error)
        return "refused"


def check_ntfy(body):
    async def chunks():
        for start in range(0, len(body), CHUNK):
            yield body[start : start + CHUNK]

    async def listen(context):
        topics = SimpleNamespace(answers="answers", cards="cards")
        await ntfy_answers._take_all(chunks(), topics, context, None)

    return Line(()).listen(listen)
