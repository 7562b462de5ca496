"""Senders and a person, who remember what was acknowledged to them."""

import http.client
import json
import time
from contextlib import closing, suppress
from itertools import count

from autoloop_core.actions import answering
from autoloop_core.model.errors import BadInput
from autoloop_core.store import cards
from autoloop_core.store.log import Log
from autoloop_core.system.wake import wake
from tests.support.home import TOKEN

SUBJECTS = 12
MOST_REQUESTS = 200
MOST_ROUNDS = 100


class Sender:
    def __init__(self, name, chance):
        self.name, self.chance, self._numbers = name, chance, count(1)
        self.acknowledged = {}  # an event's own id to the one that the daemon gave it
        self.unsure = None  # a batch that got no reply, and is sent again
        self.last = None
        self.in_flight = False
        self.duplicates = 0

    def send(self, port, stopped):
        connection = http.client.HTTPConnection("127.0.0.1", port, timeout=30)
        with closing(connection), suppress(ConnectionError, http.client.HTTPException):
            for _ in range(MOST_REQUESTS):
                if stopped.wait(self.chance.uniform(0, 0.02)):
                    break
                self._post(connection)
        self.in_flight = False

    def _post(self, connection):
        repeated = self.last if self.chance.random() < 0.1 else None
        batch = self.unsure = self.unsure or repeated or self._batch()
        connection.request("POST", "/hooks/alerts", json.dumps(batch), {"Authorization": f"Bearer {TOKEN}"})
        self.in_flight = True
        reply = connection.getresponse()
        body = reply.read()
        self.in_flight = False
        assert reply.status == 202, body
        receipts = json.loads(body)["events"]
        assert len({receipt["duplicate"] for receipt in receipts}) == 1, "a batch was stored in part"
        for event, receipt in zip(batch, receipts, strict=True):
            assert receipt["duplicate"] or event["id"] not in self.acknowledged, f"{event['id']} was lost"
            assert self.acknowledged.setdefault(event["id"], receipt["event"]) == receipt["event"]
            self.duplicates += receipt["duplicate"]
        self.unsure, self.last = None, batch

    def _batch(self):
        chance = self.chance
        return [
            {
                "type": "job",
                "id": f"{self.name}-{next(self._numbers)}",
                "subject": f"s{chance.randrange(SUBJECTS)}",
                "data": {
                    "seconds": chance.choice((0, 0, 0.02, 0.2)),
                    "asks": chance.random() < 0.4,
                    "stubborn": chance.random() < 0.1,
                },
            }
            for _ in range(chance.choice((1, 1, 1, 4)))
        ]


class Person:
    """Answers as the command does, from another process than the daemon's, without the command's start-up."""

    def __init__(self, home):
        self.home = home
        self.answers = {}  # by card
        self.refused = 0

    def keep_answering(self, stopped):
        for _ in range(MOST_ROUNDS):
            self.answer_all()
            if stopped.wait(0.1):
                return

    def answer_all(self):
        # A connection kept open would spare the next daemon the recovery of the write-ahead log.
        with Log(self.home.database) as log:
            for stored in cards.open_of_kind(log, "question"):
                assert stored.id not in self.answers, f"the answer to c{stored.id} was lost"
                typed = f"answer {time.time_ns()}" if stored.card.topic == "ask" else None
                answering.answer(log, stored.id, None if typed else 1, typed)
                self.answers[stored.id] = typed
                wake(self.home)
                with suppress(BadInput):
                    answering.answer(log, stored.id, None if typed else 2, typed and "a second answer")
                    raise AssertionError(f"c{stored.id} took a second answer")
                self.refused += 1
