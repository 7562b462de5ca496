"""Turns what a program said into a failure of the right kind, and a result."""

import re
from typing import Any

from ...model.result import Failure, FailureKind, Result, Usage
from ...text.terminal import one_line
from ..agents import Exit

LONGEST_MESSAGE = 400
STATUS = r"(?:status:?|API Error:|Internal error:) (\d{3})\b"
# For errors that come without a telling HTTP status. The first match wins.
WORDS: dict[FailureKind, str] = {
    "lost": r"prompt is too long|context window|context.length.exceeded|maximum context length"
    r"|token count.{0,30} exceeds",
    "usage": r"(usage|rate|spend).limit|hit your .{0,20}limit|quota|credit balance|out of credits"
    r"|too many requests|resource.{0,20}exhausted",
    "login": r"not logged in|/login|(log|sign) in again|api.key|missing environment variable|refresh token"
    r"|auth(entication)? (method|type|required|failed)|unauthorized",
    "server": r"overloaded|high demand|at capacity|internal server error|stream closed before",
    "network": r"connection (failed|refused|error|reset)|(unable to|cannot) connect|error sending request"
    r"|timed out|fetch failed|stream disconnected|ECONN|ENOTFOUND",
}


def kind_of(message: str, status: int | None = None) -> FailureKind:
    message = message[: 10 * LONGEST_MESSAGE]
    if not status and (found := re.search(STATUS, message)):
        status = int(found[1])
    if status in (401, 403):
        return "login"
    if status in (402, 429):
        return "usage"
    if status and (status == 408 or status >= 500):
        return "server"
    return next((kind for kind, words in WORDS.items() if re.search(words, message, re.I)), "error")


def crashed(program: str, ended: Exit) -> Failure:
    last_words = one_line(ended.stderr.strip().rpartition("\n")[2], LONGEST_MESSAGE)
    return Failure("error", f"{program} exited with code {ended.code}: {last_words or 'nothing on stderr'}")


def failure_of(program: str, kind: FailureKind, message: str, login_fix: str) -> Failure:
    said = one_line(message, LONGEST_MESSAGE).rstrip(".") or "it failed and gave no reason"
    return Failure(kind, f"{program}: {said}; {login_fix}" if kind == "login" else f"{program}: {said}")


def result_of(
    text: str, usage: Usage | None, failure: Failure | None, memo: Any, model_answered: bool
) -> Result:
    # With no usage the core charges an estimate, which a run that never reached the model does not owe.
    if usage is None and failure and failure.kind != "error" and not model_answered:
        usage = Usage(usd=0.0)
    # JSON can spell half of a surrogate pair, which nothing can store.
    return Result(text.encode(errors="replace").decode(), usage, failure, memo)
