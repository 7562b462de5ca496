"""Durable intake by HTTP. The home is paused, so every event matches a rule and stays in its queue."""

import statistics
from contextlib import ExitStack
from functools import partial
from random import randrange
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


def batches(port, events):
    return BATCH * flood(port, [request(events[at : at + BATCH]) for at in range(0, len(events), BATCH)])


def batch_rows(folder, scale):
    """Ids are random. A subject that is new also opens a thread, so all-new ones are the most work."""
    subjects = {
        "on 1,000 subjects": lambda: f"app/{randrange(1000)}",
        "each on a new subject": lambda: uuid4().hex,
    }
    rigs = {name: Rig(folder / name) for name in subjects}
    size, rates, huey = BATCH * scaled(100, scale), {name: [] for name in rigs}, []
    with ExitStack() as stack:
        for rig in rigs.values():
            rig.command("pause")
            stack.enter_context(rig.daemon())
        for stretch in range(STRETCHES):
            for name, subject in subjects.items():
                events = [event(subject()) for _ in range(size)]
                rates[name].append(batches(rigs[name].port, events))
            huey += [huey_rate(folder / f"huey{stretch}", events)] if INSTALLED else []
    beside = (statistics.harmonic_mean(huey) if huey else None, "/s", "huey")
    for name, rig in rigs.items():
        with rig.log() as log:
            assert log.value("select count(*) from queue") == STRETCHES * size
        what = f"{STRETCHES * size:,} durable events in batches of {BATCH}, {name}"
        yield ratio_row(what, statistics.harmonic_mean(rates[name]), *beside, least=2)
        yield ratio_row(f"The last {size:,} of those", rates[name][-1], *beside, least=2)


def measure(folder, scale):
    yield from batch_rows(folder, scale)
    yield from single_rows(folder, scale)
