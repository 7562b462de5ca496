"""What docs/loops.md says a loop has booked, owes and tells. It imports nothing of the product."""

import math
from dataclasses import dataclass, field
from typing import NamedTuple

from ..model import Model, Thread

ROUND, RESULTS, TASK = "schedule.due", "helpers.done", "helper.task"
SHELVED = ("finished", "archived")
LONGEST_WAKE = {"paced": 7 * 86400, "tracker": 366 * 86400}
SHORTEST_WAKE = 60
WENT_WELL = ("done", "nothing")


class Cadence(NamedTuple):
    """Slots lie `step` apart: from `start`, or for a calendar on the multiples of `step` after it."""

    step: int
    start: float
    calendar: bool = False
    times: float = math.inf

    def passed(self, moment):
        origin = self.start - self.start % self.step if self.calendar else self.start
        return origin, min(self.times, max(0, int((moment - origin) // self.step)))

    def after(self, moment):
        origin, count = self.passed(moment)
        return origin + (count + 1) * self.step if count < self.times else None

    def between(self, first, last):
        return self.passed(last)[1] - self.passed(first - 1)[1]


class Told(NamedTuple):
    """A report. `alert` is absent where it is the empty text."""

    outcome: str
    alert: str | None = ""
    wake: int | None = None
    finished: bool = False
    helpers: tuple[str, ...] = ()
    notes: str | None = None


@dataclass(eq=False)
class Loop:
    name: str
    kind: str
    cadence: Cadence | None
    tell: str | None
    checks: bool
    most_rounds: float = math.inf
    state: str = "active"
    next: float | None = None
    extra: float | None = None
    wait: float = 0  # the length of the wake that is booked
    rounds: int = 0
    skipped: int = 0
    missed: int = 0
    failures: int = 0
    retried: bool = False  # its last run was to be taken up
    alert: str | None = None
    notes: str = ""
    reason: str | None = None
    checking: bool = False
    seen: str = "up"
    helpers: dict[str, bool] = field(default_factory=dict)  # each task that is out, and if it has a result
    open_points: list[str] = field(default_factory=list)

    @property
    def due(self):
        return min((moment for moment in (self.next, self.extra) if moment is not None), default=None)

    def begin(self, now):
        self.state, self.wait = "active", 0
        self.next = self.cadence.after(now) if self.cadence else now

    def book(self, now, moment):
        self.state, self.extra = "active", moment
        if self.next is None and self.cadence:
            self.next = self.cadence.after(now)

    def shelve(self, state):
        self.state, self.next, self.extra = state, None, None


class LoopModel(Model):
    """A thread's queue holds the types of its events. `route_of` gives the key of a thread's number."""

    def __init__(self):
        super().__init__()
        self.loops, self.failing, self.route_of = {}, set(), None

    def thread(self, number):
        return self.line(*self.route_of(number))

    def line(self, name, source="schedule", subject=""):
        return self.threads.setdefault((name, source, subject), Thread(name))

    def lines(self, loop, but=None):
        return [one for (name, source, _), one in self.threads.items() if name == loop.name and source != but]

    def is_busy(self, loop, but=None):
        return any(one.running or one.asked_by or one.has_work for one in self.lines(loop, but))

    def is_from_outside(self, thread, spec):
        return False

    def call_off(self, loop, but=None):
        for thread in self.lines(loop, but):
            thread.queue, thread.owed = [], None
        loop.helpers, loop.checking = {}, False

    def fire(self, loop, now, held):
        """Give what became of the slots that have passed, if any have."""
        if loop.due is None or now < loop.due or loop.helpers:
            return None
        asked_for, slots = loop.extra is not None and loop.extra <= now, 1
        if asked_for:
            loop.extra = None
        if loop.next is not None and loop.next <= now:
            slots = max(1, loop.cadence.between(loop.next, now)) if loop.cadence else 1
            loop.next = loop.cadence and loop.cadence.after(now)
        meets = self.is_busy(loop, but="question") or loop.checking or (loop.checks and held)
        if meets and not asked_for and loop.next is not None:
            loop.skipped += slots
            return "skipped"
        loop.missed, loop.checking = slots - 1, loop.checks and not asked_for
        if not loop.checking:
            self.line(loop.name).queue.append(ROUND)
        return "folded into one round" if loop.missed else "met"

    def gather(self, loop):
        """Once its helpers are done, the coordinator gets their results."""
        if loop.helpers and not self.is_busy(loop):
            earlier = [task for task in loop.open_points if task not in loop.helpers]
            loop.open_points = earlier + [task for task, brought in loop.helpers.items() if not brought]
            loop.helpers = {}
            self.line(loop.name).queue.append(RESULTS)

    def count_failure(self, loop, run, outcome):
        loop.retried = bool(run.thread.owed)
        if outcome in (*WENT_WELL, "ask"):
            loop.failures = 0
        elif outcome in ("failed", "unclear", "blocked") and not run.thread.owed:
            loop.failures += 1
            if loop.failures >= 5:
                self.failing.add(loop.name)

    def forgive(self, loop):
        loop.failures = 0
        self.failing.discard(loop.name)
        self.paused.pop(loop.name, None)

    def place_question(self, loop, run):
        """A fixed loop's waits beside its rounds, and no second one opens. An archived loop asks nothing."""
        run.thread.asked_by = None
        thread = self.line(loop.name, "question") if run.spec.rule.kind == "fixed" else run.thread
        if loop.state != "archived" and not (thread.asked_by or thread.owed):
            thread.asked_by = run.id

    def apply(self, loop, run, told, now):
        """Give the news that the person must get of it, other than a plain result."""
        well, live = told.outcome in WENT_WELL, loop.state not in SHELVED
        finishes = told.finished and well and loop.kind in LONGEST_WAKE
        loop.notes = loop.notes if told.notes is None else told.notes
        if live and finishes:
            loop.shelve("finished")
            self.line(loop.name).queue = []
        elif live and told.wake and loop.kind in LONGEST_WAKE and not loop.cadence:
            loop.wait = min(max(told.wake, SHORTEST_WAKE), LONGEST_WAKE[loop.kind])
            loop.next = now + loop.wait if loop.rounds < loop.most_rounds else None
        if told.helpers and loop.kind == "tracker" and live and well and not finishes:
            self._send_helpers(loop, told.helpers, now)
            return []
        before, looked = loop.alert, well and (told.alert != "" or not run.owed.answer)
        loop.alert = told.alert or (None if looked else before)
        if told.outcome == "ask" and loop.state == "archived":
            return []
        if finishes:
            return ["loop_finished"]
        if loop.alert != before and run.spec.rule.tell != "never":
            return ["alert" if loop.alert else "recovered"]
        return ["incomplete"] if well and loop.open_points else []

    def _send_helpers(self, loop, tasks, now):
        """A round that was waiting comes after their results."""
        loop.helpers = dict.fromkeys(tasks, False)
        for place in range(len(tasks)):
            self.line(loop.name, "helper", str(place + 1)).queue.append(TASK)
        if (rounds := self.line(loop.name)).queue:
            rounds.queue, loop.extra = [], loop.extra or now
