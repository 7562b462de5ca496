from datetime import UTC, datetime, timedelta
from itertools import islice

from cronsim import CronSim
from dateutil.rrule import rrulestr
from hypothesis import given, settings
from hypothesis import strategies as st

from autoloop_core.decide.schedule import make, next_after, slots_between, upcoming
from autoloop_core.model.errors import BadInput

quick = settings(max_examples=120, derandomize=True, deadline=None, database=None)
starts = st.floats(1.8e9, 1.9e9)
zones = st.sampled_from(["UTC", "America/New_York", "Australia/Lord_Howe", "America/Santiago"])
crons = st.tuples(
    st.sampled_from(["0", "*/20", "5,59"]),
    st.sampled_from(["*", "2", "0-3", "23"]),
    st.sampled_from(["* * *", "L * *", "* * 0", "1,15 * 5", "* 3,11 0#1"]),
).map(" ".join)
rules = st.builds(
    "RRULE:FREQ={};INTERVAL={}".format,
    st.sampled_from(
        ["DAILY", "DAILY;BYMONTH=1,7", "WEEKLY", "WEEKLY;BYDAY=SU,TU", "WEEKLY;BYDAY=SU,TU;WKST=SU",
         "MONTHLY", "MONTHLY;BYDAY=-1FR", "MONTHLY;BYDAY=SA,SU;BYSETPOS=2,-1", "YEARLY",
         "YEARLY;BYMONTH=1,12;BYDAY=1MO", "HOURLY;BYDAY=MO;BYMINUTE=5,50"]
    ),
    st.integers(1, 4),
)  # fmt: skip
intervals = st.floats(1, 1e6).map("@every {:.3f}s".format)


def naive(instant):
    return datetime.fromtimestamp(instant, UTC).replace(tzinfo=None)


@quick
@given(crons | rules | intervals, zones, starts, st.integers(2, 12))
def test_stepping_listing_and_counting_agree(spec, zone, start, times):
    schedule = make(spec, zone, start, times=times)
    slots = upcoming(schedule, start, times + 1)
    assert len(slots) == times
    assert start < slots[0] and slots == sorted(set(slots))
    assert [next_after(schedule, slot) for slot in slots] == [*slots[1:], None]
    assert slots_between(schedule, slots[1], slots[-1]) == times - 1


@quick
@given(crons, starts)
def test_cron_agrees_with_plain_cronsim(spec, start):
    slots = upcoming(make(spec, "UTC", start), start, 5)
    assert list(map(naive, slots)) == list(islice(CronSim(spec, naive(start)), 5))


@quick
@given(rules, starts, st.integers(0, 2000))
def test_an_old_rule_agrees_with_dateutil_run_from_the_start(spec, start, age):
    plain = rrulestr(spec, dtstart=naive(start).replace(second=0))
    slots = upcoming(make(spec, "UTC", start), start + age * 86400, 4)
    assert list(map(naive, slots)) == list(plain.xafter(naive(start) + timedelta(days=age), 4))


@quick
@given(crons | rules | intervals, st.integers(0, 40), st.text("0159*/,-#L=;: \nMO@é", max_size=3))
def test_a_damaged_spec_fires_or_is_refused_in_one_line(spec, place, damage):
    try:
        schedule = make(spec[:place] + damage + spec[place + 1 :], "UTC", 1.8e9)
    except BadInput as error:
        assert "\n" not in str(error) and "; " in str(error)
    else:
        assert next_after(schedule, 1.8e9) > 1.8e9
