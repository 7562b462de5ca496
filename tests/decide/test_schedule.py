from datetime import datetime
from zoneinfo import ZoneInfo

import pytest

from autoloop_core.decide.schedule import (
    is_once,
    make,
    moment,
    next_after,
    runs_per_day,
    shortest_gap,
    slots_between,
    upcoming,
)
from autoloop_core.model import codec
from autoloop_core.model.duration import seconds
from autoloop_core.model.schedule import Schedule

TOKYO, NEW_YORK = "Asia/Tokyo", "America/New_York"
NOW = 1804640400.0  # Wednesday 2027-03-10T10:00 in Tokyo
HOUR, DAY = 3600, 86400


def shown(slots, zone=TOKYO, form="%y-%m-%d %H:%M"):
    return ", ".join(datetime.fromtimestamp(slot, ZoneInfo(zone)).strftime(form) for slot in slots)


@pytest.mark.parametrize(
    ("spec", "expected"),
    [
        ("0 10 * * *", "27-03-11 10:00, 27-03-12 10:00, 27-03-13 10:00"),
        ("30 9 * * mon-fri", "27-03-11 09:30, 27-03-12 09:30, 27-03-15 09:30"),
        ("0 18 L * *", "27-03-31 18:00, 27-04-30 18:00, 27-05-31 18:00"),
        ("0 11 * * 2#2", "27-04-13 11:00, 27-05-11 11:00, 27-06-08 11:00"),
        ("0 0 * * 5L", "27-03-26 00:00, 27-04-30 00:00, 27-05-28 00:00"),
        ("0 9 13 * 5", "27-03-12 09:00, 27-03-13 09:00, 27-03-19 09:00"),
        ("0 9 29 2 *", "28-02-29 09:00, 32-02-29 09:00, 36-02-29 09:00"),
        ("@every 2h30m", "27-03-10 12:30, 27-03-10 15:00, 27-03-10 17:30"),
        ("@in 30m", "27-03-10 10:30"),
        ("@at 2027-03-12T16:00", "27-03-12 16:00"),
        ("@at 2027-03-12T16:00Z", "27-03-13 01:00"),
        ("RRULE:FREQ=DAILY", "27-03-11 10:00, 27-03-12 10:00, 27-03-13 10:00"),
        ("RRULE:FREQ=WEEKLY", "27-03-17 10:00, 27-03-24 10:00, 27-03-31 10:00"),
        ("RRULE:FREQ=MONTHLY;INTERVAL=5", "27-08-10 10:00, 28-01-10 10:00, 28-06-10 10:00"),
        ("RRULE:FREQ=YEARLY;INTERVAL=2", "29-03-10 10:00, 31-03-10 10:00, 33-03-10 10:00"),
        ("RRULE:FREQ=HOURLY;INTERVAL=8", "27-03-10 18:00, 27-03-11 02:00, 27-03-11 10:00"),
        ("RRULE:FREQ=MINUTELY;INTERVAL=45;BYDAY=TH", "27-03-11 00:15, 27-03-11 01:00, 27-03-11 01:45"),
        ("RRULE:FREQ=WEEKLY;INTERVAL=2;BYDAY=FR;BYHOUR=9", "27-03-12 09:00, 27-03-26 09:00, 27-04-09 09:00"),
        (
            "RRULE:FREQ=WEEKLY;INTERVAL=2;DTSTART=20270319T093015",
            "27-03-19 09:30, 27-04-02 09:30, 27-04-16 09:30",
        ),
        ("DTSTART:20270305T090000\nRRULE:FREQ=WEEKLY;INTERVAL=2;COUNT=3", "27-03-19 09:00, 27-04-02 09:00"),
        ("RRULE:FREQ=DAILY;BYHOUR=9,17;DTSTART=20270312T120500;COUNT=2", "27-03-12 17:05, 27-03-13 09:05"),
        ("RRULE:FREQ=DAILY;COUNT=2", "27-03-11 10:00, 27-03-12 10:00"),
        ("RRULE:FREQ=DAILY;UNTIL=20270312", "27-03-11 10:00, 27-03-12 10:00"),
        ("RRULE:FREQ=DAILY;UNTIL=20270312T005959Z", "27-03-11 10:00"),
        (
            "RRULE:FREQ=DAILY;BYHOUR=9,17;BYMINUTE=0,30;BYSETPOS=1,-1",
            "27-03-10 17:30, 27-03-11 09:00, 27-03-11 17:30",
        ),
        (
            "RRULE:FREQ=MONTHLY;BYDAY=MO,TU,WE,TH,FR;BYSETPOS=1",
            "27-04-01 10:00, 27-05-03 10:00, 27-06-01 10:00",
        ),
        ("RRULE:FREQ=YEARLY;BYYEARDAY=-1;BYSECOND=0", "27-12-31 10:00, 28-12-31 10:00, 29-12-31 10:00"),
        ("RRULE:FREQ=YEARLY;BYWEEKNO=1;BYDAY=MO", "28-01-03 10:00, 29-01-01 10:00, 29-12-31 10:00"),
    ],
)
def test_next_three(spec, expected):
    assert shown(upcoming(make(spec, TOKYO, NOW), NOW, 3)) == expected


