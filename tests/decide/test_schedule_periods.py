"""Rules asked about long after their start, and times that a person gives."""

from datetime import datetime, timedelta

import pytest
from dateutil.rrule import rrulestr

from autoloop_core.decide.schedule import make, moment, moment_after, upcoming
from autoloop_core.model.errors import BadInput
from autoloop_core.model.schedule import wall_time
from tests.support.world import DAY, HOUR, START, ZONE


@pytest.mark.parametrize(
    "spec",
    [
        "RRULE:FREQ=YEARLY;INTERVAL=4;BYYEARDAY=1,-1",
        "RRULE:FREQ=YEARLY;INTERVAL=3;BYMONTH=1,12;BYDAY=1MO",
        "RRULE:FREQ=MONTHLY;INTERVAL=5;BYMONTHDAY=1,-1",
        "RRULE:FREQ=MONTHLY;INTERVAL=7;BYDAY=-1FR",
        "RRULE:FREQ=WEEKLY;INTERVAL=2;BYDAY=SU,TU",
        "RRULE:FREQ=WEEKLY;INTERVAL=2;BYDAY=SU,TU;WKST=SU",
        "RRULE:FREQ=WEEKLY;INTERVAL=3;BYDAY=TH,FR;WKST=FR",
    ],
)
def test_an_interval_keeps_its_phase_however_old_the_rule(spec):
    schedule, first = make(spec, ZONE, START), datetime(2027, 3, 10, 10)
    for age in (0, 4, 9, 16, 45, 120, 400, 800, 1200):
        slots = [wall_time(slot, ZONE) for slot in upcoming(schedule, START + age * DAY, 3)]
        assert slots == list(rrulestr(spec, dtstart=first).xafter(first + timedelta(days=age), 3))


@pytest.mark.parametrize("frequency", ["MONTHLY", "YEARLY"])
def test_the_first_day_of_a_period_fires_when_asked_about_that_morning(frequency):
    schedule = make(f"RRULE:FREQ={frequency};BYMONTHDAY=1", ZONE, START)
    assert upcoming(schedule, moment("2028-01-01T09:00", ZONE), 1) == [moment("2028-01-01T10:00", ZONE)]


@pytest.mark.parametrize(
    ("parts", "day"),
    [("BYDAY=MO,TH,FR;BYSETPOS=2", "2027-03-11"), ("BYDAY=SU,TH;BYSETPOS=1;WKST=SU", "2027-03-14")],
)
def test_a_position_counts_from_the_weeks_start_in_a_rule_made_midweek(parts, day):
    schedule = make(f"RRULE:FREQ=WEEKLY;{parts}", ZONE, START)
    assert upcoming(schedule, START, 1) == [moment(f"{day}T10:00", ZONE)]


def test_a_stray_letter_after_a_leading_start_is_refused():
    with pytest.raises(BadInput, match="'DTSTART=20270312X' is not valid"):
        make("DTSTART:20270312X;RRULE:FREQ=DAILY", ZONE, START)


def test_a_time_keeps_its_fraction_of_a_second():
    assert moment("2027-03-10T10:00:00.5", ZONE) == START + 0.5


def test_an_offset_may_follow_a_space():
    schedule = make("@at 2027-03-10 03:00 +01:00", ZONE, START)
    assert (schedule.spec, upcoming(schedule, START, 2)) == ("@at 2027-03-10T03:00 +01:00", [START + HOUR])


def test_a_rule_that_matches_only_in_leap_years_is_accepted_from_one():
    leap_year = moment("2028-01-01", ZONE)
    schedule = make("RRULE:FREQ=YEARLY;INTERVAL=4;BYMONTH=2;BYMONTHDAY=29", ZONE, leap_year)
    assert upcoming(schedule, leap_year, 2) == [moment("2028-02-29", ZONE), moment("2032-02-29", ZONE)]


def test_a_skipped_time_east_of_greenwich_is_the_end_of_the_gap():
    assert moment("2027-03-28T02:30", "Europe/Paris") == moment("2027-03-28T01:00", "UTC")


def test_a_time_to_come_is_a_duration_or_a_reading_of_the_clock():
    texts = ["2h", " ＠IN 1H 60M ", "2027-03-10T12:00", "@at 2027-03-10 12:00", "2027-03-10T03:00Z"]
    assert {moment_after(text, START, ZONE) for text in texts} == {START + 2 * HOUR}


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("soon", "is not a time; write it like 2h30m or"),
        ("0s", "has passed"),
        ("2027-03-10T09:59", "has passed"),
        ("2199-12-31T23:00-01:00", "has passed, or is too far ahead"),
    ],
)
def test_any_other_time_is_refused(text, cause):
    with pytest.raises(BadInput, match=f"^'{text}' {cause}"):
        moment_after(text, START, ZONE)
