"""Choosing the runs that start now. A run is on disk before it starts."""

from collections.abc import Iterator
from functools import partial
from typing import Literal

from ..decide import admission, drafting, limits, pausing
from ..decide.loops import as_helper, talk_rule
from ..model.calendar import day_of, month_of
from ..model.config import Config, Rule
from ..model.errors import AutoloopError, StorageTrouble
from ..model.event import Place
from ..model.facts import LoopRemembered, RunStarted
from ..model.loop import HELPER_SOURCE, HELPERS_DONE, Memory, Round
from ..model.run import Conversation, Run, RunSpec, Thread
from ..store import cards, events, holds, loops, outbox, runs, spend, threads
from ..store.log import Log
from . import rules
from .recording import record

_Step = Literal["started", "next thread", "next rule"]


def start_runs(log: Log, config: Config, running: list[runs.Row]) -> list[Run]:
    return _Dispatcher(log, config, running).fill() if len(running) < config.limits.concurrency else []


def fresh_conversation() -> Conversation:
    from uuid import uuid4

    return Conversation(str(uuid4()))


class _Dispatcher:
    """Answers and other owed runs go first, and within each kind the rules take turns."""

    def __init__(self, log: Log, config: Config, running: list[runs.Row]) -> None:
        self.log, self.config, self.now = log, config, log.now
        self.free = config.limits.concurrency - len(running)
        self.running = list(self._rules_of(running))
        # Writers that wait for a folder keep later readers out of it, or they might wait for ever.
        self.waiting: list[Rule] = []
        self.started: list[Run] = []

    def _rules_of(self, running: list[runs.Row]) -> Iterator[Rule]:
        for row in running:
            try:
                yield runs.get(self.log, row.id).spec.rule
            except AutoloopError:
                continue

    def fill(self) -> list[Run]:
        while len(self.started) < self.free:
            before = self.log.last_seq()
            # A writer that claimed a folder may have been held since, which frees those who gave way to it.
            if not self._start_one() and not (self.waiting and self.log.last_seq() != before):
                break
        return self.started

    def _start_one(self) -> bool:
        self.waiting.clear()
        for owing in (True, False):
            for rule in () if holds.on(self.log, "all") else threads.ready_rules(self.log, owing):
                if not holds.on(self.log, "rule", rule) and self._start_from(rule, owing):
                    return True
                if holds.on(self.log, "all"):
                    return False
        return False

    def _start_from(self, rule: str, owing: bool) -> bool:
        for thread in threads.ready(self.log, rule, owing):
            try:
                step = self._try(threads.get(self.log, thread))
            except StorageTrouble:
                raise
            except AutoloopError as error:
                record(self.log, pausing.for_damage(thread, rule, str(error), self.config.notify, self.now))
                continue
            if step != "next thread":
                return step == "started"
        return False

    def _try(self, thread: Thread) -> _Step:
        current = self._rule_for(thread)
        # Most looks find the same rule still blocked, so that is asked before any event is read.
        if not thread.followup and not (current and self._has_room(current)):
            return "next rule"
        if thread.last_run and "push" in outbox.kinds_owed(self.log, thread.id):
            # The files must stay as the last run left them until they are committed and pushed.
            return "next thread"
        spec = self._draft(thread, current)
        if thread.followup and not self._has_room(spec.rule):
            # An owed run keeps its old agent and folder, so the next thread may differ.
            fits = admission.rule_has_room(spec.rule, self.running, self.config.limits.concurrency)
            return "next thread" if fits or current is None else "next rule"
        if gauge := self._limit_reached(spec, thread):
            return "next thread" if gauge.scope == "thread" else "next rule"
        run = Run(self.log.next_id("runs"), thread.id, spec, self.now)
        self.log.append(RunStarted(run.id, thread.id, day_of(self.now, self.config.timezone), spec))
        if spec.round and spec.opens_round:
            told: dict[str, object] = {"rounds": spec.round.memory.rounds + 1, "reason": None}
            # Results that have waited come in the same run, and their open points are still to be told.
            if HELPERS_DONE not in spec.types:
                told["open_points"] = []
            self.log.append(LoopRemembered(thread.rule, told))
        self.started.append(run)
        self.running.append(spec.rule)
        return "started"

    def _rule_for(self, thread: Thread) -> Rule | None:
        """One that is gone starts nothing new, and its last definition bounds the run that it owes."""
        if rule := rules.find(self.log, self.config, thread.rule):
            return self._fitted(rule, thread)
        if thread.followup and (rule := rules.last_defined(self.log, thread.rule)):
            before = runs.get(self.log, thread.followup.after).spec.rule
            return drafting.narrowed(before, self._fitted(rule, thread))
        return None

    def _fitted(self, rule: Rule, thread: Thread) -> Rule:
        if thread.source == HELPER_SOURCE:
            rule = as_helper(rule, thread.subject, self.config.loops.root)
        if rule.role == "talk":
            rule = talk_rule(self.config, thread.subject)
        return drafting.in_worktree(rule, thread.id, self.config.loops.root)

    def _has_room(self, rule: Rule) -> bool:
        agent_holds = holds.on(self.log, "agent", rule.agent.name)
        if not admission.rule_has_room(rule, self.running, self.config.limits.concurrency):
            return False
        if not admission.agent_is_free(rule, agent_holds, self.running, self.now):
            return False
        if admission.folder_is_free(rule, self.running + self.waiting):
            return True
        if admission.writes(rule):
            self.waiting.append(rule)
        return False

    def _draft(self, thread: Thread, current: Rule | None) -> RunSpec:
        queued = events.queued(self.log, thread.id, (current or self.config).limits.events_per_run)
        if thread.followup:
            last = runs.get(self.log, thread.followup.after)
            spec = drafting.for_followup(thread.followup, current, last, queued, fresh_conversation())
        elif current and queued:
            previous = runs.get(self.log, thread.last_run) if thread.last_run else None
            spec = drafting.for_events(thread, current, previous, queued, fresh_conversation())
        else:
            raise AutoloopError(f"the events that thread {thread.id} waits for are missing")
        if spec.rule.role == "talk":
            said = (events.whole(self.log, events.envelope(self.log, event)) for event in spec.events)
            spec = drafting.talking(spec, said)
        spec = drafting.placed(spec, self._place(thread, spec))
        return spec._replace(language=self.config.language, round=self._round(thread, spec))

    def _place(self, thread: Thread, spec: RunSpec) -> Place | None:
        """Where the latest event came from, which a route can make another subject than the thread's."""
        if thread.source not in self.config.hosts:
            return None
        latest = events.envelope(self.log, spec.events[-1])
        return Place(thread.source, latest.subject if latest.source == thread.source else thread.subject)

    def _round(self, thread: Thread, spec: RunSpec) -> Round | None:
        job = loops.get(self.log, thread.rule) if spec.rule.kind else None
        if job is None:
            return None
        if thread.source == HELPER_SOURCE:
            tasks = {str(place): task for place, task in enumerate(job.memory.helpers, 1)}
            task = spec.round.task if spec.round else tasks.get(thread.subject, "")
            return Round(Memory(answers=job.memory.answers), task=task)
        asking = (cards.get(self.log, card).card for card in cards.open_questions_of(self.log, thread.rule))
        own = (card for card in asking if card.topic == "ask" and not card.awaited)
        question = next((card.details["title"] for card in own), None)
        return Round(job.memory, question, scheduled=job.loop.schedule is not None)

    def _limit_reached(self, spec: RunSpec, thread: Thread) -> limits.Gauge | None:
        log, now, rule = self.log, self.now, spec.rule
        day = day_of(now, self.config.timezone)
        used = spend.used(log, day, rule.name, thread.id, spec.chain, now)
        gauge = limits.first_reached(spec, self.config, used, partial(spend.ceiling, log, now), now)
        if gauge:
            period = month_of(day) if gauge.limit == "usd_per_month" else day
            spender = spend.biggest(log, period, gauge.limit == "runs_per_day") or rule.name
            record(log, limits.held_by(gauge, rule, thread.id, spender, now))
        return gauge
