"""Reads `claude -p --output-format stream-json`."""

import time
from typing import Any

from autoloop_core.api import FailureKind, Usage
from autoloop_core.api.agent_kit import amount, kind_of, tokens
from autoloop_core.api.document import Doc

from .output import Output

# The CLI's own back-off starts far below this, so a longer first wait is one that the server asked for.
LONG_WAIT_MS = 10_000
KINDS: dict[str, FailureKind] = {
    "authentication_failed": "login",
    "billing_error": "usage",
    "budget_exhausted": "budget",
    "prompt_too_long": "lost",
    "rate_limit": "usage",
    "resume_target_not_found": "lost",
}


class ClaudeOutput(Output):
    name = "Claude Code"
    login_fix = "run `claude auth login`, or give the daemon a valid ANTHROPIC_API_KEY"
    forgotten = "No conversation found"

    last_error = ""
    reset_at: float | None = None

    def handle_in(self, event: dict[str, Any]) -> str | None:
        return Doc(event)["session_id"].text if event.get("subtype") == "init" else None

    def read(self, event: dict[str, Any]) -> None:
        match event:
            case {"type": "assistant"}:
                # The CLI words its own errors as messages of the model's.
                self.last_error = Doc(event)["error"].text
                self.model_answered |= not self.last_error
            case {"type": "system", "subtype": "api_retry"}:
                self._read_retry(event)
            case {"type": "rate_limit_event", "rate_limit_info": {"status": "rejected"} as limit}:
                self.reset_at = amount(limit, "resetsAt")
            case {"type": "result"}:
                self._read_usage(event)
                self._read_result(event)

    def _read_retry(self, event: dict[str, Any]) -> None:
        status = Doc(event)["error_status"].number
        kind = KINDS.get(Doc(event)["error"].text) or (kind_of("", status) if status else "network")
        wait = amount(event, "retry_delay_ms") or 0
        reset_at = time.time() + wait / 1000 if kind == "usage" and wait > LONG_WAIT_MS else None
        message = f"the model's server answered {status}" if status else "the model's server is out of reach"
        self.retrying(kind, message, reset_at)

    def _read_usage(self, event: dict[str, Any]) -> None:
        """`total_cost_usd` covers the whole conversation, and `usage` leaves out side calls."""
        for used in Doc(event)["model_usage_since_last_result"].table.values():
            sent = tokens(used, "inputTokens") + tokens(used, "cacheCreationInputTokens")
            received, cached = tokens(used, "outputTokens"), tokens(used, "cacheReadInputTokens")
            self.add_usage(Usage(sent, received, cached, amount(used, "costUSD")))

    def _read_result(self, event: dict[str, Any]) -> None:
        match event:
            case {"subtype": "success", "is_error": False, "result": str(text)}:
                self.text, self.succeeded = text, True
            case {"is_error": True}:
                errors = [error.text for error in Doc(event)["errors"] if error.text]
                message = Doc(event)["result"].text or "; ".join(errors)
                kind = (
                    KINDS.get(Doc(event)["terminal_reason"].text)
                    or KINDS.get(Doc(event)["startup_failure_reason"].text)
                    or KINDS.get(self.last_error)
                    or kind_of(message, Doc(event)["api_error_status"].number)
                )
                self.fail(kind, message, self.reset_at if kind == "usage" else None)
