"""Reads `opencode run --format json`."""

import re
from typing import Any

from autoloop_core.api import FailureKind, Usage
from autoloop_core.api.agent_kit import Streamed, amount, kind_of, tokens
from autoloop_core.api.document import Doc

from .output import Output

KINDS: dict[str, FailureKind] = {"ProviderAuthError": "login", "ContextOverflowError": "lost"}


class OpenCodeOutput(Output):
    name = "OpenCode"
    login_fix = "run `opencode auth login`, or give the daemon a valid key for the provider"
    forgotten = "Session not found"

    overflowed = False

    def handle_in(self, event: dict[str, Any]) -> str | None:
        return Doc(event)["sessionID"].text

    def read(self, event: dict[str, Any]) -> None:
        """There is no closing event. A turn is whole if its last step asked for no tool."""
        match event:
            case {"type": "step_start"}:
                self.said, self.succeeded, self.model_answered = Streamed(), False, True
            case {"type": "text", "part": {"text": str(text)}}:
                self.said.add(f"\n{text}" if self.said else text)
            case {"type": "step_finish", "part": {"reason": str(reason)} as step}:
                self._read_usage(step)
                self.succeeded = reason not in ("tool-calls", "error")
                # It reports an overflow as an error even where it then shortens the conversation and goes on.
                self.failure = None if self.overflowed else self.failure
            case {"type": "error", "error": dict(error)}:
                name = Doc(error)["name"].text
                self.overflowed = KINDS.get(name) == "lost"
                message = Doc(error)["data"]["message"].text or name
                self.fail(
                    KINDS.get(name) or kind_of(message, Doc(error)["data"]["statusCode"].number), message
                )

    def _read_usage(self, step: Any) -> None:
        counts = step.get("tokens")
        sent = tokens(counts, "input") + tokens(counts, "cache", "write")
        received = tokens(counts, "output") + tokens(counts, "reasoning")
        if sent or received:
            self.add_usage(Usage(sent, received, tokens(counts, "cache", "read"), amount(step, "cost")))

    def read_notice(self, line: str) -> None:
        """Its log has the server's words but no status. At a limit it sleeps as long as it is told."""
        details = line.partition('message="stream error"')[2].partition(" small=false ")[2]
        if found := re.match(r'(?:AI_\w+: )?(.*?)"(?: |$)', details.partition('error="')[2]):
            kind = kind_of(found[1])
            if kind == "usage":
                self.give_up(kind, found[1])
            elif kind in ("server", "network"):
                self.retrying(kind, found[1])
