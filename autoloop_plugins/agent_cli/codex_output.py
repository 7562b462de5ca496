"""Reads `codex exec --json`."""

import re
from contextlib import suppress
from datetime import datetime
from typing import Any

from autoloop_core.api.agent_kit import kind_of
from autoloop_core.api.document import Doc

from .output import Output

RESET = r"try again at (?:(\w{3} \d\d?)\w\w(, \d{4}) )?(\d\d?:\d\d [AP]M)"


def reset_time(message: str) -> float | None:
    """Codex gives it only in words: local time cut to the minute, with a date unless it is today."""
    if found := re.search(RESET, message, re.I):
        day = found[1] + found[2] if found[1] else datetime.now().strftime("%b %d, %Y")
        with suppress(ValueError, OverflowError, OSError):
            return max(0, datetime.strptime(f"{day} {found[3]}", "%b %d, %Y %I:%M %p").timestamp() + 60)
    return None


class CodexOutput(Output):
    name = "Codex"
    login_fix = "run `codex login`, or give the daemon a valid key for the provider"
    forgotten = "no rollout found"

    def handle_in(self, event: dict[str, Any]) -> str | None:
        return Doc(event)["thread_id"].text if event.get("type") == "thread.started" else None

    def read(self, event: dict[str, Any]) -> None:
        match event:
            case {"type": "item.completed", "item": {"type": "agent_message", "text": str(text)}}:
                self.text, self.model_answered = text, True
            case {"type": "item.started" | "item.completed", "item": {"type": kind}} if kind != "error":
                self.model_answered = True
            case {"type": "error", "message": str(message)} if message.startswith("Reconnecting"):
                self.retrying(kind_of(message), message.partition("(")[2].removesuffix(")") or message)
            case {"type": "turn.failed"}:
                reason = Doc(event)["error"]["message"].text
                self.fail(kind_of(reason), reason, reset_time(reason))
            case {"type": "turn.completed"}:
                self.succeeded = True
                if totals := Doc(event)["usage"].table:
                    self.read_totals(totals, "cached_input_tokens")
