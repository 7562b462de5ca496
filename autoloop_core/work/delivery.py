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


class _Round:
    """What has failed for one chat since `deliver` was called."""

    def __init__(self) -> None:
        self.keys, self.errors = set[str](), list[AutoloopError]()

    @property
    def is_over(self) -> bool:
        return len(self.errors) >= _TRIES_PER_ROUND


class Courier:
    def __init__(
        self,
        services: Services,
        notifier: Notifier,
        context: Context,
        serves: Callable[[str], bool],
        failure: AutoloopError | None = None,
    ) -> None:
        """`failure` is one from before, which stands until something is tried or nothing waits."""
        self._services, self._notifier, self._context, self._serves = services, notifier, context, serves
        self._rate, self._not_before = _Window(notifier.pace), 0.0
        self._notices: dict[str, _Window] = defaultdict(lambda: _Window(NOTICE_PACE))
        # These go last, so that a message which can never be sent holds up no other.
        self._set_aside: dict[str, set[str]] = defaultdict(set)
        self._failure = failure

    def chats(self) -> list[str]:
        return list(filter(self._serves, outbox.chats(self._services.writer.log)))

    async def deliver(self) -> float | None:
        """Send what can go now, and say when to look again if some is held. A failure is raised last."""
        rounds: dict[str, _Round] = defaultdict(_Round)
        while await self._send_one_to_each(rounds):
            pass
        for chat, round_ in rounds.items():
            if round_.is_over or any(isinstance(error, BadInput) for error in round_.errors):
                self._set_aside[chat] |= round_.keys
        errors = (error for round_ in rounds.values() for error in round_.errors)
        # While all is held, as in quiet hours, nothing shows that a broken notifier is mended.
        self._failure = next(errors, self._failure if self.chats() else None)
        if self._failure:
            raise self._failure.with_traceback(None)
        return min((self._notices[chat].wait() or _LOOK_AGAIN_SECONDS for chat in self.chats()), default=None)

    async def _send_one_to_each(self, rounds: dict[str, _Round]) -> bool:
        """Whether any was tried."""
        tried = False
        for chat in self.chats():
            is_for_all = self._notifier.converses and parts_of(chat)[1] is None
            if is_for_all and (nobody := await self._services.writer.insist(delivering.hand_out, chat)):
                raise nobody
        for chat in self.chats():
            if not (round_ := rounds[chat]).is_over and (steps := self._next(chat, round_.keys)):
                tried, self._failure = True, None
                if error := await self._send(steps):
                    round_.errors.append(error)
                    # One notice may have had a whole fold refused, so half of it is tried by itself.
                    failed = steps[len(steps) // 2 :] if isinstance(error, BadInput) else steps
                    round_.keys.update(step.key for step in failed)
        return tried

    def _next(self, chat: str, failed: set[str]) -> list[Step]:
        log, aside = self._services.writer.log, self._set_aside[chat]
        steps = delivering.next_parcel(log, chat, not self._notices[chat].wait(), aside | failed)
        if steps or not aside:
            return steps
        aside.clear()
        return self._next(chat, failed)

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
