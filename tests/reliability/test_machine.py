import pytest

from tests.reliability.machine.cards.steps import Cards
from tests.reliability.machine.exploring import explore
from tests.reliability.machine.loops.steps import Loops
from tests.reliability.machine.steps import Rules

# A run that never got this far would show little.
REACHED = {
    Rules: ("runs started: answer", "runs started: interrupted", "answers refused", "ways out taken"),
    Loops: (
        *("runs started: helpers.done", "runs started: answer", "slots folded into one round"),
        *("slots skipped", "news told: recovered", "checks made", "holds for a limit", "job restore"),
    ),
    Cards: (
        *("tries: killed after", "repeats dropped by their key", "folds delivered"),
        *("answers clicked: late", "answers written: taken", "messages ignored"),
    ),
}


@pytest.mark.parametrize(("machine", "steps", "seed"), [(Rules, 2500, 1), (Loops, 1500, 1), (Cards, 1500, 1)])
def test_random_histories_keep_the_promises(machine, steps, seed):
    figures = explore(machine, steps, seed)
    assert [figure for figure in REACHED[machine] if not figures[figure]] == []