@pytest.mark.parametrize(
    ("written", "stored"),
    [
        ("　０  ９ ＊ * mon ", "0 9 * * MON"),
        ("＠EVERY 2H 30M", "@every 2h30m"),
        ("@In 1s", "@in 1s"),
        ("@AT 2027-03-12 16:00", "@at 2027-03-12T16:00"),
        ("rrule: freq=daily; byhour=9;", "RRULE:FREQ=DAILY;BYHOUR=9"),
        ("DTSTART:20270312;RRULE:FREQ=DAILY", "RRULE:FREQ=DAILY;DTSTART=20270312"),
    ],
)
def test_a_spec_is_stored_in_one_form(written, stored):
    assert make(written, TOKYO, NOW) == Schedule(stored, TOKYO, NOW)


def test_a_schedule_survives_json():
    schedule = make("@every 1h", TOKYO, NOW, "2027-03-11T10:00", 3)
    assert codec.load(Schedule, codec.dump(schedule), "it") == ("@every 1h", TOKYO, NOW, NOW + DAY, 3)


def test_durations():
    texts = ["0s", "90s", "1.5h", " 2H 30m ", "1w1d1h1m1s"]
    assert [seconds(text) for text in texts] == [0, 90, 5400, 9000, 694861]


def test_moments():
    texts = ["2027-03-10T10:00", " ２０２７-03-10 10:00 ", "2027-03-10t01:00z", "2027-03-10T02:00+01:00"]
    assert {moment(text, TOKYO) for text in texts} == {NOW}
    assert moment("1970-01-01", "UTC") == 0


def test_a_local_time_is_not_read_as_utc():
    first = next_after(make("0 16 * * 5", "Europe/Paris", NOW), NOW)
    assert shown([first], "UTC") == "27-03-12 15:00"


def test_a_rule_with_an_hour_and_no_start_fires_on_the_hour():
    assert next_after(make("RRULE:FREQ=DAILY;BYHOUR=11", TOKYO, NOW + 450), NOW) == NOW + HOUR
    assert next_after(make("RRULE:FREQ=HOURLY", TOKYO, NOW + 450), NOW) == NOW + HOUR + 420


@pytest.mark.parametrize(
    ("zone", "day", "hour", "utc"),
    [
        (NEW_YORK, "2027-03-14", 2, "14 07:00"),
        (NEW_YORK, "2027-11-07", 1, "07 05:30"),
        (NEW_YORK, "2027-03-14", 9, "14 13:30"),
        (NEW_YORK, "2027-11-07", 9, "07 14:30"),
        ("America/Santiago", "2027-09-05", 0, "05 04:00"),
        ("Australia/Lord_Howe", "2027-04-04", 1, "03 14:30"),
    ],
)
@pytest.mark.parametrize(
    "form", ["30 {hour} * * *", "RRULE:FREQ=DAILY;BYHOUR={hour};BYMINUTE=30", "@at {day}T0{hour}:30"]
)
def test_one_run_on_the_day_that_clocks_change(form, zone, day, hour, utc):
    schedule = make(form.format(day=day, hour=hour), zone, NOW)
    midnight = moment(day, zone)
    assert shown(upcoming(schedule, midnight - 1, 1), "UTC", "%d %H:%M") == utc
    assert slots_between(schedule, midnight, midnight + 22 * HOUR) == 1


@pytest.mark.parametrize("spec", ["*/30 * * * *", "RRULE:FREQ=MINUTELY;INTERVAL=30"])
@pytest.mark.parametrize(
    ("zone", "after", "utc"),
    [
        (NEW_YORK, "2027-03-14T06:00Z", "06:30, 07:00, 07:30"),
        (NEW_YORK, "2027-11-07T04:59Z", "05:00, 05:30, 07:00"),
        (NEW_YORK, "2027-11-07T06:10Z", "07:00, 07:30, 08:00"),
        ("America/Nuuk", "2027-03-28T00:00Z", "00:30, 01:00, 01:30"),
    ],
)
def test_frequent_slots_across_a_clock_change(spec, zone, after, utc):
    assert shown(upcoming(make(spec, zone, NOW), moment(after, zone), 3), "UTC", "%H:%M") == utc


def test_an_interval_is_elapsed_time():
    schedule = make("@every 1d", NEW_YORK, moment("2027-03-13T09:00", NEW_YORK))
    assert shown(upcoming(schedule, 0, 1), NEW_YORK) == "27-03-14 10:00"


