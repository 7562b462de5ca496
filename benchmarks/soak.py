"""Many runs through one daemon, each a real process. A quarter of them ask, and a quarter are the resumes."""

import json
import signal
import time

from autoloop_core.actions import answering
from autoloop_core.store import cards
from tests.support.home import wait_for

from .load import event, flood, request
from .programs import PYTHON
from .rig import Rig, Row, block, megabytes, scaled
from .yardsticks import SCRIPTS

ASKS_ONCE = 'read -rd ""; if [[ $REPLY == *"person answered"* ]]; then echo "$1"; else echo "$0"; fi'
REPORTS = (
    block("ask", ask={"title": "Merge now?", "options": ["Yes", "No"]}),
    block("done", summary="Merged."),
)
ASKING = f"""
[agents.asking]
use = "command"
argv = {json.dumps(["/bin/bash", "-c", ASKS_ONCE, *REPORTS])}
[rules.asking]
on = {{ type = "question" }}
agent = "asking"
prompt = "Ask first."
permissions = "full"
"""
WAVES = 40
# The allocator's arenas and SQLite's page cache fill during the first waves.
WARM_WAVES = 10
NOISE_MEGABYTES = 1


def wave(rig, log, quarter):
    first = log.next_id("runs")
    kinds = ["question", "job", "job"] * quarter
    flood(rig.port, [request([event(f"app/{first}/{place}", kind) for place, kind in enumerate(kinds)])])

    def all_ended():
        time.sleep(0.1)
        with log.writing():
            for question in cards.open_of_kind(log, "question"):
                answering.answer(log, question.id, 1, None)
        rig.wake()
        query = "select count(*) from runs where id >= ? and outcome in ('ask', 'done', 'nothing')"
        return log.value(query, first) == 4 * quarter

    wait_for(all_ended, 300)


def holdings(daemon, counts):
    """At rest, after the clock's next glance."""
    time.sleep(1)
    counts.write_text("")
    daemon.send_signal(signal.SIGUSR1)
    return megabytes(daemon), int(wait_for(counts.read_text)), daemon.num_fds()


def measure(folder, scale):
    rig, counts, found = Rig(folder / "home", ASKING), folder / "tasks", []
    quarter, waves = scaled(5000 / WAVES, scale), scaled(WAVES, scale**0.5, 2)
    with rig.daemon([PYTHON, "-P", SCRIPTS / "counted_daemon.py", counts]) as (daemon, _), rig.log() as log:
        for number in range(1, waves + 1):
            wave(rig, log, quarter)
            if number in (scaled(waves, WARM_WAVES / WAVES), waves):
                found.append((log.next_id("runs") - 1, holdings(daemon, counts)))
    (early, before), (total, after) = found
    measures = (("memory", "{:.1f} MB", NOISE_MEGABYTES), ("tasks", "{}", 0), ("open files", "{}", 0))
    for (what, shown, noise), was, now in zip(measures, before, after, strict=True):
        beside = f"{shown.format(was)} after {early:,}"
        yield Row(f"After {total:,} runs: {what}", shown.format(now), beside, "no growth", now <= was + noise)
