"""The steps that Hypothesis chooses among for cards, their delivery and their answers."""

from itertools import product

from hypothesis import strategies as st
from hypothesis.stateful import initialize, rule

from tests.support.world import DAY, HOUR, MINUTE

from ..exploring import Machine, one_of_each
from .pair import CardPair
from .platform import AFTER_ARRIVAL, BEFORE_ARRIVAL

# A fold lists no more than these, and a card is known here by its being listed.
MOST_NOTICES = 15
BOTH = ("bot", "robot")
ROUTES = (
    *product((BOTH, BOTH, ("bot",), ("robot",), ()), [BOTH]),
    (("bot",), ("bot",)),
    (("robot",), ("robot",)),
)
FAULTS = (*BEFORE_ARRIVAL, *AFTER_ARRIVAL, "answered meanwhile")
CUES = (
    *([None] * sound + [fault] for sound in range(3) for fault in FAULTS),
    *([fault] * 12 for fault in ("down", "refuses", "reply lost")),
    *[[]] * 4,
)
PEOPLE = ("alice", "bob")
CLICKS = ((1, None), (2, None), (None, "only on Friday"), (5, None))
JUMPS = (5, MINUTE, 5 * HOUR, 12 * HOUR, DAY, 3 * DAY, 8 * DAY, -2 * HOUR)
RECENT = range(4)


class Cards(Machine):
    def __init__(self, figures):
        super().__init__(CardPair(figures))

    def questions(self):
        return [card for card in self.model.cards.values() if card.asks]

    @initialize(drawn=one_of_each(ROUTES[:3], (False, True)))
    def begin(self, drawn):
        self.pair.configure(*drawn[0], drawn[1])
        self.step(self.pair.pair_with, "alice")

    @rule(drawn=one_of_each(ROUTES, (False, True)))
    def edit_config(self, drawn):
        self.step(self.pair.configure, *drawn[0], drawn[1])

    @rule(person=st.sampled_from(PEOPLE))
    def pair_or_unpair(self, person):
        self.step(self.pair.pair_with, person)

    @rule(drawn=one_of_each(BOTH, CUES))
    def ask(self, drawn):
        self.step(self.pair.ask)
        self.deliver(drawn)

    @rule(drawn=one_of_each((1, 1, 3, 5), (False, False, True), (None, *BOTH)))
    def tell(self, drawn):
        count, urgent, name = drawn
        for _ in range(count):
            if len(notices := self.model.still_open(asks=False)) == MOST_NOTICES:
                self.step(self.pair.dismiss, notices[0])
            self.step(self.pair.tell, urgent)
            if name:
                self.step(self.pair.deliver, name)

    @rule(drawn=one_of_each(BOTH, CUES))
    def deliver(self, drawn):
        self.step(self.pair.deliver, *drawn)

    @rule()
    def deliver_all(self):
        self.step(self.pair.flush)

    @rule(drawn=one_of_each(RECENT, CLICKS, ("own", "own", "own", "stranger", "elsewhere"), (1, 2)))
    def click(self, drawn):
        position, choice, by, times = drawn
        if not self.model.still_open(asks=True) and position:
            self.ask((BOTH[position % 2], []))
        shown = sorted(self.pair.questions_shown(), key=lambda one: one.card.number)
        for _ in range(times):
            self.step_on(shown, position, self.pair.click, *choice, by)

    @rule(drawn=one_of_each(RECENT, PEOPLE, ("1", "2", "not before the audit"), "xy", (True, True, False)))
    def write(self, drawn):
        position, *message, attended = drawn
        if not self.questions():
            self.step(self.pair.ask)
        self.step_on(self.questions(), position, self.pair.write, *message)
        if attended:
            self.step(self.pair.attend)

    @rule(position=st.sampled_from(RECENT))
    def answer(self, position):
        self.step_on(self.questions(), position, self.pair.answer)

    @rule(position=st.sampled_from(range(8)))
    def dismiss(self, position):
        self.step_on(self.model.cards.values(), position, self.pair.dismiss)

    @rule(seconds=st.sampled_from(JUMPS))
    def move_clock(self, seconds):
        self.step(self.pair.move_clock, seconds)

    @rule()
    def crash(self):
        self.step(self.pair.restart)
