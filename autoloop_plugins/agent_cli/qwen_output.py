"""Reads `qwen --output-format stream-json`."""

import re
from typing import Any

from autoloop_core.api import Exit
from autoloop_core.api.agent_kit import kind_of
from autoloop_core.api.document import Doc

from .output import Output


class QwenOutput(Output):
    name = "Qwen Code"
    login_fix = "run `qwen` and choose /auth, or give the daemon a valid key for the provider"
    forgotten = "No saved session found"

    def handle_in(self, event: dict[str, Any]) -> str | None:
        return Doc(event)["session_id"].text if event.get("subtype") == "init" else None

    def read(self, event: dict[str, Any]) -> None:
        match event:
            case {"type": "assistant"}:
                # The CLI words its own errors as messages of the model's, which used no tokens.
                self.model_answered |= bool(Doc(event)["message"]["usage"]["input_tokens"].number)
            case {"type": "result", "subtype": "success", "is_error": False, "result": str(text)}:
                self.text, self.succeeded = text, True
            case {"type": "result", "is_error": True}:
                message = Doc(event)["error"]["message"].text
                self.fail(kind_of(message), message)
        totals = Doc(event)["usage"].table if event.get("type") == "result" else None
        if totals and self.model_answered and Doc(totals)["input_tokens"].number:
            self.read_totals(totals, "cache_read_input_tokens")

    def read_notice(self, line: str) -> None:
        """This comes after seven silent attempts, and the waits that follow add up to most of an hour."""
        if found := re.match(r"Retrying in (\d{2,9})s \(attempt [\d/]+\): (.*)", line):
            kind = kind_of(found[2])
            self.give_up("usage" if kind == "error" else kind, found[2])

    def read_crash(self, ended: Exit) -> None:
        super().read_crash(ended)
        if not self.model_answered and kind_of(ended.stderr) == "login":
            self.fail("login", "it has no login")
