"""Reads `claude -p --output-format stream-json`."""

import time
from typing import Any

from autoloop_core.api import FailureKind, Usage
from autoloop_core.api.agent_kit import amount, kind_of, pick, tokens

from .output import Output

# The CLI's own back-off starts far below this, so a longer first wait is one that the server asked for.
LONG_WAIT_MS = 10_000
KINDS: dict[str | None, FailureKind] = {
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

    last_error: str | None = None
    reset_at: float | None = None

    def handle_in(self, event: dict[str, Any]) -> str | None:
        return pick(event, str, "session_id") if event.get("subtype") == "init" else None

    def read(self, event: dict[str, Any]) -> None:
        match event:
            case {"type": "assistant"}:
                # The CLI words its own errors as messages of the model's.
                self.last_error = pick(event, str, "error")
                self.model_answered |= self.last_error is None
            case {"type": "system", "subtype": "api_retry"}:
                self._read_retry(event)
            case {"type": "rate_limit_event", "rate_limit_info": {"status": "rejected"} as limit}:
                self.reset_at = amount(limit, "resetsAt")
            case {"type": "result"}:
                self._read_usage(event)
                self._read_result(event)

    def _read_retry(self, event: dict[str, Any]) -> None:
        status = pick(event, int, "error_status")
        kind = KINDS.get(pick(event, str, "error")) or (kind_of("", status) if status else "network")
        wait = amount(event, "retry_delay_ms") or 0
        reset_at = time.time() + wait / 1000 if kind == "usage" and wait > LONG_WAIT_MS else None
        message = f"the model's server answered {status}" if status else "the model's server is out of reach"
        self.retrying(kind, message, reset_at)

    def _read_usage(self, event: dict[str, Any]) -> None:
        """`total_cost_usd` covers the whole conversation, and `usage` leaves out side calls."""
        by_model = pick(event, dict, "model_usage_since_last_result")
        for used in (by_model or {}).values():
            sent = tokens(used, "inputTokens") + tokens(used, "cacheCreationInputTokens")
            received, cached = tokens(used, "outputTokens"), tokens(used, "cacheReadInputTokens")
            self.add_usage(Usage(sent, received, cached, amount(used, "costUSD")))

    def _read_result(self, event: dict[str, Any]) -> None:
        match event:
            case {"subtype": "success", "is_error": False, "result": str(text)}:
                self.text, self.succeeded = text, True
            case {"is_error": True}:
                errors = [error for error in pick(event, list, "errors") or [] if isinstance(error, str)]
                message = pick(event, str, "result") or "; ".join(errors)
                kind = (
                    KINDS.get(pick(event, str, "terminal_reason"))
                    or KINDS.get(pick(event, str, "startup_failure_reason"))
                    or KINDS.get(self.last_error)
                    or kind_of(message, pick(event, int, "api_error_status"))
                )
                self.fail(kind, message, self.reset_at if kind == "usage" else None)
