import json
from random import Random

import pytest
from hypothesis import example, given, settings
from hypothesis import strategies as st

from tests.reliability.fuzz.core import check_event, check_report, last_block
from tests.reliability.fuzz.pathological import run_capped
from tests.reliability.fuzz.reshaping import ODD_VALUES, ODD_WORDS, with_odd_value, with_odd_word
from tests.reliability.fuzz.samples import EVENT, PIECES, SAMPLES, codex_failure, lines
from tests.reliability.fuzz.targets import TARGETS, check_of
from tests.support.world import ASK

ODD = st.sampled_from(["\ud800", "a\nb", " ", "x" * 201, "httpſ://example.org", "review.x", "ask", 10**30])
VALUES = st.recursive(
    st.none() | st.booleans() | st.floats() | st.text(max_size=5) | ODD,
    lambda inner: st.lists(inner, max_size=2) | st.dictionaries(st.text(max_size=3), inner, max_size=2),
    max_leaves=3,
)


def altered(good, *more_keys):
    changes = st.dictionaries(st.sampled_from([*good, *more_keys]), ODD | VALUES, max_size=2)
    return changes.map(lambda changed: good | changed)


EVENTS = altered(EVENT, "Workdir", "\ud800")
REPORTS = altered({"outcome": "done", "summary": ""}, "emit", "ask", "Summary") | st.fixed_dictionaries(
    {"outcome": st.just("ask"), "ask": altered(ASK), "emit": st.lists(EVENTS, max_size=2)}
)
SPLICES = st.lists(st.tuples(st.integers(0, 1000), st.integers(0, 3), st.sampled_from(PIECES)), max_size=3)
LINES = ["```autoloop", " ```AUTOLOOP\r", "say ```autoloop", "````autoloop", "```", "\t``` ", "``` x", ""]
DONE = '{"outcome": "done"}'


@pytest.mark.parametrize("target", TARGETS)
@settings(max_examples=50)
@given(sample=st.integers(0, 7), splices=SPLICES)
def test_damaged_bytes_keep_the_parsers_promises(target, sample, splices):
    body = SAMPLES[target][sample % len(SAMPLES[target])]
    for position, cut, piece in splices:
        start = position % len(body)
        body = body[:start] + piece + body[start + cut :]
    assert check_of(target)(body) in ("accepted", "refused")


@pytest.mark.parametrize("target", TARGETS)
def test_a_sound_input_is_accepted(target):
    assert check_of(target)(SAMPLES[target][0]) == "accepted"


@pytest.mark.parametrize("target", [target for target in TARGETS if target != "feishu_frames"])
def test_any_one_value_or_word_may_be_odd(target):
    reshape, odd = (with_odd_word, ODD_WORDS) if TARGETS[target] == "words" else (with_odd_value, ODD_VALUES)
    forms = [form for sample in SAMPLES[target] for one in odd for form in reshape(sample, one)]
    check = check_of(target)
    for form in Random(0).sample(forms, 200):
        try:
            check(form)
        except Exception as error:
            error.add_note(repr(form))
            raise


def test_a_webhook_sent_as_a_form_is_read_whatever_follows_its_field():
    assert check_of("github")(SAMPLES["github"][-1] + b"&other=1") == "accepted"


@example(events=[EVENT | {"link": "httpſ://example.org"}])
@given(events=st.lists(EVENTS, min_size=1, max_size=2))
def test_a_batch_is_accepted_only_if_each_event_is(events):
    each = {check_event(lines(event)) for event in events}
    assert check_event(lines(events)) == ("accepted" if each == {"accepted"} else "refused")


@given(report=REPORTS, prose=st.text(max_size=20))
def test_what_stands_before_a_report_changes_nothing(report, prose):
    block = f"```autoloop\n{json.dumps(report)}\n```"
    assert check_report(f"```autoloop\n{DONE}\n```\n{prose}\n{block}".encode()) == check_report(
        block.encode()
    )


@given(parts=st.lists(st.sampled_from([*LINES, DONE, f"```autoloop\n{DONE}\n```"]), max_size=6))
def test_only_the_last_closed_block_counts(parts):
    message = "\n".join(parts)
    is_report = (last_block(message) or "").strip() == DONE
    assert (check_report(message.encode()) == "accepted") == is_report


@given(moment=st.datetimes())
def test_any_date_for_the_end_of_a_usage_limit_gives_a_usable_failure(moment):
    words = f"Usage limit; try again at {moment:%b %d}th, {moment.year:04} {moment:%I:%M %p}"
    assert check_of("codex")(lines(codex_failure(words))) == "refused"


@pytest.mark.parametrize("target", TARGETS)
@pytest.mark.posix
def test_pathological_input_stays_within_caps_on_memory_and_cpu(target):
    run_capped(target)
