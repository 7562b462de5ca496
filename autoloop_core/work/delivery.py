"""Carrying the outbox to one notifier, within its rate. A message is never given up, only put off."""

from collections import defaultdict, deque
from collections.abc import Callable

import trio

from ..actions import delivering
from ..api import Context, Notifier
from ..decide.sending import NOTICES, key_of
from ..host.context import Services
from ..host.plugins import describe
from ..model.chat import Delivery, Message, Pace, parts_of
from ..model.errors import AutoloopError, BadInput, RateLimited, Unavailable
from ..model.outbox import Step
from ..store import outbox

SEND_SECONDS = 30
# Notices past this wait, and then arrive as one message.
NOTICE_PACE = Pace(5, 60)
_TRIES_PER_ROUND = 3
_LOOK_AGAIN_SECONDS = 60


class _Window:
    def __init__(self, pace: Pace) -> None:
        self._seconds, self._times = pace.seconds, deque[float](maxlen=pace.messages)

    def wait(self) -> float:
        full = len(self._times) == self._times.maxlen
        return max(0, self._times[0] + self._seconds - trio.current_time()) if full else 0

    def count(self) -> None:
        self._times.append(trio.current_time())


class Courier:
    def __init__(
        self, services: Services, notifier: Notifier, context: Context, serves: Callable[[str], bool]
    ) -> None:
        self._services, self._notifier, self._context, self._serves = services, notifier, context, serves
        self._rate, self._not_before = _Window(notifier.pace), 0.0
        self._notices: dict[str, _Window] = defaultdict(lambda: _Window(NOTICE_PACE))
        self._set_aside: dict[str, set[str]] = {}

    def chats(self) -> list[str]:
        return list(filter(self._serves, outbox.chats(self._services.writer.log)))

    async def deliver(self) -> float | None:
        """Send what can go now, and say when to look again if some is held. A failure is raised last."""
        failures: list[AutoloopError] = []
        for chat in self.chats():
            is_for_all = self._notifier.converses and parts_of(chat)[1] is None
            if is_for_all and (nobody := await self._services.writer.insist(delivering.hand_out, chat)):
                raise nobody
        for chat in self.chats():
            failures += await self._deliver_to(chat)
        for failure in failures:
            raise failure
        return min((self._notices[chat].wait() or _LOOK_AGAIN_SECONDS for chat in self.chats()), default=None)

    async def _deliver_to(self, chat: str) -> list[AutoloopError]:
        """What fails is set aside, so that a message which can never be sent holds up no other."""
        aside, failed, failures = self._set_aside.pop(chat, set()), set[str](), list[AutoloopError]()
        while len(failures) < _TRIES_PER_ROUND:
            steps = self._next(chat, aside | failed)
            if not steps and aside:
                aside = set()
                continue
            if not steps:
                return failures
            if error := await self._send(steps):
                failures.append(error)
                failed.update(step.key for step in steps)
        self._set_aside[chat] = aside | failed
        return failures

    def _next(self, chat: str, passed: set[str]) -> list[Step]:
        return delivering.next_parcel(self._services.writer.log, chat, not self._notices[chat].wait(), passed)

    async def _send(self, steps: list[Step]) -> AutoloopError | None:
        writer = self._services.writer
        await trio.sleep(max(self._rate.wait(), self._not_before - trio.current_time()))
        steps, message = await writer.insist(delivering.begin, steps, self._notifier.converses)
        if message is None:
            return None
        try:
            sent = await self._attempt(steps, message)
        except AutoloopError as error:
            if steps[0].kind == "update" and isinstance(error, BadInput):
                await writer.insist(delivering.forward, steps, ())
                return None
            await writer.insist(delivering.failed, steps, self._services.secrets.mask(describe(error)))
            if isinstance(error, RateLimited):
                self._not_before = trio.current_time() + error.seconds
                raise
            return error
        finally:
            self._rate.count()
        if steps[0].kind in NOTICES:
            self._notices[steps[0].to].count()
        await writer.insist(delivering.arrived, steps, sent)
        return None

    async def _attempt(self, steps: list[Step], message: Message) -> str | None:
        step, notifier = steps[0], self._notifier
        with trio.move_on_after(SEND_SECONDS):
            try:
                if step.kind == "update":
                    await notifier.update(step.details["message"], message, self._context)
                    return None
                sent = await notifier.send(
                    message, Delivery(key_of(steps), parts_of(step.to)[1]), self._context
                )
                return sent if isinstance(sent, str) else None
            except AutoloopError:
                raise
            except (Exception, SystemExit) as error:
                raise AutoloopError(describe(error)) from None
        raise Unavailable(f"it took over {SEND_SECONDS} s to take a message")
