"""Oversized and awkward input. Run as a program, it feeds a parser its cases under caps."""

import math
import subprocess
import sys
import time
from pathlib import Path

from . import samples as good
from .samples import CLAUDE_END, CLAUDE_START, CODEX_START, codex_failure, lines
from .targets import check_of

MEMORY_BYTES = 768 << 20
CPU_SECONDS = 5
MIB = 1 << 20
FITS = 8 * MIB - 100  # an event's body, or a report
LINE = 16 * MIB  # the longest line of an agent's that is read whole
PUSH = MIB - 1000  # a message on a platform's socket
WORDS = 1000  # the planner declines more unread


def fenced(body):
    return b"```autoloop\n" + body + b"\n```\n"


def with_data(data):
    return b'{"type":"a","data":' + data + b"}"


def keys(pattern, size):
    return b",".join(pattern % number for number in range(size // (len(pattern) + 5)))


def nested(depth):
    return b"[" * depth + b"]" * depth


def many(event, times):
    return b"\n" + (lines(event) + b"\n") * times


def repeated(first, middle, last=""):
    """Words up to the limit."""
    return (first + middle * ((WORDS - len(first + last)) // len(middle)) + last).encode()


DONE = fenced(b'{"outcome":"done"}')
CASES = {
    "event: huge": ("refused", lambda: with_data(b'"' + b"x" * 64 * MIB + b'"')),
    "event: deep": ("refused", lambda: with_data(nested(FITS // 2))),
    "event: deep within the parser's reach": ("refused", lambda: with_data(nested(900))),
    "event: many lists": ("refused", lambda: with_data(b"[" + b"[]," * (FITS // 3) + b"0]")),
    "event: many keys": ("refused", lambda: b"{" + keys(b'"k%d":0', FITS) + b"}"),
    "event: many events": ("refused", lambda: b"[" + b"{}," * (FITS // 3) + b"{}]"),
    "event: long number": ("refused", lambda: with_data(b"9" * FITS)),
    "event: spaces": ("accepted", lambda: with_data(b" " * FITS + b"0")),
    "report: huge": ("refused", lambda: fenced(b'{"outcome":"done","summary":"' + b"x" * LINE + b'"}')),
    "report: deep": ("refused", lambda: fenced(nested(FITS // 2))),
    "report: many openings": ("refused", lambda: b"```autoloop\n" * (LINE // 12)),
    "report: many blocks": ("accepted", lambda: DONE * (4 * MIB // len(DONE))),
    "report: many keys": (
        "refused",
        lambda: fenced(b'{"outcome":"done",' + keys(b'"moctuo%d":0', FITS) + b"}"),
    ),
    "report: a line of spaces": ("accepted", lambda: b" " * LINE + b"x\n" + DONE),
    "report: spaces after fences": ("refused", lambda: b"```autoloop\n```" + b" " * LINE + b"x"),
    "report: blank lines": ("refused", lambda: b"```autoloop" + b"\n" * LINE),
    "claude: deep": ("accepted", lambda: nested(LINE // 2) + b"\n" + lines(CLAUDE_START, CLAUDE_END)),
    "claude: huge result": ("accepted", lambda: lines(CLAUDE_START, CLAUDE_END | {"result": "x" * LINE})),
    "claude: huge error": (
        "refused",
        lambda: lines(CLAUDE_END | {"is_error": True, "result": "hit your " * (LINE // 9)}),
    ),
    "codex: many lines": ("refused", lambda: b'{"type":"x"}\n' * 100_000),
    "codex: huge error": (
        "refused",
        lambda: lines(CODEX_START, codex_failure("try again at " * (LINE // 13))),
    ),
    "gemini: many pieces of text": (
        "accepted",
        lambda: (
            lines(good.GEMINI_START)
            + many(good.GEMINI_WORDS | {"content": "x" * 300}, 50_000)
            + lines(good.GEMINI_END)
        ),
    ),
    "opencode: many pieces of text": (
        "accepted",
        lambda: (
            lines(good.OPENCODE_START)
            + many({"type": "text", "part": {"text": "x" * 300}}, 50_000)
            + lines(good.OPENCODE_END)
        ),
    ),
    "opencode: a notice that never comes to its error": (
        "refused",
        lambda: b"!" + b'message="stream error" small=false ' * (LINE // 35),
    ),
    "qwen: huge notice": ("refused", lambda: b"!Retrying in 60s (attempt " + b"1/" * (LINE // 2)),
    "acp: many pieces of text": (
        "accepted",
        lambda: (
            lines(*good.ACP_START)
            + many(good.acp_update("agent_message_chunk", content={"text": "語" * 100}), 20_000)
            + lines(good.ACP_END)
        ),
    ),
    "acp: deep path": ("refused", lambda: lines(*good.ACP_START, good.acp_asks("read", "a/" * MIB))),
    "acp: deep path within the limit": (
        "accepted",
        lambda: lines(*good.ACP_START, good.acp_asks("read", "a/" * 2047), good.ACP_WORDS, good.ACP_END),
    ),
    "acp: deep id": (
        "refused",
        lambda: b"".join(b'{"method":"x","id":%b}\n' % nested(depth) for depth in range(900, 1000)),
    ),
    "feishu_frames: many fields": ("refused", lambda: good.feishu_frame(b"") + b"\x30\x01" * (PUSH // 16)),
    "feishu_frames: pieces that never end": (
        "refused",
        lambda: good.BETWEEN_FRAMES.join(
            good.feishu_frame(b"x" * 4000, sum=10**9, seq=place) for place in range(5000)
        ),
    ),
    "feishu: names that hold mentions": (
        "accepted",
        lambda: good.feishu_message(
            {"text": "@_user_40 "},
            ({"key": f"@_user_{place}", "name": f"@_user_{place - 1} " * 2} for place in range(1, 41)),
        ),
    ),
    "feishu: many mentions": (
        "accepted",
        lambda: good.feishu_message(
            {"text": "@_user_" * (PUSH // 14)},
            ({"key": f"@_user_{place}", "name": "B"} for place in range(PUSH // 80)),
        ),
    ),
    "dingtalk: many spans": (
        "accepted",
        lambda: lines(good.dingtalk_message(content={"richText": [{}] * (PUSH // 4)})),
    ),
    "wecom: deep": ("refused", lambda: nested(PUSH // 2)),
    "ntfy: a line with no end": ("accepted", lambda: b"x" * 128 * MIB + b"\n" + good.SAMPLES["ntfy"][0]),
    "github: many labels": (
        "accepted",
        lambda: good.github(
            "issues",
            "label_updated",
            issue=good.ISSUE | {"labels": [{"name": str(place)} for place in range(FITS // 42)]},
        ),
    ),
    "github: many fields of a form": ("refused", lambda: b"issues\npayload=" + b"&a=%" * (FITS // 4 - 2)),
    "github: a repository of many parts": (
        "refused",
        lambda: good.github(
            "issues", "opened", issue=good.ISSUE, repository={"full_name": "a/" * (FITS // 3)}
        ),
    ),
    "gitlab: huge text under many labels": (
        "accepted",
        lambda: good.gitlab(
            "issue",
            good.ITEM | {"action": "open", "description": "`\n```" * (FITS // 7)},
            labels=list(map(str, range(100_000))),
        ),
    ),
    "schedule: huge": ("refused", lambda: b"1," * LINE),
    "schedule: a day that never comes": (
        "refused",
        lambda: b"RRULE:FREQ=MINUTELY;BYMONTH=2;BYMONTHDAY=30;DTSTART=19700101T000000",
    ),
    "schedule: a long count of rare days": (
        "accepted",
        lambda: b"RRULE:FREQ=DAILY;BYMONTH=2;BYMONTHDAY=29;BYDAY=MO;COUNT=9999;DTSTART=19700101T000000",
    ),
    "request: many clauses": ("accepted", lambda: repeated("", "every day at 9, and ", "x")),
    "request: many days": ("refused", lambda: repeated("every ", "Monday, ", "Friday at 9am check it")),
    "request: long number": ("refused", lambda: repeated("every ", "9", " minutes check it")),
    "request: spaces": ("accepted", lambda: repeated("every day", " ", "at 9am check it")),
    "request: Japanese times": ("refused", lambda: repeated("毎日", "9時と", "確認して")),
    "request: Chinese numerals": ("refused", lambda: repeated("每隔", "十", "分钟查看")),
    "request: characters that grow": ("refused", lambda: repeated("", "ﷺ")),
    "order: many verbs": ("refused", lambda: repeated("", "please pause the ", "x")),
    "order: many changes": ("refused", lambda: repeated("make it ", "daily and ", "x")),
    "order: long id": ("refused", lambda: repeated("pause j", "1")),
    "order: Japanese particles": ("refused", lambda: repeated("", "ループをの", "止めて")),
    "order: Chinese particles": ("refused", lambda: repeated("把", "任务的", "暂停")),
}


def cases_of(target):
    return [name for name in CASES if name.partition(":")[0] == target]


def run_capped(target):
    """Feed a parser its cases, in a child that the system ends if one of them passes a cap."""
    done = subprocess.run(
        [sys.executable, "-m", __spec__.name, target],
        cwd=Path(__file__).parents[3],
        capture_output=True,
        text=True,
        timeout=600,
        check=False,
    )
    begun = done.stdout.splitlines()
    assert done.returncode == 0, f"{begun[-1:]}: exit {done.returncode}\n{done.stderr[-2000:]}"
    assert begun == cases_of(target) != []


def _feed(target):
    import resource

    check = check_of(target)
    resource.setrlimit(resource.RLIMIT_CORE, (0, 0))
    # macOS does not take a cap on memory.
    if sys.platform == "linux":
        resource.setrlimit(resource.RLIMIT_AS, (MEMORY_BYTES, MEMORY_BYTES))
    for name in cases_of(target):
        print(name, flush=True)
        most = math.floor(time.process_time()) + CPU_SECONDS
        resource.setrlimit(resource.RLIMIT_CPU, (most, resource.getrlimit(resource.RLIMIT_CPU)[1]))
        expected, body = CASES[name]
        assert check(body()) == expected, f"it is not {expected}"


if __name__ == "__main__":
    _feed(sys.argv[1])
