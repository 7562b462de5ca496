"""The steps that Hypothesis chooses among for events, rules and limits."""

from itertools import product

from hypothesis import strategies as st
from hypothesis.stateful import initialize, rule

from autoloop_core.actions import intake
from autoloop_core.model.config import Access, Limits
from autoloop_core.model.errors import BadInput
from tests.support import world
from tests.support.world import DAY, HOUR, MINUTE

from .exploring import Machine, one_of_each
from .model import HOLDS_AGENT, REPORTED
from .pair import USAGES, Pair

NAMES = ("one", "two", "three")
TYPES = {"one": ["a"], "two": ["a", "b"], "three": ["c"]}
SUBJECTS = ("x", "y", "")
ENDINGS = (*REPORTED, *HOLDS_AGENT, "server", "budget", "lost", "error", "no report", "cut off")
TOTALS = (
    {},
    {"concurrency": 4},
    {"concurrency": 1, "events_per_run": 2},
    {"concurrency": 3, "runs_per_day": 6},
    {"usd_per_day": 3, "usd_per_month": 10},
    {"runs_per_chain": 3, "runs_per_subject_hour": 2},
)
EDITS = (
    *({"agent": world.agent(name)} for name in ("stub", "other")),
    *({"folder": folder} for folder in ("/work/one", "/work/one/inner", "/work/one-more")),
    *({"access": Access(*access)} for access in (("read",), ("edit", False, ("/docs",)), ("full", True))),
    {"agent": world.agent("third"), "access": Access("edit")},
    {"model": "large", "env": {"TOKEN": "env:TOKEN"}},
    {"resume": False, "tell": "always"},
    {"limits": Limits(concurrency=1, runs_per_day=3)},
    {"limits": Limits(usd_per_run=1, usd_per_day=2, runs_per_chain=2)},
    None,
)
REFUSED = ({"type": "a", "Workdir": "/"}, {"type": "a", "depth": 0}, {"type": "9"}, {"subject": "x"}, "a")
JUMPS = (1, MINUTE, 10 * MINUTE, HOUR, DAY, 8 * DAY, 31 * DAY, -MINUTE, -2 * HOUR, -2 * DAY)
RECENT = range(4)


def fresh_rule(name):
    return world.rule(name, {"type": TYPES[name]}, emits=("a", "b", "c"))


