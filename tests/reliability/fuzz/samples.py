"""Good input for each parser, and the pieces that mutations splice into it."""

import json
from urllib.parse import quote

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


def acp_update(kind, **fields):
    return {"method": "session/update", "params": {"update": {"sessionUpdate": kind, **fields}}}


def acp_asks(kind, *paths):
    call = {"toolCallId": "t1", "kind": kind, "locations": [{"path": path} for path in paths]}
    options = [{"optionId": one[::3], "kind": one} for one in ("allow_always", "allow_once", "reject_once")]
    params = {"toolCall": call, "options": options}
    return {"id": "q", "method": "session/request_permission", "params": params}


def feishu_message(content, mentions=()):
    message = {"message_id": "m1", "chat_type": "p2p", "create_time": "1804640400000", "parent_id": "m0"}
    message |= {"content": json.dumps(content), "mentions": list(mentions)}
    sender = {"sender_type": "user", "sender_id": {"open_id": "ou1"}}
    return lines(
        {"header": {"event_type": "im.message.receive_v1"}, "event": {"sender": sender, "message": message}}
    )


def feishu_click(action):
    event = {"operator": {"open_id": "ou1"}, "action": action}
    return lines({"header": {"event_type": "card.action.trigger"}, "event": event})


def feishu_frame(payload, method=1, **headers):
    """Written out here, so that the samples do not rest on the encoder that they test."""

    def field(tag, value):
        length, prefix = len(value), bytearray()
        while length > 127:
            prefix.append(length & 127 | 128)
            length >>= 7
        return bytes([tag, *prefix, length]) + value

    pairs = (
        field(0x2A, field(0x0A, key.encode()) + field(0x12, str(value).encode()))
        for key, value in headers.items()
    )
    return bytes([0x08, 7, 0x10, 1, 0x18, 1, 0x20, method]) + b"".join(pairs) + field(0x42, payload)


def dingtalk_message(**fields):
    message = {"senderStaffId": "s1", "msgId": "m1", "conversationType": "1", "createAt": 1804640400000}
    headers = {"topic": "/v1.0/im/bot/messages/get", "messageId": "f1"}
    return {"type": "CALLBACK", "headers": headers, "data": json.dumps(message | fields)}


def wecom_frame(command, **fields):
    body = {"from": {"userid": "u1"}, "msgid": "m1", "chattype": "single", "create_time": 1804640400}
    return {"cmd": command, "headers": {"req_id": "r1"}, "body": body | fields}


def ntfy_message(topic, text, name="n1"):
    return (
        lines({"event": "message", "id": name, "time": 1804640400, "topic": topic, "message": text}) + b"\n"
    )


def github(kind, action, **fields):
    payload = {"action": action, "repository": {"full_name": "example/widget"}, "sender": {"login": "alice"}}
    return kind.encode() + b"\n" + lines(payload | fields)


def gitlab(kind, attributes, **fields):
    payload = {"object_kind": kind, "project": {"path_with_namespace": "example/widget"}}
    return lines(payload | {"user": {"username": "alice"}, "object_attributes": attributes} | fields)


def texts(*words):
    return [text.encode() for text in words]


