"""Why a run happened, and what an event would do."""

from typing import Any

from ..decide import drafting, routing
from ..model.config import Config
from ..model.event import Queued
from ..model.ids import event_id, run_id
from ..model.run import Thread
from ..store import cards, configs, events, runs
from ..store.log import Log
from ..system.home import Home
from ..text.prompts import prompt
from ..text.views import card_view
from .intake import screen
from .run_views import View, run_view
from .sending import reply_view
from .starting import fresh_conversation


def why(log: Log, home: Home, number: int, daemon_is_running: bool) -> View:
    """From the events, through the rule and every run of the line, to the cost."""
    with log.reading():
        zone, spec = configs.current(log).timezone, runs.get(log, number).spec
        line = [_step(log, home, run, zone, daemon_is_running) for run in runs.line_of(log, number)]
        found = [events.envelope(log, event) for event in spec.events]
        return {
            "run": run_id(number),
            "ancestors": _ancestors(log, found),
            "events": [_event_view(event) for event in found],
            "rule": spec.rule.name,
            "runs": line,
            "usd": round(sum(step["usd"] or 0 for step in line), 9),
            "estimated": any(step["estimated"] for step in line),
        }


def _step(log: Log, home: Home, number: int, zone: str, daemon_is_running: bool) -> View:
    rule, folder = runs.get(log, number).spec.rule, home.run_folder(number)
    return run_view(runs.row(log, number), zone, daemon_is_running) | {
        "agent": rule.agent.name,
        "model": rule.model,
        "folder": rule.folder,
        **rule.access._asdict(),
        "cards": [card_view(card, configs.current(log))._asdict() for card in cards.of_run(log, number)],
        "emitted": [_event_view(event) for event in events.emitted_by(log, number)],
        "reply": reply_view(log, number),
        "output": str(folder) if folder.exists() else None,
    }


def _ancestors(log: Log, found: list[events.Envelope]) -> list[View]:
    """The events and runs that led to an emitted event, outermost first."""
    chain: list[View] = []
    while parent := max(found, key=lambda event: event.depth).run if found else None:
        spec = runs.get(log, parent).spec
        found = [events.envelope(log, event) for event in spec.events]
        chain.insert(
            0, {"run": run_id(parent), "rule": spec.rule.name, "events": list(map(_event_view, found))}
        )
    return chain


def _event_view(event: events.Envelope) -> View:
    return {
        "event": event_id(event.id),
        "id": event.key,
        "source": event.source,
        "type": event.type,
        "subject": event.subject,
        "depth": event.depth,
    }


def dry_run(
    log: Log,
    home: Home,
    source: str,
    given: Any,
    run: int | None,
    config: Config | None = None,
    attributes: dict[str, list[str]] | None = None,
) -> list[View]:
    """The rules that the events would start, each with the prompt of a first run. Nothing is stored."""
    config = config or configs.current(log)
    origin, checked = screen(log, source, given, run)
    shown = []
    for event in checked:
        for rule in routing.matching(config.rules, origin.source, event, attributes):
            queued = [Queued(0, event.type, origin.depth, "")]
            spec = drafting.for_events(
                Thread(0, rule.name, event.subject), rule, None, queued, fresh_conversation()
            )
            spec = drafting.placed(spec, None)
            text = prompt(
                spec._replace(language=config.language),
                home.input_file(log.next_id("runs")),
                True,
                log.clock(),
            )
            shown.append(
                {"type": event.type, "rule": rule.name, "agent": rule.agent.name, "model": rule.model}
                | {
                    "folder": rule.folder,
                    "worktree": bool(rule.worktree),
                    **rule.access._asdict(),
                    "prompt": text,
                }
            )
    return shown
