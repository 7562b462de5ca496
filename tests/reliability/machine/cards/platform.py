"""A platform that fails on cue, and holds each message that reaches it against the model."""

import re
from dataclasses import dataclass

import trio

from autoloop_core.api import BadInput, Notifier, Pace, RateLimited, Unavailable


class Killed(BaseException):
    """The daemon dies here, so nothing further is recorded."""


PACE = Pace(3, 10)
BEFORE_ARRIVAL = {
    "down": lambda: Unavailable("no network"),
    "refuses": lambda: BadInput("it is refused"),
    "limits": lambda: RateLimited("slow down", 20),
    "breaks": lambda: KeyError("a fault of the plugin's"),
    "killed before": Killed,
}
AFTER_ARRIVAL = ("reply lost", "hangs", "killed after")


class Broken(BaseException):
    """Carries a failed check past the courier, which takes any Exception for the platform's."""


@dataclass(eq=False)
class Shown:
    """A question as somebody sees it. The daemon knows of it only once its arrival is `confirmed`."""

    chat: str
    card: object
    message: object
    confirmed: bool = False
    stale: bool = True


class Platform(Notifier):
    """Like the real ones that take a key, it drops a message whose key it has seen."""

    pace = PACE

    def __init__(self, name, pair):
        self.name, self.converses, self.pair = name, name == "bot", pair
        self.faults, self.shown, self.kept = [], {}, {}
        self.forget_pace()

    def forget_pace(self):
        self.tries, self.notices, self.not_before = [], [], 0

    async def send(self, message, delivery, context):
        chat = f"{self.name}:{delivery.person}" if delivery.person else self.name
        return await self._checked(self._send(chat, message, delivery.key))

    async def update(self, sent, message, context):
        await self._checked(self._update(self.shown[sent], message))

    async def _checked(self, work):
        try:
            return await work
        except AssertionError as error:
            raise Broken(str(error)) from error

    def _try(self):
        """Give the fault that this try meets."""
        now, fault = trio.current_time(), self.faults.pop(0) if self.faults else None
        assert now >= self.not_before, "a wait that the platform asked for is not kept"
        assert sum(now - PACE.seconds < one for one in self.tries[-PACE.messages :]) < PACE.messages, (
            "the platform's rate is not kept"
        )
        self.tries.append(now)
        self.not_before = now + 20 * (fault == "limits")
        self.pair.figures[f"tries: {fault or 'sound'}"] += 1
        return fault

    async def _update(self, shown, message):
        assert shown.card.state != "open" and not message.ticket, "an open question is shown as closed"
        fault = self._try()
        # A message that cannot be changed stays as it is.
        shown.stale &= fault in BEFORE_ARRIVAL and fault != "refuses"
        if fault in BEFORE_ARRIVAL:
            raise BEFORE_ARRIVAL[fault]()

    async def _send(self, chat, message, key):
        model, name = self.pair.model, f"{chat} {key}"
        cards = self._cards_in(chat, message, key)
        if (fault := self._try()) in BEFORE_ARRIVAL:
            raise BEFORE_ARRIVAL[fault]()
        self.pair.figures["repeats dropped by their key"] += name in self.kept
        kept = self.kept.setdefault(name, set(cards) or {message.text})
        assert kept >= (set(cards) or {message.text}), "a new message is lost under an old one's key"
        if message.ticket:
            self.shown.setdefault(name, Shown(chat, cards[0], message))
            if fault == "answered meanwhile":
                self.pair.click(self.shown[name], 1, None, "own")
        if fault in AFTER_ARRIVAL:
            await trio.sleep(3600 * (fault == "hangs"))
            raise Killed() if fault == "killed after" else Unavailable("the connection was reset")
        for card in cards:
            card.owed.discard(chat)
            card.arrived.add(chat)
        if message.ticket:
            self.shown[name].confirmed = True
        elif cards:
            self.notices.append((chat, trio.current_time()))
        model.lines[chat] -= not cards
        self.pair.figures["cards delivered"] += len(cards)
        self.pair.figures["folds delivered"] += len(cards) > 1
        return name

    def _cards_in(self, chat, message, key):
        model, now = self.pair.model, trio.current_time()
        named = [message.card] if message.card else re.findall(r"(?m)^c\d+(?= )", message.text)
        cards = [model.cards[int(name[1:])] for name in named] if message.title else []
        assert cards or model.lines[chat] > 0, f"{chat} got a line that nothing called for"
        for card in cards:
            assert chat not in card.arrived, f"c{card.number} arrived twice at {chat}"
            assert chat in card.owed, f"c{card.number} ({card.state}) is not for {chat}"
            assert bool(message.ticket) == card.asks, "a question is folded, or has no buttons"
            assert card.asks or card.urgent or not model.is_quiet(self.pair.world.now), (
                "quiet hours are broken"
            )
        if message.card:
            assert cards[0].keys.setdefault(chat, key) == key, "a card is sent again under another key"
        if cards and not message.ticket:
            assert sum(to == chat and now - 60 < at for to, at in self.notices) < 5, "notices flood a chat"
        return cards
