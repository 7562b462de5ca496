"""Recording what a run does: the conversation that it opens, and its end."""

from ..decide import routing
from ..decide.ending import Scene, end_run
from ..model.card import Card
from ..model.errors import Damaged
from ..model.facts import ConversationOpened, RunEnded
from ..model.result import Result
from ..model.run import Ending
from ..store import configs, holds, runs, threads
from ..store.log import Log
from .intake import accept
from .recording import clear, record


def open_conversation(log: Log, run: int, handle: str) -> None:
    with log.writing():
        log.append(ConversationOpened(run, handle))


def finish(log: Log, number: int, result: Result | None, seconds: float, remembers: bool = True) -> None:
    """Apply a run's whole report. `result` is None where the run was cut off."""
    with log.writing() as now:
        row, config = runs.row(log, number), configs.current(log)
        if row.ended is not None:
            return
        failures = runs.failures(log, row.rule)
        try:
            run = runs.get(log, number)
        except Damaged as error:
            notice = Card("damaged", {"error": str(error)}, notify=config.notify)
            record(log, [RunEnded(number, Ending("failed", str(error)), failures), notice])
            return
        agent_holds = tuple(holds.on(log, "agent", run.spec.rule.agent.name))
        troubles = threads.troubles(log, run.thread)
        scene = Scene(run, result, seconds, now, config.timezone, remembers, failures, agent_holds)
        decisions, emitted = end_run(scene)
        record(log, decisions)
        for cause in troubles:
            clear(log, cause)
        accept(log, routing.emitted_by(run), list(emitted))


def finish_abandoned(log: Log, row: runs.Row) -> None:
    """End a run whose daemon died. It is charged up to the daemon's last sign of life."""
    last_seen = (log.mark("daemon") or {}).get("tick", row.started)
    finish(log, row.id, None, max(0, last_seen - row.started))
