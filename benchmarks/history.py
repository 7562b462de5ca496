"""Whether anything grows with history: a thousand facts beside a million."""

import time

from autoloop_core.actions import dispatch, finishing, intake
from autoloop_core.model.result import Result, Usage

from .rig import Rig, Row, block, in_turns, play_run, ratio_row
from .start import commands

YEAR = 365 * 86400


def with_history(folder, facts):
    """A year of runs, each with twenty events."""
    rig, start = Rig(folder), time.time() - YEAR
    moment = start
    with rig.log(lambda: moment) as log:
        while (written := log.last_seq()) < facts:
            moment = start + YEAR * written / facts
            with log.writing():
                for number in range(max(1, facts // 10_000)):
                    play_run(log, f"app/{written}/{number}", block("done", summary="It is done."), events=20)
    return rig


def starting_a_run(log):
    """Milliseconds to weigh every limit and start one run, without the commit, which would hide that."""
    with log.writing():
        intake.submit(log, "bench", {"type": "job", "subject": f"new/{log.last_seq()}"})
        began = time.perf_counter()
        (run,) = dispatch.look(log).started
        took = time.perf_counter() - began
        finishing.finish(log, run.id, Result(block("nothing"), Usage(usd=0)), 1)
    return 1000 * took


def daemon_start(rig):
    with rig.daemon() as (_, took):
        return took


def measure(folder, scale):
    facts, rounds = max(1000, int(1_000_000 * scale)), max(1, int(11 * scale))
    small, large = with_history(folder / "small", 1000), with_history(folder / "large", facts)

    def row(what, rounds, ours, theirs):
        times = in_turns(rounds, large=ours, small=theirs)
        return ratio_row(f"{what} at {facts:,} facts", times["large"], times["small"], "ms", "at 1,000", 1.2)

    with small.log() as few, large.log() as many:
        yield row("Limit checks", 20 * rounds, lambda: starting_a_run(many), lambda: starting_a_run(few))
    yield row("Daemon start", rounds, lambda: daemon_start(large), lambda: daemon_start(small))
    on_large, on_small = commands(large, rounds), commands(small, rounds)
    for name in ("status", "runs", "why r1"):
        yield row(f"`{name}`", rounds, on_large[name], on_small[name])
    yield Row(f"`rebuild` of {facts:,} facts", f"{large.command('rebuild') / 1000:.0f} s")
