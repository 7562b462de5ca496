"""A run as plain data."""

from typing import Any

from ..model import codec
from ..model.calendar import stamp
from ..model.errors import Damaged
from ..model.ids import run_id
from ..model.run import Ending
from ..store import runs
from ..text.views import lateness

View = dict[str, Any]


def run_view(row: runs.Row, zone: str, daemon_is_running: bool, language: str = "en") -> View:
    try:
        ending = codec.load(Ending, row.ending, f"run {run_id(row.id)}") if row.ending else None
    except Damaged as error:
        ending = Ending("unclear", str(error))
    if row.ended is None:
        # No process outlives the daemon, whatever the log has yet to record.
        state = "running" if daemon_is_running else "interrupted"
    else:
        state = row.outcome if row.outcome in ("interrupted", "stopped") else "finished"
    return {
        "id": run_id(row.id),
        "rule": row.rule,
        "subject": row.subject,
        "purpose": row.purpose,
        "state": state,
        "outcome": row.outcome,
        "depth": row.depth,
        "conversation": row.conversation,
        "started": stamp(row.started, zone),
        "seconds": None if row.ended is None else round(max(0, row.ended - row.started), 3),
        "late": lateness(row.late, row.missed, language),
        "summary": ending and ending.summary,
        "failure": ending and ending.failure,
        "usage": ending and codec.plain(ending.usage),
        "usd": ending and ending.usd,
        "estimated": ending and ending.estimated,
    }
