"""Take the core through random steps, shared among the machines, and hold it to its promises after each."""

from tests.reliability.figures import arguments, print_figures
from tests.reliability.machine.cards.steps import Cards
from tests.reliability.machine.exploring import explore
from tests.reliability.machine.loops.steps import Loops
from tests.reliability.machine.steps import Rules

MACHINES = {"rules": Rules, "loops": Loops, "cards": Cards}


def measure(steps, seed):
    return {
        f"{name}: {figure}": count
        for name in given.only
        for figure, count in explore(MACHINES[name], steps // len(given.only), seed).items()
        if count
    }


given = arguments(__doc__, "steps", 1_000_000, list(MACHINES))
print_figures(measure, given.steps, given.seed)
