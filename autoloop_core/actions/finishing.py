"""Recording what a run does: the conversation that it opens, and its end."""

from ..decide import routing
from ..decide.ending import end_run
from ..decide.scene import Scene
from ..model.card import Card
from ..model.errors import Damaged
from ..model.facts import ConversationOpened, RunEnded
from ..model.loop import QUESTION_SOURCE
from ..model.result import Result
from ..model.run import Ending, Run
from ..store import configs, holds, loops, runs, threads
from ..store.log import Log
from .intake import accept, thread_for
from .recording import clear, record
from .timers import send_helpers, yield_next_round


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
            job = loops.get(log, row.rule) if run.spec.rule.kind else None
        except Damaged as error:
            notice = Card("damaged", {"error": str(error)}, notify=config.notify)
            record(log, [RunEnded(number, Ending("failed", str(error)), failures), notice])
            return
        rule, troubles = run.spec.rule, tuple(threads.troubles(log, run.thread))
        agent_holds = tuple(holds.on(log, "agent", rule.agent.name))
        waits = _question_thread(log, run)
        verdict = end_run(
            Scene(run, result, seconds, now, config, remembers, failures, agent_holds, troubles, job, waits)
        )
        record(log, verdict.decisions)
        for cause in troubles:
            clear(log, cause)
        accept(log, routing.emitted_by(run), list(verdict.emit))
        send_helpers(log, run, verdict.helpers)
        if job and rule.role == "work":
            yield_next_round(log, run)


def _question_thread(log: Log, run: Run) -> int | None:
    """A fixed loop's rounds go on while its question is open, so that waits on a thread of its own."""
    if run.spec.rule.kind != "fixed" or run.spec.is_reply:
        return run.thread
    side = threads.get(log, thread_for(log, run.spec.rule.name, QUESTION_SOURCE, ""))
    return None if side.question or side.followup else side.id


def finish_abandoned(log: Log, row: runs.Row) -> None:
    """End a run whose daemon died. It is charged up to the daemon's last sign of life."""
    last_seen = (log.mark("daemon") or {}).get("tick", row.started)
    finish(log, row.id, None, max(0, last_seen - row.started))
