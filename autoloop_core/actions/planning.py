"""A planner's use of the agent. It is a run like any other: it is logged first, and it counts."""

from functools import partial

from ..decide import limits
from ..decide.loops import PLANNING, PLANNING_SECONDS, planning_rule
from ..model.calendar import day_of
from ..model.errors import Unavailable
from ..model.facts import RunStarted
from ..model.run import Run, RunSpec
from ..store import configs, runs, spend
from ..store.log import Log
from .finishing import finish
from .intake import thread_for
from .starting import fresh_conversation


def start_run(log: Log, prompt: str) -> Run:
    """The person is waiting, so a limit refuses the run where it would hold other work."""
    with log.writing() as now:
        config, number = configs.current(log), log.next_id("runs")
        if not config.loops.profiles:
            raise Unavailable("that request needs an agent to read it; run `autoloop init` first")
        spec = RunSpec(planning_rule(config, prompt), "", fresh_conversation(), (), (), 0, f"r{number}")
        day, thread = day_of(now, config.timezone), thread_for(log, PLANNING, "", "")
        used = spend.used(log, day, PLANNING, thread, spec.chain, now)
        if gauge := limits.first_reached(spec, config, used, partial(spend.ceiling, log, now), now):
            raise Unavailable(
                f"{gauge.limit} is reached, so no agent can read the request; put it more plainly"
            )
        log.append(RunStarted(number, thread, day, spec))
        return Run(number, thread, spec, now)


def end_forgotten(log: Log, running: list[runs.Row]) -> list[runs.Row]:
    """Such a run belongs to a command, which may have been killed. Gives the runs that are left."""
    forgotten = [
        row for row in running if row.rule == PLANNING and abs(log.now - row.started) > 2 * PLANNING_SECONDS
    ]
    for row in forgotten:
        finish(log, row.id, None, PLANNING_SECONDS)
    return [row for row in running if row not in forgotten]