class Rules(Machine):
    def __init__(self, figures):
        super().__init__(Pair(figures))
        self.rules = {name: fresh_rule(name) for name in NAMES}

    def step_on_run(self, position, action, *arguments):
        """Most promises are about runs, so where there is none, try to bring one about."""
        if not self.pair.up:
            self.step(self.pair.restart)
        if not self.model.running:
            self.step(self.pair.submit, "hook", [{"type": "a", "subject": f"s{position}"}])
        self.step_on(self.model.running.values(), position, action, *arguments)

    @initialize(totals=st.sampled_from(TOTALS))
    def begin(self, totals):
        self.totals = totals
        self.pair.configure(self.rules.values(), totals)
        self.step(self.pair.submit, "cli", [{"type": "a", "subject": "x"}])

    @rule(drawn=one_of_each(("cli", "hook"), "abcd", SUBJECTS, (None, "k1", "k2"), (1, 3)))
    def send(self, drawn):
        source, kind, subject, key, size = drawn
        batch = [{"type": kind, "subject": about, "id": key} for about in (subject, "x", "y")[:size]]
        self.step(self.pair.submit, source, batch)

    @rule(bad=st.sampled_from(REFUSED))
    def send_refused(self, bad):
        def send():
            assert isinstance(intake.submit(self.log, "hook", [{"type": "a"}, bad]), BadInput)
            self.figures["batches refused"] += 1

        self.step(send)

    @rule(drawn=one_of_each(RECENT, ENDINGS, USAGES, ("", "a", "bc"), (True, False), (True, False)))
    def end_run(self, drawn):
        position, *ending = drawn
        self.step_on_run(position, self._end, *ending)

    @rule(drawn=one_of_each(RECENT, ("ask", "ask", "done"), (0, 0.5)))
    def end_run_well(self, drawn):
        position, how, usd = drawn
        self.step_on_run(position, self._end, how, usd, "", True, True)

    @rule(drawn=one_of_each(("done", "done", "error", "server", "cut off"), "bc", (3, 10)))
    def end_runs_alike(self, drawn):
        """Single steps would seldom reach depth 9, a third interruption or a fifth failure in a row."""
        how, kind, times = drawn
        for _ in range(times if self.pair.up else 0):
            self.step_on(self.model.running.values(), 0, self._end, how, 0, kind, True, True)

    def _end(self, run, how, usd, kinds, opens, remembers):
        if opens:
            self.pair.open_conversation(run)
        self.pair.end(run, how, usd, [{"type": kind, "subject": "x"} for kind in kinds], remembers)

    @rule(drawn=one_of_each(RECENT, "ac", (None, "k1")))
    def emit_from_run(self, drawn):
        position, kind, key = drawn
        envelope = {"type": kind, "subject": "y", "id": key}
        self.step_on_run(position, lambda run: self.pair.submit("run", [envelope], run))

    @rule(drawn=one_of_each(RECENT, ((1,), (2,), (1, "typed"))))
    def answer(self, drawn):
        asking = self.log.column("select id from cards where state = 'open' and kind = 'question'")
        self.step_on(asking, drawn[0], self.pair.answer, *drawn[1])

    @rule(drawn=one_of_each(RECENT, (("answer", 2), ("dismiss",)), ("question", "notice")))
    def touch_any_card(self, drawn):
        position, action, kind = drawn
        every = self.log.column("select id from cards where kind = ? order by id", kind)
        self.step_on(every, position, getattr(self.pair, action[0]), *action[1:])

    @rule(drawn=one_of_each(range(6), ("stop", "retry")))
    def steer_run(self, drawn):
        self.step_on(self.model.runs.values(), drawn[0], getattr(self.pair, drawn[1]))

    @rule(
        drawn=st.sampled_from(
            [
                *product(["pause"], (None, *NAMES), (None, HOUR), (False, True)),
                *product(["drop"], NAMES, (None, "x")),
                *product(["resume"] * 8, (None, None, *NAMES)),
            ]
        )
    )
    def steer_rule(self, drawn):
        self.step(getattr(self.pair, drawn[0]), *drawn[1:])

    @rule(stays_down=st.sampled_from((False, False, False, True)))
    def crash(self, stays_down):
        self.step(self.pair.kill if stays_down else self.pair.restart)

    @rule(seconds=st.sampled_from(JUMPS))
    def move_clock(self, seconds):
        self.pair.world.now += seconds
        self.figures["clock jumps forward" if seconds > 0 else "clock jumps back"] += 1
        self.step(lambda: None)

    @rule(drawn=st.sampled_from([*product(NAMES, EDITS), *product([None], TOTALS)]))
    def edit_config(self, drawn):
        rules = self._edited(*drawn)
        self.step(self.pair.configure, rules, self.totals)

    @rule(drawn=one_of_each(RECENT, EDITS, ("ask", "ask", "login", "server", "cut off")))
    def edit_rule_under_a_run(self, drawn):
        position, edit, how = drawn

        def edit_then_end(run):
            self.pair.configure(self._edited(run.thread.rule, edit), self.totals)
            self._end(run, how, 0, "", position > 0, True)

        self.step_on_run(position, edit_then_end)

    def _edited(self, name, edit):
        if name is None:
            self.totals = edit
        elif edit is None:
            self.rules.pop(name, None)
        else:
            self.rules[name] = self.rules.get(name, fresh_rule(name))._replace(**edit)
        self.figures["edits of the configuration"] += 1
        return self.rules.values()
