"""What the machines share. Each step draws once, from a table, since draws are dear."""

from collections import Counter
from itertools import count, product

from hypothesis import HealthCheck, Phase, seed, settings
from hypothesis import strategies as st
from hypothesis.stateful import RuleBasedStateMachine, run_state_machine_as_test


def one_of_each(*choices):
    return st.sampled_from(list(product(*choices)))


class Machine(RuleBasedStateMachine):
    """`pair` does each thing to the product and to a model of it."""

    def __init__(self, pair):
        super().__init__()
        self.pair, self.sound = pair, False
        self.model, self.log, self.figures = pair.model, pair.log, pair.figures

    def step(self, action, *arguments):
        """One action, then a look as in the daemon, then the checks. Only this counts as a step."""
        self.sound = False
        action(*arguments)
        self.pair.look()
        self.pair.check()
        self.figures["steps"] += 1
        self.sound = True

    def step_on(self, items, position, action, *arguments):
        """Act on one of the items, counted from the newest, if there are any."""
        if items := list(items):
            self.step(action, items[-1 - position % len(items)], *arguments)

    def teardown(self):
        with self.log:
            if self.sound:
                self.pair.conclude()
                assert self.pair.world.verify() == [], "a replay differs from the projections"
                self.figures["histories replayed"] += 1
                self.figures["facts replayed"] += self.log.last_seq()


def explore(machine, steps, first_seed):
    """Go on until so many steps have been taken. Short rounds keep Hypothesis's own records small."""
    figures = Counter()
    chosen = settings(
        max_examples=10,
        stateful_step_count=200,
        derandomize=False,
        database=None,
        deadline=None,
        # Shrinking a history this long runs into its five-minute limit, and gains little.
        phases=[Phase.generate],
        report_multiple_bugs=False,
        suppress_health_check=list(HealthCheck),
    )
    for round_number in count():
        if figures["steps"] >= steps:
            break
        seeded = seed(f"{first_seed}/{round_number}")(lambda: machine(figures))
        run_state_machine_as_test(seeded, settings=chosen)
    return figures
