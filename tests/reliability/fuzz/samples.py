"""Good input for each parser, and the pieces that mutations splice into it."""

import json

from tests.support.world import ASK, block

EVENT = {
    "id": "k1",
    "type": "review.asked",
    "subject": "a/b#1",
    "link": "https://example.org/1",
    "data": [{}],
}
CLAUDE_START = {"type": "system", "subtype": "init", "session_id": "id-1"}
CLAUDE_RETRY = {"type": "system", "subtype": "api_retry", "error_status": 429, "retry_delay_ms": 20000}
CLAUDE_LIMIT = {"type": "rate_limit_event", "rate_limit_info": {"status": "rejected", "resetsAt": 1900000000}}
CLAUDE_END = {
    "type": "result",
    "subtype": "success",
    "is_error": False,
    "result": "words",
    "model_usage_since_last_result": {"large": {"inputTokens": 7, "outputTokens": 2, "costUSD": 0.5}},
}
CLAUDE_ERROR = {"type": "result", "is_error": True, "errors": ["API Error: 429"], "terminal_reason": "x"}
CODEX_START = {"type": "thread.started", "thread_id": "id-1"}
CODEX_MESSAGE = {"type": "item.completed", "item": {"type": "agent_message", "text": "words"}}
CODEX_END = {"type": "turn.completed", "usage": {"input_tokens": 30, "cached_input_tokens": 12}}
CODEX_RETRY = {"type": "error", "message": "Reconnecting... 1/5 (unexpected status 503)"}


def codex_failure(message):
    return {"type": "turn.failed", "error": {"message": message}}


def lines(*events):
    return "\n".join(map(json.dumps, events)).encode()


SAMPLES = {
    "event": [lines(EVENT), lines([EVENT, {"type": "a", "id": 7}])],
    "report": [block(summary="Fine.", emit=[EVENT]).encode(), (block() + block("ask", ask=ASK)).encode()],
    "claude": [
        lines(CLAUDE_START, {"type": "assistant"}, CLAUDE_RETRY, CLAUDE_END),
        lines(CLAUDE_START, CLAUDE_LIMIT, CLAUDE_ERROR),
    ],
    "codex": [
        lines(CODEX_START, CODEX_RETRY, CODEX_MESSAGE, CODEX_END),
        lines(CODEX_START, codex_failure("Usage limit; try again at Jan 7th, 2031 2:06 AM.")),
    ],
}
PIECES = [
    piece.encode()
    for piece in (
        *("\n```autoloop\n", "\n```\n", "```", "\r", "\n", "\t", " ", "\ufeff", "\u2028", "\x85"),
        *("\\ud800", "\\u0000", "\\n", "ſ", "İ", "٣", '"', "[", "]", "{", "}", ",", "-", "0", "1"),
        *(
            "null",
            "true",
            "NaN",
            "1e999",
            "9" * 30,
            "[]",
            "{}",
            '"workdir":"/",',
            '"Depth":0,',
            '"sumary":1,',
        ),
    )
]
