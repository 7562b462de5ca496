"""Durable intake by HTTP. The home is paused, so every event matches a rule and stays in its queue."""

import statistics
from functools import partial
from uuid import uuid4

from .load import event, flood, request
from .programs import INSTALLED
from .rig import Rig, in_turns, ratio_row, scaled
from .yardsticks import BareStack, huey_rate

BATCH = 100
STRETCHES = 5


def singles(port, count, clients):
    return flood(port, [request(event(f"app/{number % 50}")) for number in range(count)], clients)


def single_rows(folder, scale):
    rig, bare = Rig(folder / "singles"), BareStack(folder / "bare")
    rig.command("pause")
    with rig.daemon(), bare.daemon():
        for clients, who in ((1, "1 client"), (64, "64 clients")):
            send = partial(singles, count=scaled(1000, scale, 10), clients=clients)
            rates = in_turns(scaled(11, scale), ours=partial(send, rig.port), bare=partial(send, bare.port))
            yield ratio_row(f"Single durable POSTs, {who}", *rates.values(), "/s", "bare stack", least=0.75)


def batch_rows(folder, scale):
    """Each event has a random id and a subject of its own, which is the most work: it opens a thread."""
    rig, size, ours, theirs = Rig(folder / "batches"), BATCH * scaled(100, scale), [], []
    rig.command("pause")
    with rig.daemon():
        for stretch in range(STRETCHES):
            events = [event(uuid4().hex) for _ in range(size)]
            ours.append(
                BATCH * flood(rig.port, [request(events[at : at + BATCH]) for at in range(0, size, BATCH)])
            )
            if INSTALLED:
                theirs.append(huey_rate(folder / f"huey{stretch}", events))
    with rig.log() as log:
        assert log.value("select count(*) from queue") == STRETCHES * size
    huey = statistics.median(theirs) if theirs else None
    for what, rate in (
        (
            f"Durable events in batches of {BATCH}, to {STRETCHES * size:,} waiting",
            statistics.harmonic_mean(ours),
        ),
        (f"The last {size:,} of those", ours[-1]),
    ):
        yield ratio_row(what, rate, huey, "/s", "huey", least=2)


def measure(folder, scale):
    yield from batch_rows(folder, scale)
    yield from single_rows(folder, scale)
