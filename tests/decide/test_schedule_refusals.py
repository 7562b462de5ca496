import time

import pytest

from autoloop_core.decide.schedule import make, moment, moment_after, next_after
from autoloop_core.model.duration import seconds
from autoloop_core.model.errors import BadInput

NOW = 1804640400.0  # 2027-03-10T10:00 in Tokyo
FORMS = "use five cron fields (0 9 * * 1-5), @every 2h, @in 30m, @at 2027-03-12T16:00 or RRULE:FREQ=..."
FIELDS = "give minute 0-59, hour 0-23, a day that the month has, month 1-12 and weekday 0-7"
STEP = "which cron cannot count; use an interval, such as @every 90m"
ONCE_EACH = "an RRULE needs FREQ and each part once; write it like RRULE:FREQ=WEEKLY;BYDAY=FR"
DAYS_OR_TIMES = "BYSETPOS picks either days or times; give one time of day, or use FREQ=DAILY"


def refusal(spec, zone="Asia/Tokyo", now=NOW, **ends):
    with pytest.raises(BadInput) as raised:
        make(spec, zone, now, **ends)
    return str(raised.value)


@pytest.mark.parametrize(
    ("spec", "message"),
    [
        ("", f"'' is not a schedule; {FORMS}"),
        ("* * * * * *", f"'* * * * * *' is not a schedule; {FORMS}"),
        ("9" * 500, f"'{'9' * 40}' is not a schedule; {FORMS}"),
        ("9" * 501, "the schedule is 501 characters long; keep it within 500"),
        ("75 9 * * *", f"'75 9 * * *' has a bad minute; {FIELDS}"),
        ("0 9 30 2 *", f"'0 9 30 2 *' has a bad day-of-month; {FIELDS}"),
        ("*/90 * * * *", f"the step in '*/90' is over 60, {STEP}"),
        ("0 */25 * * *", f"the step in '*/25' is over 24, {STEP}"),
        ("0 9 */45 * *", f"the step in '*/45' is over 31, {STEP}"),
        ("@every 0M", "'0m' is too short to wait for; give at least 1s"),
        ("@in 0.9s", "'0.9s' is too short to wait for; give at least 1s"),
        ("@every Day", "'day' is not a duration; write it like 2h30m, with units s, m, h, d or w"),
        ("@in 999999999w", "'@in 999999999w' would first fire after 2199; give a shorter time"),
        ("@at 2027-03-10T10:00", "2027-03-10T10:00 has passed; give a time after 2027-03-10 10:00"),
        ("@at 2027-02-30", "'2027-02-30' is not a time that exists; write it like 2027-03-12T16:00"),
        (
            "@at 2031-01-01\x1b09:00",
            "'@AT 2031-01-01\\x1b09:00' has a character that cannot be shown; take it out",
        ),
        ("@at 2200-01-01", "the year 2200 is out of range; use 1970 to 2199"),
        ("RRULE:BYDAY=MO", ONCE_EACH),
        ("RRULE:FREQ=DAILY;FREQ=DAILY", ONCE_EACH),
        ("RRULE:FREQ=SECONDLY", "'FREQ=SECONDLY' is not valid in an RRULE; give one of MINUTELY to YEARLY"),
        ("RRULE:FREQ=DAILY;BYHOUR=9,24", "'BYHOUR=9,24' is not valid in an RRULE; give numbers from 0 to 23"),
        ("RRULE:BYMONTH=0", "'BYMONTH=0' is not valid in an RRULE; give numbers from 1 to 12"),
        ("RRULE:BYWEEKNO=0", "'BYWEEKNO=0' is not valid in an RRULE; give numbers from -53 to 53, but not 0"),
        ("RRULE:FREQ=HOURLY;INTERVAL=5", "HOURLY with INTERVAL=5 does not divide a day; use @every"),
        ("RRULE:FREQ=HOURLY;BYHOUR=9;BYSETPOS=2", DAYS_OR_TIMES),
        ("RRULE:FREQ=MONTHLY;BYHOUR=9,17;BYSETPOS=1", DAYS_OR_TIMES),
        (
            "RRULE:FREQ=WEEKLY;BYDAY=2TU",
            "a numbered BYDAY counts within a month or year; use FREQ=MONTHLY or YEARLY",
        ),
        (
            "RRULE:FREQ=DAILY;DTSTART=20270230",
            "DTSTART is not a time that exists; write it like 20270312T090000",
        ),
        (
            "RRULE:FREQ=DAILY;DTSTART=20270309T100000;COUNT=2",
            "all 2 times since DTSTART have passed; raise COUNT or move DTSTART",
        ),
    ],
)
def test_a_refusal_names_cause_and_fix(spec, message):
    assert refusal(spec) == message


