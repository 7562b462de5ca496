from tests.reliability.machine.steps import explore


def test_random_histories_keep_the_promises():
    figures = explore(steps=2500, first_seed=1)
    # A run that never got this far would show little.
    for reached in ("runs started: answer", "runs started: interrupted", "answers refused", "ways out taken"):
        assert figures[reached], reached
