import json
import math
import time
from datetime import datetime

import pytest
import trio
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from autoloop_core.api import Exit, Failure, Usage
from autoloop_core.text.terminal import safe
from autoloop_plugins.agent_cli.claude_output import ClaudeOutput
from autoloop_plugins.agent_cli.codex_output import CodexOutput
from autoloop_plugins.agent_cli.gemini_output import GeminiOutput
from autoloop_plugins.agent_cli.opencode_output import OpenCodeOutput
from autoloop_plugins.agent_cli.qwen_output import QwenOutput

INIT = {"type": "system", "subtype": "init", "session_id": "id-1"}
ANSWER = {"type": "assistant", "message": {}}
USED = {"inputTokens": 7, "cacheCreationInputTokens": 3, "cacheReadInputTokens": 50, "outputTokens": 2}
SUCCESS = {
    "type": "result",
    "subtype": "success",
    "is_error": False,
    "result": "words",
    "total_cost_usd": 9,
    "model_usage_since_last_result": {"large": USED | {"costUSD": 0.5}, "small": {"costUSD": 0.25}},
}
RETRY = {"type": "system", "subtype": "api_retry", "error_status": 500, "retry_delay_ms": 600}
LIMIT = {"type": "rate_limit_event", "rate_limit_info": {"status": "rejected", "resetsAt": 1_900_000_000}}
STARTED = {"type": "thread.started", "thread_id": "id-1"}
MESSAGE = {"type": "item.completed", "item": {"type": "agent_message", "text": "words"}}
TOTALS = {"input_tokens": 300, "cached_input_tokens": 120, "output_tokens": 30}
COMPLETED = {"type": "turn.completed", "usage": TOTALS}
RECONNECT = {"type": "error", "message": "Reconnecting... 1/5 (unexpected status 503 Unavailable)"}
STATS = {"input_tokens": 300, "cached": 120, "output_tokens": 30, "total_tokens": 350}
COUNTS = {"input": 7, "output": 2, "reasoning": 1, "cache": {"read": 50, "write": 3}}
STEP = {"type": "step_finish", "sessionID": "id-1", "part": {"reason": "stop", "tokens": COUNTS, "cost": 0.5}}
GOOD = {
    ClaudeOutput: [INIT, ANSWER, SUCCESS],
    CodexOutput: [STARTED, MESSAGE, COMPLETED],
    GeminiOutput: [
        {"type": "init", "session_id": "id-1"},
        {"type": "message", "role": "assistant", "content": "words"},
        {"type": "result", "status": "success", "stats": STATS},
    ],
    OpenCodeOutput: [
        {"type": "step_start", "sessionID": "id-1"},
        {"type": "text", "sessionID": "id-1", "part": {"text": "words"}},
        STEP,
    ],
    QwenOutput: [INIT, {"type": "assistant", "message": {"usage": TOTALS}}, SUCCESS | {"usage": TOTALS}],
}
every = pytest.mark.parametrize("reader", GOOD)


def failed(message):
    return {"type": "turn.failed", "error": {"message": message}}


def read(reader, turn, events, code=0, stderr=""):
    async def follow():
        output = reader(turn)
        for event in events:
            if await output.on_line(event if isinstance(event, str) else json.dumps(event)):
                return output.result(Exit(None, "", ""))
        return output.result(Exit(code, "", stderr))

    return trio.run(follow)


@every
def test_a_success_survives_noise(reader, turn):
    noise = ["", "Warning: plain text", "[" * 100_000, "9" * 5000, '{"type": []}', "null"]
    result = read(reader, turn, [*noise, *GOOD[reader], *noise])
    assert (result.text, result.failure, turn.handles) == ("words", None, ["id-1"])


@every
@pytest.mark.parametrize("lines", [0, 1, 2])
def test_exit_0_without_a_closing_event_is_an_error(reader, turn, lines):
    failure = read(reader, turn, [*GOOD[reader][:lines], "All done!", {"kind": "finished"}]).failure
    assert failure.kind == "error"
    assert "known format" in failure.message


@every
def test_a_crash_after_a_success_is_an_error(reader, turn):
    failure = read(reader, turn, GOOD[reader], code=9, stderr="one\nout of memory\n").failure
    assert failure.message.endswith("exited with code 9: out of memory")


@every
def test_another_conversation_than_the_one_asked_for_is_lost(reader, turn):
    turn.handle = "id-0"
    result = read(reader, turn, GOOD[reader])
    assert (result.failure.kind, result.text, turn.handles) == ("lost", "", [])


