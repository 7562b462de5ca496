"""What the agent tells and asks during a run. No message may raise."""

from typing import Any

from autoloop_core.api import Turn, Usage
from autoloop_core.api.agent_kit import Gate, Streamed, amount, tokens
from autoloop_core.api.document import Doc

from .permission import allowed, lacks_path, outcome


def plus(so_far: Usage, told: Any) -> Usage:
    return Usage(
        so_far.input_tokens + tokens(told, "inputTokens") + tokens(told, "cachedWriteTokens"),
        so_far.output_tokens + tokens(told, "outputTokens") + tokens(told, "thoughtTokens"),
        so_far.cached_tokens + tokens(told, "cachedReadTokens"),
    )


class RunClient:
    def __init__(self, turn: Turn, gate: Gate) -> None:
        self._turn, self._gate = turn, gate
        self.prompting = False
        """Only then do updates count and tools run. Before, a loaded session replays its history."""
        self.unkept_session: str | None = None
        self.said = Streamed()
        self.refused = False
        self.model_answered = False
        self.total_usd: float | None = None
        self._streamed = self._stated = Usage()
        self._calls: dict[str, dict[str, Any]] = {}

    async def serve(self, method: str, params: Any) -> dict[str, Any] | None:
        if method == "session/update" and self.prompting:
            self._read(Doc(params)["update"].table)
            if self.model_answered:
                await self.keep_session()
        elif method == "session/request_permission":
            if not self.prompting:
                return {"outcome": {"outcome": "cancelled"}}
            call = self._merged(Doc(params)["toolCall"].table)
            allow = allowed(call, self._turn, self._gate)
            self.refused |= not allow
            return {"outcome": outcome(Doc(params)["options"], allow)}
        return None

    async def keep_session(self) -> None:
        """Not before the model has answered, since an agent may drop a session in which it never did."""
        session, self.unkept_session = self.unkept_session, None
        if session:
            await self._turn.opened(session)

    def lacks_details(self, method: str, params: Any) -> bool:
        """An agent may ask first, and name the file only in the update that follows."""
        if method != "session/request_permission" or not self.prompting:
            return False
        return lacks_path(self._merged(Doc(params)["toolCall"].table), self._turn)

    def _read(self, update: dict[str, Any]) -> None:
        match update:
            case {"sessionUpdate": "agent_message_chunk", "content": {"text": str(text)}}:
                self.said.add(text)
                self.model_answered = True
                self._streamed = plus(self._streamed, Doc(update)["_meta"]["usage"].table)
            case {"sessionUpdate": "tool_call_update", "status": "completed" | "failed"}:
                self._calls.pop(Doc(update)["toolCallId"].text, None)
            case {"sessionUpdate": "tool_call" | "tool_call_update"}:
                self._merged(update)
            case {"sessionUpdate": "usage_update", "cost": {"currency": "USD"} as cost}:
                self.total_usd = amount(cost, "amount")

    def _merged(self, call: dict[str, Any]) -> dict[str, Any]:
        """A message about a tool call holds only what has changed. The text before it is not the last."""
        name = Doc(call)["toolCallId"].text
        if name not in self._calls:
            self.said, self.model_answered = Streamed(), True
        self._calls[name] = self._calls.get(name, {}) | {key: value for key, value in call.items() if value}
        return self._calls[name]

    def count(self, reply: Any) -> None:
        self._stated = plus(self._stated, Doc(reply)["usage"].table)

    def usage(self) -> Usage | None:
        """The cost covers the whole session. Tokens come with each prompt's reply, or with each message."""
        used = max(self._streamed, self._stated, key=lambda usage: usage.tokens)
        earlier = amount(self._turn.memo, "usd") if self._turn.handle else None
        if self.total_usd and (spent := self.total_usd - (earlier or 0)):
            return used._replace(usd=spent if spent > 0 else self.total_usd)
        return used if used.tokens else None
