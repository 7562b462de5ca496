"""The core without processes: real actions on a real log, a virtual clock, and results handed in."""

import json
from datetime import datetime
from zlib import crc32

from autoloop_core.actions import (
    answering,
    configuring,
    dispatch,
    finishing,
    health,
    intake,
    job_views,
    jobs,
    overview,
)
from autoloop_core.decide.loops import loop_from
from autoloop_core.model.config import Access, Config, Instance, Limits, Loops, Rule
from autoloop_core.model.errors import BadInput
from autoloop_core.model.plan import Proposal
from autoloop_core.model.result import Failure, Result, Usage
from autoloop_core.store import configs, replay
from autoloop_core.store.log import TEMPORARY, Log

ZONE = "Asia/Tokyo"
START = datetime.fromisoformat("2027-03-10T10:00+09:00").timestamp()
MINUTE, HOUR, DAY = 60, 3600, 86400
ASK = {"title": "Keep or drop the table?", "text": "It is unused.", "options": ["keep", "drop"]}


def agent(name="stub", **settings):
    return Instance(name, "command", settings)


def rule(name="work", on=None, permissions="read", **fields):
    given = {"prompt": "Do the work.", "agent": agent(), "folder": f"/work/{name}", "env": {}} | fields
    return Rule(name, on or {"type": ["*"]}, **{"access": Access(permissions)} | given)


def block(outcome="done", **fields):
    return f"Some prose.\n```autoloop\n{json.dumps({'outcome': outcome} | fields)}\n```\n"


class World:
    def __init__(self, path=TEMPORARY, configured=False):
        self.now = START
        self.log = Log(path, lambda: self.now)
        self.running = []
        if not configured:
            self.configure(rule())

    def configure(self, *rules, notify=(), profiles=(), **limits):
        """Rules with default limits get the totals, as they do from a file."""
        totals = Limits(**limits)
        rules = tuple(one._replace(limits=totals) if one.limits == Limits() else one for one in rules)
        default = rule("", folder="", access=Access("read", True), limits=totals, notify=notify)
        loops = Loops(tuple(one._replace(on={}) for one in (default, *profiles)), ("words",), 60, "/home")
        agents = (agent(), agent("second"))
        config = Config(rules, agents, notify=notify, limits=totals, timezone=ZONE, loops=loops)
        configuring.adopt(self.log, str(crc32(repr(config).encode())), config)

    def emit(self, kind="job", subject="", source="cli", **fields):
        receipts = intake.submit(self.log, source, {"type": kind, "subject": subject} | fields)
        if isinstance(receipts, BadInput):
            raise receipts
        return receipts[0]

    def loop(self, schedule=None, kind="fixed", **fields):
        """Make a loop as a planner would propose it, and give its id."""
        proposal = Proposal(kind, fields.pop("mission", "Check staging."), schedule, **fields)
        return jobs.create(
            self.log, loop_from(proposal, "new", configs.current(self.log), self.now), proposal.start_now
        )

    def job(self, name="j1"):
        return job_views.reading(self.log, name, True)

    def live(self, seconds, finish=None):
        """Let time pass as a daemon that is awake would see it, and give the runs."""
        end, done = self.now + seconds, self.drain(finish)
        while self.now < end:
            self.now = min(end, dispatch.look(self.log).next_due or end)
            done += self.drain(finish)
        return done

    def look(self):
        """The runs that start now."""
        started = dispatch.look(self.log).started
        self.running += started
        return started

    def start(self, opens=True):
        (run,) = self.look()
        if opens:
            finishing.open_conversation(self.log, run.id, f"handle-{run.spec.conversation.id}")
        return run

    def end(self, run, result, seconds=1, remembers=True):
        self.running.remove(run)
        finishing.finish(self.log, run.id, result, seconds, remembers)

    def report(self, run, outcome="done", usd=0.0, **fields):
        self.end(run, Result(block(outcome, **fields), Usage(usd=usd)))

    def fail(self, run, kind, message="it broke", reset_at=None):
        self.end(run, Result(failure=Failure(kind, message, reset_at)))

    def ask(self, run, ask=ASK):
        self.report(run, "ask", ask=ask)
        return self.questions()[-1]

    def answer(self, card, option=None, text=None):
        return answering.answer(self.log, int(card.id[1:]), option, text)

    def dismiss(self, card):
        answering.dismiss(self.log, [int(card.id[1:])])

    def drain(self, finish=None):
        """Run until nothing starts, and give the runs."""
        done = []
        while started := self.look():
            for run in started:
                finishing.open_conversation(self.log, run.id, "handle")
                (finish or self.report)(run)
            done += started
        return done

    def crash(self):
        self.running.clear()
        health.daemon_started(self.log)

    def cards(self, every=False):
        return overview.card_list(self.log, every)

    def questions(self):
        return [card for card in self.cards() if card.kind == "question"]

    def notices(self):
        return [card for card in self.cards() if card.kind == "notice"]

    def status(self):
        return overview.status(self.log, True)

    def outcomes(self):
        return [run["outcome"] for run in reversed(overview.run_list(self.log, 10**6, True))]

    def facts(self, kind):
        return [entry.fact() for entry in self.log.entries() if entry.kind == kind]

    def verify(self):
        return replay.verify(self.log, lambda _: None)
