"""Enqueues each event on stdin as a durable task, and prints how many that was a second."""

import json
import sys
import time

from huey import SqliteHuey

huey = SqliteHuey(filename=sys.argv[1], fsync=True)


@huey.task()
def handle(event):
    """No consumer runs."""


events = json.load(sys.stdin)
began = time.perf_counter()
for event in events:
    handle(event)
print(len(events) / (time.perf_counter() - began))
assert huey.pending_count() == len(events)
