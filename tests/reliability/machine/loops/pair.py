"""Does each thing to the product's loops and to the model's."""

import math

from autoloop_core.actions import answering, dispatch, finishing, health, jobs, steering, timers
from autoloop_core.model.loop import Observation
from autoloop_core.model.result import Result
from autoloop_core.store import cards, configs, holds, loops, runs
from tests.support.world import ASK, HOUR, MINUTE, block, rule

from ..model import REPORTED
from ..pair import RUN_SECONDS, USAGES, Pair, refused_unless
from ..promises import check_holds
from . import promises
from .model import ROUND, SHELVED, WENT_WELL, Cadence, Loop, LoopModel, Told

# The step of each, whether it is a calendar, and its count. Tokyo is a whole number of such steps from UTC.
SPECS = {
    "@every 20m": (20 * MINUTE, False, math.inf),
    "@every 2h": (2 * HOUR, False, math.inf),
    "0 * * * *": (HOUR, True, math.inf),
    "0 */3 * * *": (3 * HOUR, True, math.inf),
    "@in 30m": (30 * MINUTE, False, 1),
}


class LoopPair(Pair):
    def __init__(self, figures):
        super().__init__(figures, LoopModel())
        query = "select rule, source, subject from threads where id = ?"
        self.model.route_of = lambda number: self.log.execute(query, (number,)).fetchone()
        self.checks = {}

    def configure(self, limits):
        limits = {"concurrency": 2} | limits
        wider = rule("wider", folder="")
        self.world.configure(profiles=[wider._replace(limits=wider.limits._replace(**limits))], **limits)
        self.model.limits = configs.current(self.log).limits

    def _cadence(self, spec, times=None):
        step, calendar, count = SPECS[spec]
        return Cadence(step, self.world.now, calendar, min(count, times or count))

    def make(self, kind, spec, fields):
        name, times = self.world.loop(spec, kind, **fields), fields.get("times")
        loop = Loop(name, kind, spec and self._cadence(spec, times), fields.get("tell"), "watch" in fields)
        loop.most_rounds = times if times and not spec else math.inf
        loop.begin(self.world.now)
        loop.extra = self.world.now if spec and fields.get("start_now") else None
        self.model.loops[name], self.model.rules[name] = loop, rule(name)
        self.figures[f"loops made: {kind}"] += 1

    def look(self):
        """Each commit makes the daemon look again."""
        seen = None
        while self.up and seen != self.log.last_seq():
            seen = self.log.last_seq()
            self._look_once()

    def _look_once(self):
        model, now, earlier = self.model, self.world.now, holds.every(self.log)
        first_card, look = self.log.next_id("cards"), dispatch.look(self.log)
        model.paused = {name: until for name, until in model.paused.items() if not until or now < until}
        held = {hold.target for hold in earlier if hold.scope in ("all", "rule") and not hold.due(now)}
        for loop in model.loops.values():
            if fate := model.fire(loop, now, bool(held & {"", loop.name})):
                self.figures[f"slots {fate}"] += 1
            model.gather(loop)
            if loop.state == "active" and not (loop.due or loop.checking or model.is_busy(loop)):
                self._come_to_rest(loop, first_card)
        for run in look.started:
            thread = model.thread(run.thread)
            promises.check_start(model, thread, run.spec, now)
            self.figures[f"runs started: {promises.note_start(model.loops[thread.rule], thread)}"] += 1
            model.start(run.id, thread, run.spec, now)
        self.checks = {rule.name: rule for rule in look.checks}
        assert self.checks.keys() == {loop.name for loop in model.loops.values() if loop.checking}
        assert look.stopping == [run.id for run in model.running.values() if run.stop]
        standing = holds.every(self.log)
        check_holds(model, standing, earlier, now)
        promises.check_nothing_idles(model, standing)
        self.figures["holds for a limit"] += sum("limit" in h.details and h not in earlier for h in standing)

    def _cards_of(self, name, condition, *values):
        query = f"select id from cards where json_extract(card, '$.details.rule') = ? and {condition}"
        return [cards.get(self.log, number).card for number in self.log.column(query, name, *values)]

    def _come_to_rest(self, loop, first_card):
        """The docs leave the state open in some cases, so the model takes it over once it is checked."""
        state = loops.state(self.log, loop.name)
        told = self._cards_of(loop.name, "id >= ?", first_card)
        # A loop that runs once has told of its failure already, or the person has called off its retry.
        known = loop.retried or self._cards_of(loop.name, "cause not null")
        promises.check_rest(loop, state, told, known)
        loop.shelve(state)
        self.figures[f"loops come to rest: {state}"] += 1

    def check(self):
        model = self.model
        for loop in model.loops.values():
            promises.check_view(loop, self.world.job(loop.name))
            if loop.state == "archived":
                asking = self._cards_of(loop.name, "state = 'open' and kind = 'question' and run not null")
                assert not asking, "an archived loop has a question open"
        query = "select id, (select run from cards where id = question) from threads where question not null"
        asked = {model.thread(number): run for number, run in self.log.execute(query).fetchall()}
        assert asked == {one: one.asked_by for one in model.threads.values() if one.asked_by}, (
            "other questions are open than should be"
        )
        assert self.log.column("select id from runs where ended is null order by id") == list(model.running)

    def end(self, run, how, usd=0):
        """`how` is a report, or any other ending that the machine for rules knows."""
        told = Told(how) if how in REPORTED else how
        if not isinstance(told, Told):
            return super().end(run, how, usd)
        fields = {"ask": ASK if told.outcome == "ask" else None, "wake": told.wake and f"{told.wake}s"}
        fields |= {"finished": told.finished, "helpers": told.helpers, "notes": told.notes}
        text = block(told.outcome, **fields | ({} if told.alert == "" else {"alert": told.alert}))
        finishing.finish(self.log, run.id, Result(text, USAGES[usd]), RUN_SECONDS)
        loop, helper = self.model.loops[run.thread.rule], run.spec.rule.role == "helper"
        outcome = self._ended(run, "blocked" if helper and told.outcome == "ask" else told.outcome, usd)
        topics = [stored.card.topic for stored in cards.of_run(self.log, run.id)]
        if helper or outcome == "stopped":
            assert not topics, "a helper or a stopped run raised a card"
            return None
        if outcome == "ask":
            self.model.place_question(loop, run)
        news = self.model.apply(loop, run, told, self.world.now)
        self.figures.update(f"news told: {topic}" for topic in news)
        return promises.check_news(loop, run, told, news, topics)

    def _ended(self, run, how, usd, remembers=True):
        outcome, loop = super()._ended(run, how, usd, remembers), self.model.loops[run.thread.rule]
        if loop.state == "archived" and not (outcome == "unclear" and run.thread.owed):
            run.thread.owed = run.thread.asked_by = None
        if run.spec.rule.role != "helper":
            self.model.count_failure(loop, run, outcome)
        elif run.spec.round.task in loop.helpers:
            loop.helpers[run.spec.round.task] = outcome in WENT_WELL
        return outcome

    def finish_check(self, loop, seen):
        timers.checked(
            self.log, self.checks[loop.name], Observation(seen, {}, None if seen else "no network")
        )
        if seen and seen != loop.seen:
            self.model.line(loop.name).queue.append(ROUND)
        loop.checking, loop.seen = False, seen or loop.seen
        self.figures["checks made"] += 1

    def answer(self, number, option, text=None):
        stored = cards.get(self.log, number)
        if stored.card.topic != "blocked_loop":
            return super().answer(number, option, text)
        answering.answer(self.log, number, 1, None)
        loop = self.model.loops[stored.card.details["rule"]]
        loop.book(self.world.now, self.world.now)
        return self.model.forgive(loop)

    def hold(self, loop, seconds, at_once):
        if loop.state not in SHELVED:
            return self.pause(loop.name, seconds, at_once)
        with refused_unless(False):
            return steering.pause(self.log, loop.name, None)

    def resume(self, name):
        loop = self.model.loops.get(name)
        if loop and loop.state == "archived":
            self._allows(False, steering.resume, loop)
            return
        super().resume(name)
        if loop:
            self.model.forgive(loop)
            if loop.state in ("stopped", "sleeping"):
                loop.book(self.world.now, self.world.now)

    def _allows(self, allowed, action, loop, *arguments, **named):
        with refused_unless(allowed):
            action(self.log, loop.name, *arguments, **named)
        self.figures[f"job {action.__name__}" if allowed else "job actions refused"] += 1
        return allowed

    def archive(self, loop):
        if self._allows(loop.state != "archived", jobs.archive, loop):
            self.model.call_off(loop)
            self.model.forgive(loop)
            loop.shelve("archived")
            for thread in self.model.lines(loop):
                thread.asked_by = None

    def restore(self, loop):
        if self._allows(loop.state in SHELVED, jobs.restore, loop):
            loop.begin(self.world.now)
            running = any(thread.running for thread in self.model.lines(loop))
            waiting = any(thread.has_work for thread in self.model.lines(loop, but="question"))
            loop.state = "active" if loop.next or running or waiting else "finished"

    def interrupt(self, loop):
        running = [run for run in self.model.running.values() if run.thread.rule == loop.name]
        waiting = any(thread.has_work for thread in self.model.lines(loop, but="question"))
        if self._allows(bool(running or waiting), jobs.interrupt, loop, "Not now."):
            self.model.call_off(loop, but="question")
            loop.reason = "Not now."
            for run in running:
                run.stop = "stop"

    def reschedule(self, loop, seconds):
        when, now = f"@in {seconds}s" if seconds else "now", self.world.now
        if self._allows(loop.state != "archived", jobs.reschedule, loop, when):
            loop.book(now, now + seconds)

    def edit(self, loop, spec, notes, tell):
        self._allows(True, jobs.edit, loop, spec, None, notes, tell=tell)
        loop.tell, loop.notes = tell or loop.tell, loop.notes if notes is None else notes
        if spec:
            before, now = loop.cadence, self.world.now
            left = before.times - before.passed(now)[1] if before and 1 < before.times < math.inf else None
            loop.cadence, loop.most_rounds = self._cadence(spec), math.inf
            loop.cadence = loop.cadence._replace(times=min(left or math.inf, loop.cadence.times))
            if loop.kind != "tracker":
                loop.kind = "once" if loop.cadence.times == 1 else "fixed"
            if loop.state != "archived":
                loop.begin(now)

    def move_clock(self, seconds):
        """A daemon that is down finds a clock set back when it starts."""
        self.world.now += seconds
        self.figures["clock jumps forward" if seconds > 0 else "clock jumps back"] += 1
        if self.up:
            health.clock_jumped(self.log, seconds)
        elif seconds < 0:
            self.restart()
        for loop in self.model.loops.values() if seconds < 0 else ():
            stored, timer, _ = loops.get(self.log, loop.name)
            start = stored.schedule and stored.schedule.start
            promises.check_set_back(loop, timer.next, start, self.world.now, -seconds)
            loop.cadence, loop.next = loop.cadence and loop.cadence._replace(start=start), timer.next

    def conclude(self):
        super().conclude()
        assert not runs.running(self.log)
        assert not any(loop.helpers for loop in self.model.loops.values()), "helpers never came back"
