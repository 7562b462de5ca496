import json

import pytest

from autoloop_core.decide.envelope import parse_json, read_event, read_events
from autoloop_core.model.errors import BadInput, TooLarge
from autoloop_core.model.event import Event


def nested(depth, wrap=lambda inner: [inner]):
    value = 1
    for _ in range(depth):
        value = wrap(value)
    return value


def test_a_whole_envelope_is_read():
    given = {
        "type": "a.B_1-",
        "id": "x",
        "subject": "件名 #1",
        "link": "HTTPS://e.test/a",
        "data": {"k": [1]},
    }
    assert read_event(given) == Event(**given)


def test_only_the_type_is_required_and_null_is_absent():
    assert read_event({"type": "a", "id": None, "subject": None, "link": None}) == Event(
        "a", None, "", None, None
    )


def test_a_numeric_id_is_the_same_as_its_digits_and_an_empty_one_is_none():
    assert read_event({"type": "a", "id": 7, "subject": 0})[1:3] == ("7", "0")
    assert read_event({"type": "a", "id": ""}).id is None


@pytest.mark.parametrize(
    "key", ["workdir", "cwd", "Agent", "MODEL", "permissions", "access", "Depth", "folder"]
)
def test_keys_that_only_rules_set_are_refused(key):
    with pytest.raises(BadInput, match=f"`{key}`: only local rules set it"):
        read_event({"type": "a", "other": 1, key: "x"})


def test_such_keys_are_inert_inside_data():
    assert read_event({"type": "a", "data": {"permissions": "full"}}).data == {"permissions": "full"}


@pytest.mark.parametrize(
    ("given", "cause"),
    [
        ("a", "must be a JSON object"),
        ({}, "`type` is required"),
        ({"type": 1}, "`type` is required"),
        ({"type": "1a"}, "`type` is required"),
        ({"type": "a\n"}, "`type` is required"),
        ({"type": "a" * 65}, "`type` is required"),
        ({"type": "a", "source": "cli"}, "has no key 'source'"),
        ({"type": "a", "\x1b" + "k" * 99: 1}, r"has no key '\\x1bk{39}';"),
        ({"type": "a", "subject": "a\nb"}, "`subject` must be one line"),
        ({"type": "a", "subject": "\ud800"}, "`subject` must be one line"),
        ({"type": "a", "subject": "s" * 201}, "`subject` must be one line"),
        ({"type": "a", "id": True}, "`id` must be one line"),
        ({"type": "a", "link": "javascript:alert(1)"}, "`link` must be an http"),
        ({"type": "a", "link": 5}, "`link` must be an http"),
        ({"type": "a", "data": float("nan")}, "`data` is not JSON"),
        ({"type": "a", "data": {1}}, "`data` is not JSON"),
        ({"type": "a", "data": nested(65)}, "nested more than 64"),
        ({"type": "a", "data": nested(65, lambda inner: {"k": inner})}, "nested more than 64"),
        ({"type": "a", "data": nested(100_000)}, "nested more than 64"),
    ],
)
def test_a_bad_envelope_is_refused_with_its_cause(given, cause):
    with pytest.raises(BadInput, match=cause):
        read_event(given)


def test_what_is_just_within_the_limits_passes():
    assert read_event({"type": "a" * 64, "subject": "s" * 200, "data": [nested(63), [], {}]})
    assert read_event({"type": "a", "data": "x" * (2**20 - 2)})
    assert len(read_events([{"type": "a"}] * 1000)) == 1000
    assert parse_json(b" " * (8 * 2**20 - 1) + b"1", "it") == 1


def test_what_is_just_past_them_is_too_large():
    with pytest.raises(TooLarge, match="event 1 of 1: `data` is over 1 MiB"):
        read_events([{"type": "a", "data": "語" * (2**20 // 3)}])
    with pytest.raises(TooLarge, match="1001 events; send at most 1000"):
        read_events([{"type": "a"}] * 1001)
    with pytest.raises(TooLarge, match="it is over 8 MiB"):
        parse_json(b" " * 8 * 2**20 + b"1", "it")


def test_a_batch_names_the_event_at_fault():
    with pytest.raises(BadInput, match="event 2 of 3: `type`"):
        read_events([{"type": "a"}, {}, {"type": "a"}])


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
def test_json_is_read_as_editors_save_it(encoding):
    text = json.dumps({"subject": "設計"}, ensure_ascii=False, indent=1).replace("\n", "\r\n")
    assert parse_json(text.encode(encoding), "it") == {"subject": "設計"}


@pytest.mark.parametrize(
    ("text", "cause"), [(b"{", "not JSON"), (b"\xff", "not JSON"), (b"[" * 10**6, "nested")]
)
def test_broken_json_is_refused(text, cause):
    with pytest.raises(BadInput, match=cause):
        parse_json(text, "it")
