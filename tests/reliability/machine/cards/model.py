"""What docs/cards.md says is owed to whom, and which answer stands. It imports nothing of the product."""

from collections import Counter
from dataclasses import dataclass, field

DAY = 86400
REMINDED_AFTER = (DAY, 2 * DAY, 4 * DAY)  # which makes one, three and seven days
NOTICE_LIFETIME = 7 * DAY


@dataclass(eq=False)
class Card:
    """The sets are of destinations, and start over with each reminder."""

    number: int
    asks: bool
    urgent: bool
    notify: tuple[str, ...]
    due: float | None
    state: str = "open"
    answer: str | None = None
    resumed: int = 0
    reminders: int = 0
    owed: set[str] = field(default_factory=set)
    arrived: set[str] = field(default_factory=set)
    keys: dict[str, str] = field(default_factory=dict)  # under which it was sent by itself

    def send_out(self):
        self.owed, self.arrived, self.keys = set(self.notify), set(), {}

    def close(self, state, answer=None):
        """Give whether this was the first to close it."""
        if self.state != "open":
            return False
        self.state, self.answer, self.due, self.owed = state, answer, None, set()
        return True

    def move(self, chat, destinations):
        if chat in self.owed:
            self.owed = (self.owed - {chat}) | (set(destinations) - self.arrived)


class Model:
    def __init__(self):
        self.cards, self.people, self.lines = {}, set(), Counter()
        self.notify, self.notifiers, self.quiet = (), (), False
        self.heard, self.inbox = set(), []

    def open(self, asks, urgent, now):
        number, due = len(self.cards) + 1, now + (REMINDED_AFTER[0] if asks else NOTICE_LIFETIME)
        self.cards[number] = Card(number, asks, urgent, self.notify, due)
        self.cards[number].send_out()

    def still_open(self, asks):
        return [card for card in self.cards.values() if card.state == "open" and card.asks == asks]

    def pass_time(self, now):
        for card in self.cards.values():
            if card.due is None or now < card.due:
                continue
            if not card.asks:
                card.close("expired")
                continue
            card.reminders += 1
            card.due = now + REMINDED_AFTER[card.reminders] if card.reminders < len(REMINDED_AFTER) else None
            card.send_out()

    def is_gone(self, chat):
        notifier, _, person = chat.partition(":")
        return notifier not in self.notifiers or (bool(person) and chat not in self.people)

    def reroute(self):
        for card in self.cards.values():
            for chat in list(filter(self.is_gone, card.owed)):
                card.move(chat, self.notify)
        for chat in list(filter(self.is_gone, self.lines)):
            del self.lines[chat]

    def hand_out(self):
        """What is for the bot goes to each person who is paired by then."""
        for card in self.cards.values() if self.people else ():
            card.move("bot", self.people)

    def is_quiet(self, now):
        """From 22:00 to 08:00 in Tokyo."""
        return self.quiet and 13 <= now % DAY / 3600 < 23
