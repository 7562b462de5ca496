"""Orders about loops, given in a chat. They are the `job` actions, and each gives its reply."""

import re
from contextlib import suppress
from unicodedata import normalize

from ...decide import schedule
from ...model.calendar import local
from ...model.errors import Damaged
from ...model.facts import Focused
from ...model.loop import SHELVED
from ...model.plan import KnownLoop, Order, Proposal
from ...store import configs, holds, loops, runs
from ...store.log import Log
from ...system.zone import zone_named
from ...text.chat import line
from ...text.chat import loops as say
from .. import job_views, jobs, rules, steering
from ..run_views import run_view

EVERYTHING = "*"
READING = ("list", "read", "history")
# The states in which an order has nothing to do. The reply then says how the loop stands.
_MOOT = {"archive": ("archived",), "reschedule": ("archived",), "pause": SHELVED}
_MOST_LISTED = 20
_MOST_FINDINGS = 5
_MOST_KNOWN = 100


def known_loops(log: Log, words: str, current: str | None) -> tuple[KnownLoop, ...]:
    """What a planner is told of: the newest, and any that the words could name by its id."""
    numbered = [f"j{number}" for number in re.findall("[0-9]{1,9}", normalize("NFKC", words))[:10]]
    config, found = configs.current(log), []
    for name in dict.fromkeys([*loops.newest(log, _MOST_KNOWN), *numbered, current or ""]):
        with suppress(Damaged):
            if job := loops.get(log, name):
                loop, rule, due = job.loop, rules.find(log, config, name), job.timer.due
                spec, zone = (loop.schedule.spec, loop.schedule.zone) if loop.schedule else (None, None)
                proposal = Proposal(
                    loop.kind, loop.mission or (rule.prompt if rule else ""), spec, zone
                )._replace(
                    agent=loop.agent,
                    model=loop.model,
                    profile=loop.profile,
                    tell=loop.tell,
                    urgent=bool(loop.urgent),
                )
                state = rules.state_of_loop(log, job, rule)
                found.append(
                    KnownLoop(name, state, proposal, None if due is None else local(due, config.timezone))
                )
    return tuple(found)


def carry_out(log: Log, chat: str, order: Order, daemon_is_running: bool = True) -> str:
    with log.writing():
        language = configs.current(log).language
        if order.verb == "list":
            listed = job_views.listing(log, order.archived, daemon_is_running, _MOST_LISTED)
            return say.listing(listed, len(loops.names(log, order.archived)), language)
        if order.loop == EVERYTHING and order.verb in ("pause", "resume"):
            _change(log, order, None)
            return line(language, f"all_{order.verb}d")
        name = rules.require_job(log, order.loop or "").loop.name
        log.append(Focused(chat, name))
        if order.verb == "interrupt" and not jobs.has_round(log, name):
            return line(language, "no_round", id=name)
        if order.verb not in READING and loops.state(log, name) not in _MOOT.get(order.verb, ()):
            _change(log, order, name)
        view = job_views.reading(log, name, daemon_is_running)
        if order.verb == "history":
            zone = configs.current(log).timezone
            found = [runs.row(log, run) for run in runs.with_findings(log, name)[-_MOST_FINDINGS:]]
            return say.history(
                view, [run_view(row, zone, True, language) for row in reversed(found)], language
            )
        if order.verb in ("read", "edit"):
            return (say.reading if order.verb == "read" else say.settings)(view, chat, language)
        return say.state(view, language)


def rehearse(log: Log, chat: str, order: Order) -> tuple[str, str]:
    """What the order is, and how things would stand after it. One that cannot be carried out raises."""
    language = configs.current(log).language
    with log.rehearsing():
        view = None if order.loop == EVERYTHING else job_views.reading(log, order.loop or "", True)
        return say.intent(
            order, view, language
        ), f"{line(language, 'afterwards')} {carry_out(log, chat, order)}"


def _change(log: Log, order: Order, name: str | None) -> None:
    if order.verb == "pause":
        zone = configs.current(log).timezone
        steering.pause(log, name, schedule.moment_after(order.when, log.now, zone) if order.when else None)
    elif name is None:
        steering.resume(log, None)
    elif order.verb == "archive":
        jobs.archive(log, name)
    elif order.verb == "interrupt":
        jobs.interrupt(log, name, order.reason or "The person interrupted it, and gave no reason.")
    elif order.verb == "reschedule":
        jobs.reschedule(log, name, order.when or "now")
    elif order.verb == "edit":
        chosen = {
            key: getattr(order, key) for key in ("mission", "agent", "model", "profile", "tell", "urgent")
        }
        jobs.edit(log, name, order.schedule, order.zone and zone_named(order.zone), None, **chosen)
    else:
        _revive(log, name, order.verb == "restart")


def _revive(log: Log, name: str, runs_anyway: bool) -> None:
    """People say resume, restore and restart for one another, so the loop's state decides."""
    if loops.state(log, name) in SHELVED:
        jobs.restore(log, name)
        at_rest = loops.state(log, name) == "finished"
    else:
        at_rest = loops.state(log, name) == "active" and not holds.on(log, "rule", name)
        steering.resume(log, name)
    if at_rest and runs_anyway:
        jobs.reschedule(log, name, "now")
