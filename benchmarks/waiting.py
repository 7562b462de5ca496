"""What waiting costs: open questions and sleeping loops. And how late a slot starts among those."""

import statistics
import time
from contextlib import ExitStack

from autoloop_core.actions import jobs
from autoloop_core.decide.loops import loop_from
from autoloop_core.model.plan import Proposal
from autoloop_core.store import configs, runs
from autoloop_core.system.home import Home
from autoloop_core.system.wake import wake

from .rig import Rig, Row, ask_questions, megabytes


def make_loops(rig, specs, stagger=0):
    with rig.log() as log, log.writing() as now:
        for number, spec in enumerate(specs):
            proposal = Proposal("fixed", f"Check service {number}, and tell me if it is slow.", spec)
            jobs.create(log, loop_from(proposal, "new", configs.current(log), now + number * stagger), False)


def cpu_seconds(process):
    return sum(process.cpu_times()[:2])


def settle(process):
    """Wait until the daemon has written the new loops' files."""
    before = None
    while before != (before := cpu_seconds(process)):
        time.sleep(1)


def measure(folder, scale):
    count, window = int(10_000 * scale), max(1, 60 * scale)
    rigs = {name: Rig(folder / name) for name in ("empty", "open questions", "sleeping loops")}
    ask_questions(rigs["open questions"], count)
    make_loops(rigs["sleeping loops"], [f"@every {2 + number % 30}d" for number in range(count)])
    with ExitStack() as stack:
        daemons = {name: stack.enter_context(rig.daemon())[0] for name, rig in rigs.items()}
        for daemon in daemons.values():
            settle(daemon)
        before = {name: cpu_seconds(daemon) for name, daemon in daemons.items()}
        time.sleep(window)
        cpu = {name: 100 * (cpu_seconds(daemon) - before[name]) / window for name, daemon in daemons.items()}
        memory = {name: megabytes(daemon) for name, daemon in daemons.items()}
    for name in list(rigs)[1:]:
        more = memory[name] - memory["empty"]
        yield Row(
            f"{count:,} {name}: memory",
            f"{more:+.1f} MB",
            f"{memory['empty']:.0f} MB, none",
            "+5 MB",
            more <= 5,
        )
        # The system counts in ticks of 10 ms, so two of them are noise.
        flat = cpu[name] <= cpu["empty"] + 2 / window
        yield Row(
            f"{count:,} {name}: idle CPU", f"{cpu[name]:.2f}%", f"{cpu['empty']:.2f}%, none", "no more", flat
        )
    yield from lateness(rigs["sleeping loops"], max(5, window))


def lateness(rig, seconds):
    with rig.daemon():
        make_loops(rig, ["@every 2s"] * 10, stagger=0.2)
        wake(Home.at(rig.folder))
        time.sleep(seconds + 2)
    with rig.log() as log:
        found = [(runs.get(log, int(name[1:])), at) for name, at in rig.started().items()]
    for what, late in (
        ("its run's recorded start", [run.started - run.spec.round.memory.slot for run, _ in found]),
        ("its agent's process", [at - run.spec.round.memory.slot for run, at in found]),
    ):
        p99, median = (
            1000 * statistics.quantiles(late, n=100, method="inclusive")[98],
            1000 * statistics.median(late),
        )
        yield Row(
            f"Slot to {what}, p99 of {len(late)}",
            f"{p99:.0f} ms",
            f"median {median:.0f} ms",
            "30 ms",
            p99 <= 30,
        )
