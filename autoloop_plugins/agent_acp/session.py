"""The course of one run: greet the agent, open the session, choose the model, and prompt."""

from contextlib import suppress
from typing import Any

import trio

from autoloop_core.api import Dialogue, Failure, FailureKind, Result, Turn
from autoloop_core.api.agent_kit import Gate, crashed, failure_of, kind_of, real, result_of
from autoloop_core.api.document import Doc

from .client import RunClient
from .connection import METHOD_NOT_FOUND, Connection, Ended, Refused

PROTOCOL = 1
AUTH_REQUIRED = -32000
GREETING_SECONDS = 120
CANCEL_SECONDS = 3
MOST_NUDGES = 20
GO_ON = "This run's permissions do not allow that. Go on without it."
STOPS: dict[str | None, tuple[FailureKind, str]] = {
    "max_tokens": ("lost", "it ran out of tokens"),
    "max_turn_requests": ("error", "it reached its limit of model calls"),
    "refusal": ("error", "the model refused to go on"),
    "cancelled": ("error", "it cancelled the turn"),
}
UNKNOWN: tuple[FailureKind, str] = ("error", f"its output held no result in a known format (ACP {PROTOCOL})")


class Failed(Exception):
    def __init__(self, kind: FailureKind, message: str) -> None:
        self.kind, self.message = kind, message


def kind_of_refusal(error: Refused) -> FailureKind:
    """Some agents pass on the model server's status as the code."""
    status = error.code if error.code and 400 <= error.code < 600 else None
    return "login" if error.code == AUTH_REQUIRED else kind_of(str(error), status)


class Session:
    def __init__(self, name: str, turn: Turn, gate: Gate, dialogue: Dialogue) -> None:
        self._name, self._turn = name, turn
        self._client = RunClient(turn, gate)
        self._agent = Connection(dialogue, self._client)
        self._place: dict[str, Any] = {"cwd": str(real(turn.folder)), "mcpServers": []}

    async def run(self, prompt: str | None) -> Result:
        """With no prompt, the session is only opened."""
        failure, client = None, self._client
        try:
            await self._converse(prompt)
        except Ended as ended:
            failure = crashed(self._name, ended.exit) if ended.exit.code else self._failure(*UNKNOWN)
        except Refused as error:
            failure = self._failure(kind_of_refusal(error), str(error))
        except Failed as error:
            failure = self._failure(error.kind, error.message)
        memo = {"usd": client.total_usd} if client.total_usd else None
        return result_of(client.said.text, client.usage(), failure, memo, client.model_answered)

    def _failure(self, kind: FailureKind, message: str) -> Failure:
        fix = f"run `{self._name}` and log in, or name its key in the entry's `env`"
        return failure_of(self._name, kind, message, fix)

    async def _converse(self, prompt: str | None) -> None:
        can_load = await self._greet()
        session, opened = await (self._load(self._turn.handle) if self._turn.handle else self._new())
        if self._turn.model:
            await self._choose(session, self._turn.model, Doc(opened)["configOptions"])
        # Without a handle, the next run is told the mission again.
        self._client.unkept_session = session if can_load else None
        for text in (prompt, *[GO_ON] * MOST_NUDGES) if prompt else ():
            if (reason := await self._prompt(session, text)) != "end_turn":
                raise Failed(*STOPS.get(reason, UNKNOWN))
            await self._client.keep_session()
            # Some agents take a refusal for the person's wish to speak, and end their turn without a word.
            if self._client.said.text or not self._client.refused:
                return

    async def _greet(self) -> bool:
        """Whether the agent can load a session. No files or terminal are offered, so it uses its own."""
        greeting = None
        with trio.move_on_after(GREETING_SECONDS):
            greeting = await self._agent.call("initialize", protocolVersion=PROTOCOL, clientCapabilities={})
        if Doc(greeting)["protocolVersion"].number != PROTOCOL:
            raise Failed("error", f"it does not answer in a known format (ACP {PROTOCOL}); mend its `argv`")
        return Doc(greeting)["agentCapabilities"]["loadSession"].value is True

    async def _new(self) -> tuple[str, Any]:
        opened = await self._agent.call("session/new", **self._place)
        session = Doc(opened)["sessionId"].value
        if not (isinstance(session, str) and session and session.isprintable()):
            raise Failed(*UNKNOWN)
        return session, opened

    async def _load(self, session: str) -> tuple[str, Any]:
        """Agents have no common code for an unknown session."""
        try:
            return session, await self._agent.call("session/load", sessionId=session, **self._place)
        except Refused as error:
            if kind_of_refusal(error) != "error":
                raise
            raise Failed("lost", f"it could not load the conversation {session}: {error}") from None

    async def _choose(self, session: str, model: str, options: Doc) -> None:
        option = next((each for each in options if each["category"].text == "model"), Doc())
        values = {each["name"].text: each["value"].text for each in option["options"]}
        value = model if model in values.values() else values.get(model, model)
        try:
            if name := option["id"].text:
                await self._agent.call(
                    "session/set_config_option", sessionId=session, configId=name, value=value
                )
            else:
                await self._agent.call("session/set_model", sessionId=session, modelId=model)
        except Refused as error:
            cause = "it offers no choice" if error.code == METHOD_NOT_FOUND else error
            raise Failed("error", f"the model `{model}` cannot be set: {cause}") from None

    async def _prompt(self, session: str, text: str) -> str:
        """Why the turn stopped."""
        self._client.prompting, self._client.refused = True, False
        try:
            prompt = [{"type": "text", "text": text}]
            reply = await self._agent.call("session/prompt", sessionId=session, prompt=prompt)
        except trio.Cancelled:
            # Asked first, an agent ends its tools and saves the session. Then its process is ended.
            self._client.prompting = False
            with trio.move_on_after(CANCEL_SECONDS, shield=True), suppress(Ended, Refused):
                await self._agent.notify("session/cancel", sessionId=session)
                await self._agent.reply()
            raise
        self._client.count(reply)
        return Doc(reply)["stopReason"].text