def test_an_id_that_could_pass_for_a_flag_is_not_kept(turn):
    result = read(CodexOutput, turn, [STARTED | {"thread_id": "--last"}, MESSAGE, COMPLETED])
    assert (result.failure.kind, turn.handles) == ("error", [])


@pytest.mark.parametrize(
    ("fields", "kind"),
    [
        ({}, "error"),
        ({"terminal_reason": "aborted_streaming"}, "error"),
        ({"api_error_status": 401}, "login"),
        ({"result": "Not logged in · Please run /login"}, "login"),
        ({"api_error_status": 429}, "usage"),
        ({"api_error_status": 400, "result": "Credit balance is too low"}, "usage"),
        ({"api_error_status": 529}, "server"),
        ({"result": "API Error: Unable to connect to API (ConnectionRefused)"}, "network"),
        ({"terminal_reason": "prompt_too_long"}, "lost"),
        ({"terminal_reason": "budget_exhausted"}, "budget"),
    ],
)
def test_subtype_success_with_is_error_is_a_failure(turn, fields, kind):
    result = read(ClaudeOutput, turn, [INIT, SUCCESS | {"is_error": True} | fields])
    assert (result.failure.kind, result.text, result.usage.usd) == (kind, "", 0.75)


def test_claude_counts_this_run_over_all_models(turn):
    assert read(ClaudeOutput, turn, GOOD[ClaudeOutput]).usage == Usage(10, 2, 50, 0.75)


def test_claude_gives_the_reset_of_a_limit(turn):
    refused = SUCCESS | {"is_error": True, "api_error_status": 429}
    assert read(ClaudeOutput, turn, [INIT, LIMIT, refused]).failure.reset_at == 1_900_000_000
    told_to_wait = RETRY | {"error_status": 429, "retry_delay_ms": 50_000}
    reset_at = read(ClaudeOutput, turn, [INIT, told_to_wait, SUCCESS]).failure.reset_at
    assert reset_at == pytest.approx(time.time() + 50, abs=5)


@pytest.mark.parametrize(("reader", "retry"), [(ClaudeOutput, RETRY), (CodexOutput, RECONNECT)])
def test_retries_are_cut_short_only_while_there_is_no_work_to_lose(reader, retry, turn):
    start, answer, end = GOOD[reader]
    assert read(reader, turn, [start, retry, answer, end]).failure is None
    assert read(reader, turn, [start, answer, retry, retry, retry, end]).failure is None
    result = read(reader, turn, [start, retry, retry, answer, end])
    assert (result.failure.kind, result.usage) == ("server", Usage(usd=0))


def test_codex_totals_become_one_run(turn):
    first = read(CodexOutput, turn, GOOD[CodexOutput])
    assert first.usage == Usage(180, 30, 120)
    turn.handle, turn.memo = "id-1", first.memo
    later = {"input_tokens": 700, "cached_input_tokens": 420, "output_tokens": 35}
    assert read(CodexOutput, turn, [STARTED, COMPLETED | {"usage": later}]).usage == Usage(100, 5, 300)
    restarted = {"input_tokens": 40, "output_tokens": 4}
    assert read(CodexOutput, turn, [STARTED, COMPLETED | {"usage": restarted}]).usage == Usage(40, 4)
    broken = read(CodexOutput, turn, [STARTED, MESSAGE, failed("unexpected status 500")])
    assert (broken.usage, broken.memo) == (None, None)


@pytest.mark.parametrize(
    ("words", "reset"),
    [
        ("Jan 7th, 2031 2:06 AM", lambda: datetime(2031, 1, 7, 2, 7)),
        ("12:06 PM", lambda: datetime.now().replace(hour=12, minute=7, second=0, microsecond=0)),
    ],
)
def test_codex_gives_the_reset_of_a_limit(turn, words, reset):
    message = f"You’ve hit your usage limit. Upgrade, or try again at {words}."
    failure = read(CodexOutput, turn, [STARTED, failed(message)], code=1).failure
    assert (failure.kind, failure.reset_at) == ("usage", reset().timestamp())


def test_gemini_gives_its_last_words_and_counts_thinking_as_output(turn):
    start, words, end = GOOD[GeminiOutput]
    result = read(GeminiOutput, turn, [start, words, {"type": "tool_use"}, words, words, end])
    assert (result.text, result.usage) == ("wordswords", Usage(180, 50, 120))


