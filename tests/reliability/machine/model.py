"""What the design says should be queued, running, asked and owed. It imports nothing of the product."""

from collections import Counter, defaultdict
from dataclasses import dataclass, field
from datetime import datetime, timedelta, timezone
from typing import NamedTuple

DEEPEST = 8
TOKYO = timezone(timedelta(hours=9))
REPORTED = ("done", "nothing", "ask", "blocked", "failed")
HOLDS_AGENT = ("usage", "network", "login", "missing")


class Event(NamedTuple):
    depth: int
    chain: str


class Owed(NamedTuple):
    """The run that must come next. `answer` is a card's number and the chosen text."""

    purpose: str
    after: int
    answer: tuple[int, str] | None = None
    retries: int = 0
    interruptions: int = 0


@dataclass(eq=False)
class Thread:
    rule: str
    queue: list[int] = field(default_factory=list)
    running: bool = False
    asked_by: int | None = None
    owed: Owed | None = None

    @property
    def has_work(self):
        return bool(self.queue or self.owed)


@dataclass
class Run:
    id: int
    thread: Thread
    spec: tuple
    started: float
    owed: Owed
    has_conversation: bool
    stop: str | None = None


def periods(now):
    day = datetime.fromtimestamp(now, TOKYO).date().isoformat()
    return day, day[:7]


class Model:
    def __init__(self):
        self.rules, self.limits = {}, None
        self.defined = {}  # the last definition of each rule, removed ones too
        self.events, self.keys = {}, {}
        self.threads = {}  # by rule, source and subject, in the order of their ids
        self.runs, self.running = {}, {}
        self.paused = {}  # a rule's name, or "" for all, to the end of its pause
        self.raised = {}  # a limit's cause to the cap that is raised, how far, and until when
        self.used = Counter()
        self.outside_starts = defaultdict(list)
        self.cut_chains = set()

    def thread(self, number):
        return list(self.threads.values())[number - 1]

    def receive(self, source, envelope, parent=None):
        """The event's number, whether it is a duplicate, and the rules that get it."""
        key = (source, envelope.get("id"))
        if key[1] and key in self.keys:
            return self.keys[key], True, ()
        number = self.keys[key] = len(self.events) + 1
        event = Event(parent.spec.depth + 1, parent.spec.chain) if parent else Event(0, f"e{number}")
        self.events[number] = event
        wanted = [name for name, rule in self.rules.items() if envelope["type"] in rule.on["type"]]
        if wanted and event.depth > DEEPEST:
            self.cut_chains.add(event.chain)
            wanted = []
        for name in wanted:
            self.threads.setdefault((name, source, envelope["subject"]), Thread(name)).queue.append(number)
        return number, False, tuple(wanted)

    def is_from_outside(self, thread, spec):
        return not thread.owed and any(self.events[event].depth == 0 for event in spec.events)

    def start(self, number, thread, spec, now):
        owed = thread.owed or Owed("event", number)
        run = Run(number, thread, spec, now, owed, spec.conversation.handle is not None)
        self.runs[number] = self.running[number] = run
        if self.is_from_outside(thread, spec):
            self.outside_starts[thread].append(now)
        thread.queue = [event for event in thread.queue if event not in spec.events]
        thread.running, thread.owed = True, None
        for rule in ("", thread.rule):
            self.used["runs_per_day", periods(now)[0], rule] += 1
        self.used["runs_per_chain", spec.chain] += 1

    def end(self, run, how, usd, remembers=True):
        """Give the outcome. `how` is a report's outcome, a failure's kind, "no report" or "cut off"."""
        del self.running[run.id]
        day, month = periods(run.started)
        for rule in ("", run.thread.rule):
            self.used["usd_per_day", day, rule] += usd
            self.used["usd_per_month", month, rule] += usd
        outcome, owed = ("stopped", None) if run.stop == "stop" else _what_follows(run, how, remembers)
        run.thread.running, run.thread.owed = False, owed
        if outcome == "ask" or (outcome == "interrupted" and not owed):
            run.thread.asked_by = run.id
        return outcome

    def amount(self, limit, scope, thread, chain, now):
        """How much of a limit has gone."""
        if limit == "runs_per_chain":
            return self.used[limit, chain]
        if limit == "runs_per_subject_hour":
            return sum(now - 3600 < started <= now for started in self.outside_starts[thread])
        return round(self.used[limit, periods(now)[limit == "usd_per_month"], scope], 6)

    def allowance(self, cause, cap, now):
        raised_from, ceiling, until = self.raised.get(cause, (None, 0, None))
        return ceiling if raised_from == cap and (until is None or now < until) else cap


def taken_up(run, purpose, **counts):
    """Once only the report is missing, the work is never redone."""
    purpose = "repair" if run.owed.purpose == "repair" else purpose
    return run.owed._replace(purpose=purpose, after=run.id, **counts)


def _what_follows(run, how, remembers):
    before, repairing = run.owed, run.owed.purpose == "repair"
    if how in REPORTED:
        return how, None
    if how == "no report":
        repairable = remembers and run.has_conversation and not repairing
        return "unclear", Owed("repair", run.id, before.answer) if repairable else None
    if how == "cut off":
        if run.stop:
            return "stopped", taken_up(run, "interrupted")
        count = before.interruptions + 1
        return "interrupted", taken_up(run, "interrupted", interruptions=count) if count < 3 else None
    if how in HOLDS_AGENT:
        return "held", taken_up(run, "retry", interruptions=0)
    if how in ("server", "budget") and before.retries < 3:
        owed = taken_up(run, "retry", interruptions=0, retries=before.retries + 1)
        return "failed" if how == "server" else "held", owed
    if repairing:
        return "unclear", None
    if how == "lost" and run.spec.conversation.handle:
        return "lost", taken_up(run, "fresh", interruptions=0)
    return "failed", None
