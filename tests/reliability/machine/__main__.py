"""Take the core through random steps, and hold it to its promises after each."""

from tests.reliability.figures import arguments, print_figures
from tests.reliability.machine.steps import explore

given = arguments(__doc__, "steps", 1_000_000)
print_figures(explore, given.steps, given.seed)