@pytest.mark.parametrize(
    "part",
    ["INTERVAL=0", "COUNT=0", "BYDAY=MO,2TU", "BYDAY=6MO", "BYMINUTE=", "BYMONTHDAY=-32", "BYSECOND=30",
     "WKST=XX", "UNTIL=SOON", "DTSTART=20270312T090000Z", "DTSTART=99990101", "BYHOUR=1=2"],
)  # fmt: skip
def test_a_malformed_part_is_quoted(part):
    assert refusal(f"RRULE:FREQ=MONTHLY;{part}").startswith(f"{part!r} is not valid in an RRULE; give ")


def test_an_unknown_part_lists_the_known():
    assert refusal("RRULE:FREQ=DAILY;BYEASTER=0").startswith("an RRULE has no part 'BYEASTER'; use FREQ, INT")


@pytest.mark.parametrize(
    "spec",
    [
        "0 0 */31 2 1#2",
        "RRULE:FREQ=DAILY;BYMONTH=2;BYMONTHDAY=30",
        "RRULE:FREQ=MINUTELY;BYHOUR=23;BYMONTH=4;BYMONTHDAY=31",
        "RRULE:FREQ=DAILY;INTERVAL=7;BYDAY=TU",
        "RRULE:FREQ=HOURLY;INTERVAL=2;BYHOUR=9",
        "RRULE:FREQ=DAILY;BYSETPOS=2",
        "RRULE:FREQ=WEEKLY;BYDAY=MO;BYSETPOS=2",
        "RRULE:FREQ=YEARLY;INTERVAL=4;BYMONTH=2;BYMONTHDAY=29",
    ],
)
def test_what_never_fires_is_refused_quickly(spec):
    began = time.process_time()
    message = refusal(spec)
    assert time.process_time() - began < 1
    assert message == f"{spec!r} never fires, or not within 28 years; check that its days exist and agree"


@pytest.mark.parametrize("zone", ["Mars/Olympus", "", "Asia", "../x", "a\nb", "a\0b", "x" * 5000])
def test_unknown_zone(zone):
    assert (
        refusal("@in 1h", zone) == f"{zone[:40]!r} is not a time zone; use a name such as Asia/Tokyo or UTC"
    )
    with pytest.raises(BadInput, match="is not a time zone"):
        moment("2027-03-12", zone)


def test_bad_ends():
    early = refusal("@every 1h", until="2027-03-10T10:59:59")
    assert early == "the schedule ends before its first time, 2027-03-10 11:00; give a later end"
    assert refusal("@every 1h", until="soon").startswith("'soon' is not a time")
    for times in (0, 10_001):
        expected = f"a schedule cannot run {times} times; give 1 to 10000, or an end date"
        assert refusal("@every 1h", times=times) == expected


@pytest.mark.parametrize("now", [-1, 7258118400, float("nan")])
def test_a_present_out_of_range(now):
    assert refusal("@in 1h", now=now) == "the present time is out of range; use the years 1970 to 2199"
    assert make("@in 1h", "UTC", 0).start == 0


@pytest.mark.parametrize(
    "text", ["", "5", "m", "-5m", "5x", "1h30", "1e3s", "1 month", "5ms", "9" * 10_000 + "s"]
)
def test_not_a_duration(text):
    with pytest.raises(BadInput, match="is not a duration"):
        seconds(text)


@pytest.mark.parametrize(
    ("text", "length"),
    [("1 Hour", 3600), ("30min", 1800), ("2 days 3 hrs", 183600), ("1week 5 secs", 604805)],
)
def test_a_unit_may_be_spelt_out(text, length):
    assert seconds(text) == length
    assert (
        moment_after(text, NOW, "UTC") == next_after(make(f"@every {text}", "UTC", NOW), NOW) == NOW + length
    )