GEMINI_START = {"type": "init", "session_id": "id-1"}
GEMINI_WORDS = {"type": "message", "role": "assistant", "content": "words"}
GEMINI_END = {
    "type": "result",
    "status": "success",
    "stats": {"input_tokens": 9, "cached": 2, "total_tokens": 12},
}
OPENCODE_START = {"type": "step_start", "sessionID": "id-1"}
OPENCODE_WORDS = {"type": "text", "part": {"text": "words"}}
OPENCODE_END = {
    "type": "step_finish",
    "part": {"reason": "stop", "cost": 0.5, "tokens": {"input": 9, "output": 2, "cache": {"read": 1}}},
}
OPENCODE_ERROR = {
    "type": "error",
    "error": {"name": "APIError", "data": {"message": "no", "statusCode": 429}},
}
OPENCODE_NOTICE = (
    b'!level=ERROR message="stream error" small=false error.error="AI_APICallError: overloaded" x=1'
)
QWEN_START = {"type": "system", "subtype": "init", "session_id": "id-1"}
QWEN_WORDS = {"type": "assistant", "message": {"usage": {"input_tokens": 9}}}
QWEN_END = {"type": "result", "subtype": "success", "is_error": False, "result": "words"}
ACP_START = (
    {"id": 1, "result": {"protocolVersion": 1, "agentCapabilities": {"loadSession": True}}},
    {"id": 2, "result": {"sessionId": "id-1"}},
)
ACP_WORDS = acp_update("agent_message_chunk", content={"text": "words"})
ACP_COST = acp_update("usage_update", cost={"currency": "USD", "amount": 0.5})
ACP_END = {"id": 3, "result": {"stopReason": "end_turn", "usage": {"inputTokens": 9}}}
TICKET, CODE, BETWEEN_FRAMES = "c1-abc", "abcdef", b"\n\n\n"
FEISHU_TEXT = feishu_message({"text": "ask @_user_1"}, [{"key": "@_user_1", "name": "Bo"}])
WHEN = "2027-03-10T01:00:00Z"
ISSUE = {"number": 1, "title": "A", "body": "@bot /fix", "labels": [{"name": "agent"}], "updated_at": WHEN}
PULL = ISSUE | {"head": {"ref": "fix", "sha": "a" * 40, "repo": {"id": 2}}, "base": {"repo": {"id": 1}}}
REMARK = {
    "id": 5,
    "body": "> a\n`b`\n/go @bot",
    "user": {"login": "bo"},
    "created_at": WHEN,
    "path": "a",
    "line": 2,
}
RUN = {"id": 5, "head_sha": "a" * 40, "conclusion": "failure", "pull_requests": [{"number": 2}]}
ITEM = {"iid": 1, "title": "A", "description": "@bot /fix", "updated_at": "2027-03-10 01:00:00 UTC"}
# The first of each is accepted.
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
    "gemini": [
        lines(GEMINI_START, {"type": "tool_use"}, GEMINI_WORDS, GEMINI_END),
        b"!Attempt 1 failed. Error: status 503\n" * 2
        + lines(GEMINI_START, {"type": "error", "severity": "error", "message": "quota"}),
    ],
    "opencode": [
        lines(OPENCODE_START, OPENCODE_WORDS, OPENCODE_END),
        OPENCODE_NOTICE + b"\n" + lines(OPENCODE_START, OPENCODE_ERROR),
    ],
    "qwen": [
        lines(QWEN_START, QWEN_WORDS, QWEN_END | {"usage": {"input_tokens": 9, "output_tokens": 2}}),
        lines(QWEN_START, {"type": "result", "is_error": True, "error": {"message": "API Error: 401"}})
        + b"\n!Retrying in 60s (attempt 1/10): quota",
    ],
    "acp": [
        lines(*ACP_START, acp_asks("read", "notes/a.md"), ACP_WORDS, ACP_COST, ACP_END),
        lines(*ACP_START, acp_asks("edit"), acp_update("tool_call", toolCallId="t1", rawInput={"path": "a"})),
        lines(*ACP_START, acp_asks("search", "hidden"), {"id": 3, "error": {"code": 429, "data": {"a": 1}}}),
    ],
    "feishu_frames": [
        feishu_frame(FEISHU_TEXT, type="event") + b"\x32\x02ab\x49" + bytes(8),
        BETWEEN_FRAMES.join(
            feishu_frame(piece, sum=2, seq=place, message_id="m")
            for place, piece in enumerate((FEISHU_TEXT[:90], FEISHU_TEXT[90:]))
        ),
        feishu_frame(b'{"PingInterval": 90}', 0, type="pong"),
    ],
    "feishu": [
        FEISHU_TEXT,
        feishu_message({"title": "A", "content": [[{"text": "b", "href": "c"}, {"user_id": "d"}]]}),
        feishu_click({"value": {"ticket": TICKET, "option": 1}}),
        feishu_click({"form_value": {f"answer_{TICKET}": "typed"}}),
    ],
    "dingtalk": [
        lines(dingtalk_message(text={"content": "hello", "repliedMsg": {"content": {"text": "c1"}}})),
        lines(
            {"type": "SYSTEM", "headers": {"topic": "ping"}, "data": "{}"},
            dingtalk_message(content={"richText": [{"text": "a"}]}),
        ),
    ],
    "wecom": [
        lines(wecom_frame("aibot_msg_callback", text={"content": "a"}, quote={"mixed": {"msg_item": [{}]}})),
        lines(
            wecom_frame("event", event={"eventtype": "template_card_event", "event_key": f"{TICKET}:1"}),
            wecom_frame("event", event={"eventtype": "disconnected_event"}),
        ),
    ],
    "ntfy": [ntfy_message("answers", f"{TICKET} 1"), ntfy_message("cards", f"{CODE} 2") * 2],
    "github": [
        github("issues", "labeled", issue=ISSUE, label={"name": "agent"}),
        github("pull_request", "label_updated", pull_request=PULL),
        github("pull_request_review_comment", "created", pull_request=PULL, comment=REMARK),
        github("pull_request_approved", "reviewed", pull_request=PULL, review={"content": "Good."}),
        github("workflow_run", "completed", workflow_run=RUN),
        b"issues\npayload=" + quote(github("", "opened", issue=ISSUE)[1:]).encode(),
    ],
    "gitlab": [
        gitlab("issue", ITEM | {"action": "open"}, labels=[{"title": "agent"}]),
        gitlab(
            "merge_request",
            ITEM | {"action": "update", "oldrev": "b"},
            changes={"labels": {"current": ["a"]}},
        ),
        gitlab("note", {"id": 5, "note": "/go", "type": "DiffNote", "position": {"new_line": 2}}, issue=ITEM),
        gitlab("pipeline", {"id": 5, "status": "failed", "sha": "a" * 40, "finished_at": WHEN}),
    ],
    "schedule": texts(
        "*/20 2,9-17 * * 1-5",
        "0 18 LW JAN-MAR 2#2\n2031-01-01",
        "@every 2h30m",
        "@in 1.5d",
        "@at 2027-03-14T02:30+09:00",
        "RRULE:FREQ=MONTHLY;INTERVAL=2;BYDAY=MO,FR;BYSETPOS=-1;BYHOUR=9;COUNT=9",
        "DTSTART:20270319T090000 RRULE:FREQ=YEARLY;BYWEEKNO=1,53;WKST=SU;UNTIL=20400101",
        "RRULE:FREQ=MINUTELY;INTERVAL=20;BYMONTHDAY=-1;BYMONTH=2",
    ),
    "request": texts(
        "every weekday at 6:30pm until March 31, check staging with codex, tell me only if it breaks",
        "on the last Friday of every 2 months at 9am Tokyo time, sum up the news, 3 times",
        "in 90 min check whether http://127.0.0.1/health is down, no confirmation needed",
        "every 15 minutes from 9 to 17 on Mon-Fri read the log",
        "keep watching the build until it is green, at your own pace",
        "毎週月曜と金曜の午前9時半に、来月15日まで請求書をまとめて",
        "每隔两小时查看美元汇率，有变化才告诉我，到下周三为止",
        "make it daily at 9am, use codex",
    ),
    "order": texts(
        "pause the staging check until next Monday at 9am",
        "make j2 every 2 hours on weekdays",
        "run it again in 30 minutes",
        "interrupt j1 because the cluster is wrong",
        "switch it to codex with the github profile",
        "請求書のループを毎朝8時半に変更して",
        "把汇率的任务暂停到明天下午三点",
        "show my archived loops",
    ),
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
        *(
            "..",
            "/",
            "%00",
            "x" * 300,
            "*",
            "#",
            ";",
            "=",
            ":",
            "L",
            "²",
            "９",
            "十",
            "半",
            "\u0301",
            "31",
            "60",
        ),
    )
]
