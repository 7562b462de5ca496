"""Durable intake by HTTP, and the time from an event to its process."""

import http.client
import json
import statistics
import time
from contextlib import closing
from uuid import uuid4

from .rig import Rig, Row, post
from .start import bare_server


def event(subject):
    return {
        "type": "job",
        "id": uuid4().hex,
        "subject": subject,
        "data": {"level": "error", "text": "x" * 200},
    }


def rate(connection, bodies, send=post):
    with closing(connection):
        began = time.perf_counter()
        for body in bodies:
            send(connection, body)
        return len(bodies) / (time.perf_counter() - began)


def measure(folder, scale):
    rig = Rig(folder / "home")
    singles = [json.dumps(event(f"app/{n % 50}")).encode() for n in range(max(10, int(2000 * scale)))]
    batches = [
        json.dumps([event(uuid4().hex) for _ in range(100)]).encode() for _ in range(max(2, int(500 * scale)))
    ]
    port, server = bare_server(folder)
    with server:
        bare = rate(http.client.HTTPConnection("127.0.0.1", port), singles)
    rig.command("pause")
    with rig.daemon():
        ours = rate(rig.connect(), singles)
        yield Row("Single durable POSTs", f"{ours:.0f}/s ({ours / bare:.2f}x)", f"{bare:.0f}/s, bare stack")
        what = f"Durable events in batches of 100, to {100 * len(batches):,} waiting threads"
        yield Row(what, f"{100 * rate(rig.connect(), batches):.0f}/s")
    yield Row(
        "Event to process start, median", f"{latency(Rig(folder / 'idle'), max(3, int(100 * scale))):.0f} ms"
    )


def latency(rig, count):
    sent = {}
    with rig.daemon(), closing(rig.connect()) as connection:
        for number in range(1, count + 1):
            sent[f"r{number}"] = time.time()
            post(connection, json.dumps(event(str(number))).encode())
            time.sleep(0.1)
        time.sleep(1)
    return statistics.median(1000 * (at - sent[run]) for run, at in rig.started().items())
