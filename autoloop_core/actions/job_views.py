"""Loops and plans as plain data, and each loop as a Markdown file."""

from collections.abc import Iterable
from pathlib import Path

from ..decide import schedule
from ..decide.loops import rule_of
from ..model.calendar import stamp
from ..model.config import Config, Rule
from ..model.errors import BadInput, Damaged
from ..model.ids import run_id
from ..model.loop import SHELVED, Job, Loop
from ..store import configs, loops, runs
from ..store.log import Log
from ..system.files import replacing
from ..system.home import Home
from ..text.loops import cadence, markdown, over_limit
from . import rules
from .run_views import View, run_view

_RECENT_RUNS = 200


def definition(loop: Loop, rule: Rule | None, config: Config) -> View:
    """What a plan and a loop both show."""
    shown: View = {
        "id": loop.name,
        "kind": loop.kind,
        "mission": loop.mission or (rule and rule.prompt),
        "schedule": loop.schedule and loop.schedule.spec,
        "zone": loop.schedule.zone if loop.schedule else config.timezone,
        "cadence": cadence(loop, config.timezone, config.language),
        "runs_per_day": round(loop.runs_per_day, 2) if loop.schedule else None,
        "profile": loop.profile,
    }
    if rule is None:
        return shown
    check = rule.check and (rule.check.url or " ".join(rule.check.argv))
    return shown | {
        "agent": rule.agent.name or None,
        "model": rule.model,
        "folder": rule.folder,
        "permissions": rule.access.permissions,
        "network": rule.access.network or rule.access.permissions == "full",
        "tell": rule.tell,
        "urgent": rule.urgent,
        "notify": list(rule.notify),
        "check": rule.check and {"what": check, "when": rule.check.when},
    }


def plan(log: Log, config: Config, loop: Loop, now: float) -> View:
    rule, limits = rule_of(loop, config), config.limits
    times = schedule.upcoming(loop.schedule, now, 3) if loop.schedule else []
    usual = runs.usual_cost(log, rule.agent.name, _RECENT_RUNS)
    together = loops.live_totals(log)[1] + loop.runs_per_day
    needs = {"runs_per_day": together, "usd_per_day": together * (usual or 0)}
    needs["usd_per_month"] = 30 * needs["usd_per_day"]
    return definition(loop, rule, config) | {
        "next": [stamp(moment, config.timezone) for moment in times],
        "usd_per_run": usual,
        "usd_per_day": None if usual is None or not loop.runs_per_day else usual * loop.runs_per_day,
        "warnings": [
            over_limit(limit, need, getattr(limits, limit), config.language)
            for limit, need in needs.items()
            if loop.runs_per_day and need > getattr(limits, limit)
        ],
    }


def listing(log: Log, every: bool, daemon_is_running: bool, most: int = -1) -> list[View]:
    with log.reading():
        config, shown = configs.current(log), []
        for name in loops.names(log, every, most):
            try:
                shown.append(_summary(log, config, rules.require_job(log, name), daemon_is_running))
            except (Damaged, BadInput) as error:
                lost = dict.fromkeys(("kind", "next", "last_run", "cadence", "alert", "checked"))
                shown.append(lost | {"id": name, "state": "damaged", "mission": str(error)})
        return shown


def _summary(log: Log, config: Config, job: Job, daemon_is_running: bool) -> View:
    name, zone = job.loop.name, config.timezone
    rule, latest, due = rules.find(log, config, name), runs.latest_of(log, name), job.timer.due
    return definition(job.loop, rule, config) | {
        "state": rules.state_of_loop(log, job, rule),
        "next": None if due is None else stamp(due, zone),
        "last_run": latest and run_view(latest, zone, daemon_is_running, config.language),
        "alert": job.memory.alert,
        "checked": job.memory.checked,
    }


def reading(log: Log, name: str, daemon_is_running: bool) -> View:
    with log.reading():
        config, job = configs.current(log), rules.require_job(log, name)
        name, memory = job.loop.name, job.memory
        trouble = runs.latest_trouble(log, name, _RECENT_RUNS)
        return _summary(log, config, job, daemon_is_running) | {
            "from_file": job.loop.mission is None,
            "last_error": trouble and run_view(trouble, config.timezone, daemon_is_running, config.language),
            "notes": memory.notes,
            "answers": [settled._asdict() for settled in memory.answers],
            "rounds": memory.rounds,
            "skipped_slots": loops.skipped(log, name),
        }


def write_files(log: Log, home: Home, names: Iterable[str]) -> None:
    """The files are views of the log, and nothing reads them back."""
    for name in names:
        try:
            view = reading(log, name, True)
        except (Damaged, BadInput):
            continue
        here, gone = ("archive", "active") if view["state"] in SHELVED else ("active", "archive")
        _write(home.loops / here / f"{name}.md", markdown(view, configs.current(log).language))
        (home.loops / gone / f"{name}.md").unlink(missing_ok=True)
        if view["kind"] == "tracker":
            write_findings(log, home, name)


def write_findings(log: Log, home: Home, name: str) -> None:
    """One file for each run of a tracker that found something. Only those that are missing are written."""
    folder, zone = home.loops / "findings" / name, configs.current(log).timezone
    folder.mkdir(parents=True, exist_ok=True)
    present = {path.stem for path in folder.iterdir()}
    for number in runs.with_findings(log, name):
        if run_id(number) not in present:
            run, round_ = run_view(runs.row(log, number), zone, True), runs.get(log, number).spec.round
            task = f"Helper's task: {round_.task}\n\n" if round_ and round_.task else ""
            _write(folder / f"{run['id']}.md", f"# {run['id']}, {run['started']}\n\n{task}{run['summary']}\n")


def _write(path: Path, text: str) -> None:
    """In one step, since a person, an agent or another writer may be at the file."""
    path.parent.mkdir(parents=True, exist_ok=True)
    with replacing(path) as draft:
        draft.write_text(text, "utf-8", "replace")
