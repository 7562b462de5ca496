"""Reads `gemini --output-format stream-json`."""

import re
from typing import Any

from autoloop_core.api import Exit, Result, Usage
from autoloop_core.api.agent_kit import Streamed, kind_of, tokens
from autoloop_core.api.document import Doc

from .output import Output

NO_LOGIN = 41
# It exits with the HTTP status, of which a process can return only the last byte.
STATUSES = {status % 256: status for status in (401, 402, 403, 429, 500, 502, 503, 504)}


class GeminiOutput(Output):
    name = "Gemini CLI"
    login_fix = "run `gemini` and sign in, or give the daemon a valid GEMINI_API_KEY"
    forgotten = "Error resuming session"

    announced: str | None = None
    error: str | None = None

    def handle_in(self, event: dict[str, Any]) -> str | None:
        """A new conversation is kept only once the model has answered in it."""
        if event.get("type") == "init":
            self.announced = Doc(event)["session_id"].text
        answered = event.get("type") == "tool_use" or event.get("role") == "assistant"
        return self.announced if answered or self.resumed else None

    def read(self, event: dict[str, Any]) -> None:
        match event:
            case {"type": "message", "role": "assistant", "content": str(text)}:
                self.said.add(text)
                self.model_answered = True
            case {"type": "tool_use"}:
                self.said, self.model_answered = Streamed(), True
            case {"type": "error", "severity": "error", "message": str(message)}:
                self.error = message
            case {"type": "result"}:
                self._read_usage(event.get("stats"))
                self.succeeded = event.get("status") == "success"
                self.error = None if self.succeeded else Doc(event)["error"]["message"].text or self.error

    def _read_usage(self, stats: Any) -> None:
        sent, cached = tokens(stats, "input_tokens"), tokens(stats, "cached")
        # Thinking is paid for as output, but shows only in the total.
        received = max(tokens(stats, "output_tokens"), tokens(stats, "total_tokens") - sent)
        self.usage = Usage(max(sent - cached, 0), received, cached) if sent else None

    def read_notice(self, line: str) -> None:
        if re.match(r"Attempt \d+ failed", line):
            self.retrying(kind_of(line), line.partition("Error: ")[2] or line)

    def result(self, ended: Exit) -> Result:
        if ended.code == NO_LOGIN:
            self.fail("login", "it has no login")
        elif self.error is not None and not self.failure:
            self.fail(kind_of(self.error, STATUSES.get(ended.code or 0)), self.error)
        return super().result(ended)
