"""Does each thing to the product and to the model, and compares what they make of it."""

import re
from contextlib import nullcontext

import pytest

from autoloop_core.actions import answering, dispatch, finishing, health, intake, overview, steering
from autoloop_core.model.errors import BadInput
from autoloop_core.model.result import Failure, Result, Usage
from autoloop_core.store import cards, configs, holds, runs
from tests.support.world import ASK, HOUR, World, block

from . import promises
from .model import REPORTED, Model, Owed, taken_up

RUN_SECONDS = 75
# What the documented rates make of each usage, the last from RUN_SECONDS alone.
USAGES = {0: Usage(usd=0), 0.5: Usage(usd=0.5), 6: Usage(usd=6), 1.5: Usage(0, 100_000), 0.1: None}
NO_REPORTS = ("All done!", block("finished"), block(emit=[{"type": "a"}, {"type": "forbidden"}]))


def refused_unless(allowed):
    return nullcontext() if allowed else pytest.raises(BadInput)


class Pair:
    def __init__(self, figures, model=None):
        self.world, self.model, self.figures = World(), model or Model(), figures
        self.log, self.up = self.world.log, True

    def configure(self, rules, limits):
        self.world.configure(*rules, **limits)
        config = configs.current(self.log)
        self.model.rules, self.model.limits = {rule.name: rule for rule in config.rules}, config.limits
        self.model.defined |= self.model.rules

    def submit(self, source, envelopes, parent=None):
        receipts = intake.submit(self.log, source, envelopes, parent and parent.id)
        expected = [self.model.receive(source, envelope, parent) for envelope in envelopes]
        assert receipts == [(f"e{number}", *rest) for number, *rest in expected]
        self.figures["events acknowledged"] += len(receipts)
        self.figures["events that were duplicates"] += sum(receipt.duplicate for receipt in receipts)

    def _number_threads(self):
        """No order is promised for the threads that one batch opens, so the model takes the product's."""
        routes = self.log.execute("select rule, source, subject from threads order by id").fetchall()
        known = self.model.threads
        self.model.threads = {route: known[route] for route in routes if route in known} | known

    def look(self):
        self._number_threads()
        if not self.up:
            return
        model, now, earlier = self.model, self.world.now, holds.every(self.log)
        look = dispatch.look(self.log)
        model.paused = {name: until for name, until in model.paused.items() if not until or now < until}
        assert look.stopping == [run.id for run in model.running.values() if run.stop]
        for run in look.started:
            thread = model.thread(run.thread)
            promises.check_start(model, thread, run.spec, now)
            model.start(run.id, thread, run.spec, now)
            self.figures[f"runs started: {run.spec.purpose}"] += 1
        standing = holds.every(self.log)
        promises.check_holds(model, standing, earlier, now)
        promises.check_nothing_idles(model, standing, now)
        self.figures.update(
            f"held by {hold.details['limit']}" for hold in standing if _is_new_limit(hold, earlier)
        )

    def check(self):
        promises.check_state(self.model, self.log)

    def conclude(self):
        self.take_every_way_out()
        self.check()
        promises.check_history(self.model, self.world)
        self.figures["chains cut off past depth 8"] += len(self.model.cut_chains)

    def open_conversation(self, run):
        if not run.has_conversation:
            finishing.open_conversation(self.log, run.id, f"handle-{run.id}")
            run.has_conversation = True

    def end(self, run, how, usd=0, emit=(), remembers=True):
        result = self._result(run, how, USAGES[usd], emit)
        finishing.finish(self.log, run.id, result, RUN_SECONDS, remembers)
        if how == "cut off":
            usd = 0.1
        if self._ended(run, how, usd, remembers) in REPORTED and how in REPORTED:
            for envelope in emit:
                self.model.receive("run", envelope, run)

    def _result(self, run, how, usage, emit):
        if how in REPORTED:
            return Result(block(how, emit=emit, ask=ASK if how == "ask" else None), usage)
        if how == "no report":
            return Result(NO_REPORTS[run.id % len(NO_REPORTS)], usage)
        reset_at = self.world.now + 5 * HOUR if how == "usage" else None
        # A good report beside a failure must count for nothing.
        return None if how == "cut off" else Result(block(emit=emit), usage, Failure(how, "no", reset_at))

    def _ended(self, run, how, usd, remembers=True):
        outcome = self.model.end(run, how, usd, remembers)
        assert runs.row(self.log, run.id).outcome == outcome, f"{how} should end a run as {outcome}"
        self.figures[f"runs ended: {outcome}"] += 1
        return outcome

    def kill(self):
        if self.up:
            health.tick(self.log, {})
            self.up, self.last_tick = False, self.world.now

    def restart(self):
        self.kill()
        health.daemon_started(self.log)
        for run in list(self.model.running.values()):
            self._abandoned(run)
        self.up = True
        self.figures["restarts"] += 1

    def _abandoned(self, run):
        self._ended(run, "cut off", max(0, self.last_tick - run.started) / 60 * 0.08)

    def answer(self, number, option, text=None):
        stored, model = cards.get(self.log, number), self.model
        card, held = stored.card, holds.with_cause(self.log, stored.card.cause)
        allowed = stored.state == "open" and card.options and (card.topic == "ask" or not text)
        with refused_unless(allowed):
            answering.answer(self.log, number, None if text else option, text)
        self.figures["answers applied" if allowed else "answers refused"] += 1
        if not allowed:
            assert cards.get(self.log, number) == stored, "a refused answer changed its card"
            return
        choice = text or card.options[option - 1]
        if card.thread:
            run, thread = model.runs[card.run], model.thread(card.thread)
            assert thread.asked_by == run.id, "a question was answered twice"
            thread.asked_by = None
            if card.topic == "ask":
                thread.owed = Owed("answer", run.id, (number, choice))
            elif choice == "take_up":
                thread.owed = taken_up(run, "interrupted", retries=0, interruptions=0)
        elif choice == "pause":
            model.paused[card.details["rule"]] = None
        elif choice == "drop_chain":
            for hold in held:
                self._end_chain(model.thread(int(hold.target)), card.cause.partition(":")[2])
        elif choice != "lift":
            last = max(held, key=lambda hold: hold.until or 0).details if held else card.details
            model.raised[card.cause] = (last["cap"], last["used"] + last["cap"], last["until"])

    def _end_chain(self, thread, chain):
        thread.queue = [event for event in thread.queue if self.model.events[event].chain != chain]
        thread.owed = None

    def dismiss(self, number):
        stored = cards.get(self.log, number)
        with refused_unless(stored.state == "open"):
            answering.dismiss(self.log, [number])
        if stored.state == "open" and stored.card.thread:
            self.model.thread(stored.card.thread).asked_by = None

    def stop(self, run):
        running, owed = run.id in self.model.running, run.thread.owed
        calls_off = owed and owed.after == run.id
        with refused_unless(running or calls_off):
            steering.stop(self.log, run.id, self.up)
        if running:
            run.stop = "stop"
            if not self.up:
                self._abandoned(run)
        elif calls_off:
            run.thread.owed = None

    def retry(self, run):
        thread = run.thread
        free = not (thread.running or thread.asked_by or thread.owed) and thread.rule in self.model.rules
        with refused_unless(free or (thread.owed and thread.owed.after == run.id)):
            steering.retry(self.log, run.id)
        if free:
            thread.owed = Owed("again", run.id, run.owed.answer)

    def drop(self, name, subject=None):
        working = {key: one for key, one in self.model.threads.items() if one.rule == name and one.has_work}
        with refused_unless(working or name in self.model.rules):
            steering.drop(self.log, name, subject)
        for (_, _, about), thread in working.items():
            if subject in (None, about):
                self.figures["events dropped by the person"] += len(thread.queue)
                thread.queue, thread.owed = [], None

    def pause(self, name, seconds, at_once):
        until, known = seconds and self.world.now + seconds, not name or name in self.model.rules
        with refused_unless(known):
            steering.pause(self.log, name, until, at_once)
        if known:
            self.model.paused[name or ""] = until
            for run in self.model.running.values():
                if at_once and name in (None, run.thread.rule):
                    run.stop = run.stop or "pause"

    def resume(self, name):
        with refused_unless(not name or name in self.model.rules or holds.on(self.log, "rule", name)):
            steering.resume(self.log, name)
        self.model.paused.pop(name or "", None)

    def take_every_way_out(self):
        """With the clock stopped, do as `status` says. All work must then get done, and no hold be left."""
        if not self.up:
            self.restart()
        for _ in range(2000):
            self.look()
            if self.model.running:
                self.end(next(iter(self.model.running.values())), "done")
            elif any(thread.asked_by for thread in self.model.threads.values()):
                self.answer(self.log.value("select min(question) from threads"), 1)
            elif not any(map(self._follow, overview.held(self.log))):
                break
        else:
            raise AssertionError(f"these ways out lead nowhere: {overview.held(self.log)}")
        assert not any(thread.has_work for thread in self.model.threads.values()), "work is stuck"
        in_use = {("agent", rule.agent.name) for rule in self.model.rules.values()}
        left = [hold.cause for hold in holds.every(self.log) if (hold.scope, hold.target) not in in_use]
        assert not left, f"nothing will ever lift {left}"

    def _follow(self, held):
        """Give whether that changed anything."""
        before = overview.held(self.log)
        command, argument = re.search(r"autoloop (answer|resume|drop) ?(\w+)?", held["way_out"]).groups()
        if command == "answer":
            self.answer(int(argument[1:]), 1)
        else:
            getattr(self, command)(argument)
        self.figures["ways out taken"] += 1
        return overview.held(self.log) != before


def _is_new_limit(hold, earlier):
    return "limit" in hold.details and hold not in earlier
