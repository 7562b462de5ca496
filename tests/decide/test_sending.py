import pytest

from autoloop_core.decide.sending import key_of, notices_allowed, parcel
from autoloop_core.model.config import Config
from autoloop_core.model.outbox import Step
from tests.support.world import MINUTE, START, ZONE

NIGHT, MORNING = (22 * 60, 8 * 60), (9 * 60 + 30, 10 * 60 + 15)


def steps(*cards):
    return [Step("notifier", "ops", f"k{card}", f"c{card}", "notice", {"card": card}) for card in cards]


@pytest.mark.parametrize(
    ("quiet", "minutes_after_ten", "is_quiet"),
    [
        ((), 0, False),
        (NIGHT, 719, False),
        (NIGHT, 720, True),
        (NIGHT, 1319, True),
        (NIGHT, 1320, False),
        (MORNING, -31, False),
        (MORNING, 14, True),
        (MORNING, 15, False),
    ],
)
def test_quiet_hours_are_in_the_persons_zone_and_let_alarms_through(quiet, minutes_after_ten, is_quiet):
    allowed = notices_allowed(Config(timezone=ZONE, quiet=quiet), START + minutes_after_ten * MINUTE)
    assert allowed == (("alarm",) if is_quiet else ("notice", "alarm"))


def test_cards_go_in_their_order_and_four_notices_as_one():
    (question,) = steps(5)
    assert parcel([], None) == [] and parcel([], question) == parcel(steps(6, 7), question) == [question]
    assert parcel(steps(4, 6, 7), question) == parcel(steps(4), None) == steps(4)
    assert parcel(steps(1, 2, 3, 6), question) == steps(1, 2, 3, 6)


def test_a_fold_that_has_grown_has_a_new_key():
    assert (key_of(steps(1)), key_of(steps(1, 2, 3, 4))) == ("k1", "k4-of-4")