def test_opencode_adds_up_its_steps_and_is_not_done_after_a_tool(turn):
    calling = STEP | {"part": STEP["part"] | {"reason": "tool-calls"}}
    start, words, end = GOOD[OpenCodeOutput]
    result = read(OpenCodeOutput, turn, [start, words, calling, start, words, end])
    assert (result.text, result.usage, result.failure) == ("words", Usage(20, 6, 100, 1.0), None)
    assert read(OpenCodeOutput, turn, [start, words, calling]).failure.kind == "error"


@pytest.mark.parametrize(("name", "failed"), [("ContextOverflowError", False), ("APIError", True)])
def test_opencode_outlives_only_an_overflow(turn, name, failed):
    error = {"type": "error", "error": {"name": name}}
    assert bool(read(OpenCodeOutput, turn, [error, *GOOD[OpenCodeOutput]]).failure) is failed


def test_qwen_is_not_charged_again_for_its_history_by_a_run_that_was_turned_away(turn):
    turn.handle, turn.memo = "id-1", read(QwenOutput, turn, GOOD[QwenOutput]).memo
    error = {"message": "[API Error: Connection error. (cause: connect ECONNREFUSED 127.0.0.1:9)]"}
    result = read(
        QwenOutput, turn, [INIT, {"type": "result", "is_error": True, "error": error, "usage": TOTALS}], 1
    )
    assert (result.failure.kind, result.usage) == ("network", Usage(usd=0))


ODD = st.sampled_from([10**400, -1, "\ud800", "a\nb", "try again at Feb 31st, 0000 99:99 PM"])
JSON = st.recursive(
    st.none() | st.booleans() | st.floats() | st.integers() | st.text(max_size=8) | ODD,
    lambda inner: st.lists(inner, max_size=2) | st.dictionaries(st.text(max_size=3), inner, max_size=2),
    max_leaves=3,
)


@st.composite
def damaged(draw, event):
    """A real event with one value, at any depth, replaced."""
    if not isinstance(event, dict) or not event:
        return draw(JSON)
    key = draw(st.sampled_from(sorted(event)))
    return event | {key: draw(JSON | damaged(event[key]))}


EVENTS = st.sampled_from(
    [
        *(event for events in GOOD.values() for event in events),
        {"type": "error", "error": {"name": "APIError", "data": {"message": "no", "statusCode": 429}}},
        {"type": "result", "status": "error", "error": {"message": "no"}},
        *(RETRY, LIMIT, RECONNECT, failed("no")),
        SUCCESS | {"is_error": True, "errors": ["no"], "api_error_status": 400, "terminal_reason": "x"},
    ]
)


@every
@settings(
    derandomize=True, database=None, deadline=None, max_examples=300, suppress_health_check=list(HealthCheck)
)
@given(events=st.lists(EVENTS | EVENTS.flatmap(damaged) | st.text(max_size=20), max_size=8), memo=JSON)
def test_any_output_gives_a_result_that_can_be_stored(reader, turn, events, memo):
    turn.handle, turn.memo = "id-1", memo
    result = read(reader, turn, events)
    assert json.loads(json.dumps(result, ensure_ascii=False, allow_nan=False).encode())[0] == result.text
    assert all(math.isfinite(number) and number >= 0 for number in result.usage or () if number is not None)
    if result.failure:
        assert result.failure.message.splitlines() == [safe(result.failure.message)]
    else:
        assert any(isinstance(e, dict) and e.get("type") == GOOD[reader][-1]["type"] for e in events)


def test_a_long_message_in_pieces_keeps_its_end(turn):
    start, words, end = GOOD[GeminiOutput]
    pieces = [f"{place:09} " * 10_000 for place in range(50)]
    result = read(GeminiOutput, turn, [start, *(words | {"content": piece} for piece in pieces), end])
    assert result.text == "".join(pieces)[-(1 << 20) :]


def test_opencode_puts_its_texts_on_lines_of_their_own(turn):
    start, words, end = GOOD[OpenCodeOutput]
    assert read(OpenCodeOutput, turn, [start, words, words, end]).text == "words\nwords"


@pytest.mark.parametrize(("small", "gives_up"), [("false", True), ("true", False)])
async def test_opencode_gives_up_at_a_limit_of_its_main_model(turn, small, gives_up):
    line = f'message="stream error" id=1 small={small} mode=a error.error="AI_APICallError: Out of quota" n=1'
    output = OpenCodeOutput(turn)
    assert await output.on_error_line(line) is gives_up
    assert output.failure == (Failure("usage", "OpenCode: Out of quota") if gives_up else None)