@pytest.mark.parametrize("spec", ["@every 1h", "0 * * * *", "RRULE:FREQ=HOURLY"])
class TestHourly:
    def test_next_is_strictly_after(self, spec):
        schedule = make(spec, TOKYO, NOW)
        times = [0, NOW, NOW + HOUR - 0.001, NOW + HOUR]
        assert [next_after(schedule, t) - NOW for t in times] == [HOUR, HOUR, HOUR, 2 * HOUR]
        assert next_after(schedule, 1e12) is None

    @pytest.mark.parametrize(
        ("until", "times", "slots"),
        [
            ("2027-03-10T11:00", None, 1),
            ("2027-03-10T12:59:59", None, 2),
            (" 2027-03-10 ", None, 13),
            (None, 1, 1),
            (None, 30, 30),
            ("2027-03-10T13:00", 2, 2),
            ("2027-03-10T13:00", 10_000, 3),
        ],
    )
    def test_ends(self, spec, until, times, slots):
        schedule = make(spec, TOKYO, NOW, until, times)
        assert upcoming(schedule, NOW, 99) == [NOW + HOUR * n for n in range(1, slots + 1)]
        assert next_after(schedule, NOW + HOUR * slots) is None
        assert slots_between(schedule, 0, NOW + 9 * DAY) == slots

    @pytest.mark.parametrize(
        ("first", "now", "slots"),
        [(1, 1, 1), (1, 72, 72), (1, 71.999, 71), (1.001, 3, 2), (0, 0.9, 0), (5, 2, 0), (13, 14, 2)],
    )
    def test_slots_between(self, spec, first, now, slots):
        assert slots_between(make(spec, TOKYO, NOW), NOW + first * HOUR, NOW + now * HOUR) == slots


def test_the_tighter_of_two_ends_holds():
    spec = "RRULE:FREQ=DAILY;COUNT=5;UNTIL=20270320T100000"
    assert make(spec, TOKYO, NOW, "2027-03-11T10:00", 9)[3:] == (NOW + DAY, 5)
    assert make(spec, TOKYO, NOW, "2028-01-01", 2)[3:] == (NOW + 10 * DAY, 2)


def test_a_year_asleep_is_counted_exactly():
    repeated_hour = 60
    schedule = make("* * * * *", NEW_YORK, NOW)
    assert slots_between(schedule, NOW, NOW + 365 * DAY) == 365 * 1440 - repeated_hour
    assert slots_between(make("@every 1s", TOKYO, NOW), NOW, NOW + 365 * DAY) == 365 * DAY


def test_a_one_off_is_one_slot():
    schedule = make("@in 5m", TOKYO, NOW)
    assert [slots_between(schedule, NOW + 300, NOW + late) for late in (299, 300, DAY)] == [0, 1, 1]
    assert next_after(schedule, NOW + 300) is None


def test_slots_stop_with_the_year_2199():
    assert len(upcoming(make("0 9 31 12 *", TOKYO, NOW, times=500), NOW, 500)) == 173
    late = make("0 9,10 31 12 *", TOKYO, moment("2199-06-01", TOKYO))
    assert (shortest_gap(late), runs_per_day(late)) == (HOUR, 0)


@pytest.mark.parametrize(
    ("spec", "times", "gap", "rate", "once"),
    [
        ("@in 1h", None, None, 0, True),
        ("@at 2028-01-01", None, None, 0, True),
        ("@every 30m", 1, None, 0, True),
        ("@every 30m", 2, 1800, 48, False),
        ("*/7 * * * *", None, 240, 216, False),
        ("0 9,11,17 * * *", None, 2 * HOUR, 3, False),
        ("0 1,12,23 * * 1", None, 11 * HOUR, 3 / 7, False),
        ("0 9 * * 1-5", None, DAY, 5 / 7, False),
        ("0 9 1 * *", None, 28 * DAY, 420 / 12784, False),
        ("RRULE:FREQ=WEEKLY;INTERVAL=2", None, 14 * DAY, 1 / 14, False),
    ],
)
def test_measures(spec, times, gap, rate, once):
    schedule = make(spec, TOKYO, NOW, times=times)
    assert (shortest_gap(schedule), runs_per_day(schedule), is_once(schedule)) == (gap, rate, once)


@pytest.mark.parametrize(
    ("spec", "expected"),
    [
        ("@hourly", "27-03-10 11:00, 27-03-10 12:00"),
        ("*/60 * * * *", "27-03-10 11:00, 27-03-10 12:00"),
        ("@Daily", "27-03-11 00:00, 27-03-12 00:00"),
        ("@midnight", "27-03-11 00:00, 27-03-12 00:00"),
        ("@weekly", "27-03-14 00:00, 27-03-21 00:00"),
        ("@monthly", "27-04-01 00:00, 27-05-01 00:00"),
        ("@yearly", "28-01-01 00:00, 29-01-01 00:00"),
        ("@annually", "28-01-01 00:00, 29-01-01 00:00"),
    ],
)
def test_a_line_of_a_crontab_means_the_same_here(spec, expected):
    assert shown(upcoming(make(spec, TOKYO, NOW), NOW, 2)) == expected
