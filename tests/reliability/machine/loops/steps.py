"""The steps that Hypothesis chooses among for loops."""

from itertools import product

from hypothesis import strategies as st
from hypothesis.stateful import initialize, rule

from tests.support.world import DAY, HOUR, MINUTE

from ..exploring import Machine, one_of_each
from ..model import REPORTED
from .model import Told
from .pair import SPECS, LoopPair

MOST_LOOPS = 4
TOTALS = (
    {},
    {"concurrency": 1},
    {"concurrency": 3},
    {"concurrency": 4, "runs_per_chain": 5},
    {"concurrency": 3, "runs_per_day": 12},
    {"usd_per_day": 3, "usd_per_month": 20},
)
PLANS = (
    ("fixed", "@every 20m", {}),
    ("fixed", "@every 2h", {"times": 3, "start_now": True}),
    ("fixed", "0 * * * *", {"tell": "signal"}),
    ("fixed", "0 */3 * * *", {"tell": "always"}),
    ("fixed", "@every 20m", {"watch": "http://127.0.0.1/health", "when": "down"}),
    ("once", "@in 30m", {}),
    ("paced", None, {}),
    ("paced", None, {"times": 3, "tell": "never"}),
    ("tracker", None, {}),
    ("tracker", None, {"tell": "signal"}),
    ("tracker", "@every 2h", {"start_now": True}),
)
ALERTS = ("", None, "db", "db", "disk")
WAKES = (None, 1, HOUR, HOUR, 30 * DAY)
TASKS = ((), ("a",), ("a", "b", "c"))
REPORTS = [
    Told(*fields)
    for fields in product(
        ("done", "done", *REPORTED), ALERTS, WAKES, [False] * 5 + [True], TASKS, (None, "n")
    )
]
TROUBLES = ("error", "server", "no report", "cut off")
ORDERS = (
    *product(["hold"], (None, HOUR), (False, True)),
    *product(["reschedule"], (0, 0, 0, 45 * MINUTE)),
    *product(["edit"], SPECS, [None], [None]),
    ("edit", None, "edited", None),
    ("edit", None, None, "always"),
    *[("archive",), ("interrupt",), ("restore",), ("restore",)] * 3,
)
JUMPS = (MINUTE, 25 * MINUTE, HOUR, 7 * HOUR, DAY, 9 * DAY, -MINUTE, -2 * HOUR, -5 * DAY)
RECENT = range(4)


class Loops(Machine):
    def __init__(self, figures):
        super().__init__(LoopPair(figures))

    def step_on_run(self, position, action, *arguments):
        """Most promises are about runs, so where there is none, try to bring one about."""
        if not self.pair.up:
            self.step(self.pair.restart)
        if not self.model.running:
            self.step_on(self.model.loops.values(), position, self._revive)
        self.step_on(self.model.running.values(), position, action, *arguments)

    def _revive(self, loop):
        if loop.state == "archived":
            self.pair.restore(loop)
        self.pair.resume(None)
        self.pair.resume(loop.name)
        query = "select id from cards where state = 'open' and kind = 'question' and run is null"
        for limit in self.log.column(query):
            self.pair.answer(limit, 1)
        if self.model.is_busy(loop, but="question"):
            if waiting := self.log.value(
                "select question from threads where rule = ? and question", loop.name
            ):
                self.pair.answer(waiting, 1)
        elif loop.due and not loop.checks:
            self.pair.move_clock(max(1, loop.due - self.pair.world.now))
        else:
            self.pair.reschedule(loop, 0)

    def _end(self, run, how, usd=0):
        self.pair.open_conversation(run)
        self.pair.end(run, how, usd)

    @initialize(drawn=one_of_each(TOTALS, PLANS))
    def begin(self, drawn):
        self.pair.configure(drawn[0])
        self.step(self.pair.make, *drawn[1])

    @rule(plan=st.sampled_from(PLANS))
    def make(self, plan):
        if len(self.model.loops) < MOST_LOOPS:
            self.step(self.pair.make, *plan)

    @rule(position=st.sampled_from(RECENT), told=st.sampled_from(REPORTS), usd=st.sampled_from((0, 0, 0.5)))
    def report(self, position, told, usd):
        self.step_on_run(position, self._end, told, usd)

    @rule(drawn=one_of_each(RECENT, ("done", "nothing"), ALERTS, TASKS))
    def report_well(self, drawn):
        position, outcome, alert, tasks = drawn
        self.step_on_run(position, self._end, Told(outcome, alert, HOUR, helpers=tasks))

    @rule(drawn=one_of_each(TASKS[1:], (None, HOUR), (False, True)))
    def send_helpers(self, drawn):
        """Single steps would seldom find a coordinator running, and still less with its next round due."""
        tasks, wake, overtaken = drawn
        if not any(loop.kind == "tracker" for loop in self.model.loops.values()):
            self.step(self.pair.make, "tracker", None, {})
        tracker = next(loop for loop in self.model.loops.values() if loop.kind == "tracker")
        if not self.model.is_busy(tracker):
            self.step(self._revive, tracker)
        if overtaken:
            self.step(self.pair.reschedule, tracker, 0)
        own = [run for run in self.model.running.values() if run.thread.rule == tracker.name and self.pair.up]
        self.step_on(own, 0, self._end, Told("done", wake=wake, helpers=tasks))

    @rule(drawn=one_of_each((*TROUBLES, "failed", "blocked", "done"), (1, 1, 2, 5), (0, 0, 0, 6)))
    def end_runs_alike(self, drawn):
        how, times, usd = drawn
        for _ in range(times):
            self.step_on_run(0, self._end, how, usd if times == 1 else 0)

    @rule(drawn=one_of_each(RECENT, ORDERS))
    def manage(self, drawn):
        position, (action, *arguments) = drawn
        self.step_on(self.model.loops.values(), position, getattr(self.pair, action), *arguments)

    @rule(drawn=one_of_each(RECENT, ORDERS), how=st.sampled_from([*REPORTS[::41], *TROUBLES * 8]))
    def manage_under_a_run(self, drawn, how):
        position, (action, *arguments) = drawn

        def manage(run):
            getattr(self.pair, action)(self.model.loops[run.thread.rule], *arguments)

        self.step_on_run(position, manage)
        self.step_on(self.model.running.values(), position, self._end, how)

    @rule(drawn=one_of_each(RECENT, ("resume", "resume", "resume", "drop")))
    def steer_loop(self, drawn):
        self.step_on(self.model.loops, drawn[0], getattr(self.pair, drawn[1]))

    @rule(
        drawn=st.sampled_from([("pause", None, HOUR, False), ("pause", None, None, True), ("resume", None)])
    )
    def steer_all(self, drawn):
        self.step(getattr(self.pair, drawn[0]), *drawn[1:])

    @rule(position=st.sampled_from(RECENT))
    def stop_run(self, position):
        self.step_on(self.model.runs.values(), position, self.pair.stop)

    @rule(drawn=one_of_each(RECENT, (("answer", 1), ("answer", 1), ("dismiss",))))
    def close_question(self, drawn):
        position, (action, *arguments) = drawn
        asking = self.log.column("select id from cards where state = 'open' and kind = 'question'")
        self.step_on(asking, position, getattr(self.pair, action), *arguments)

    @rule(seen=st.sampled_from(("up", "down", "")))
    def finish_check(self, seen):
        checking = [loop for loop in self.model.loops.values() if loop.checking and self.pair.up]
        self.step_on(checking, 0, self.pair.finish_check, seen)

    @rule()
    def next_slot(self):
        now = self.pair.world.now
        if waits := [loop.due - now for loop in self.model.loops.values() if (loop.due or 0) > now]:
            self.step(self.pair.move_clock, min(waits))

    @rule(seconds=st.sampled_from(JUMPS))
    def move_clock(self, seconds):
        self.step(self.pair.move_clock, seconds)

    @rule(stays_down=st.sampled_from((False, False, True)))
    def crash(self, stays_down):
        self.step(self.pair.kill if stays_down else self.pair.restart)
