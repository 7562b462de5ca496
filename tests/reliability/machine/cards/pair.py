"""Does each thing to the product's cards and to the model's. The courier and the chat are the real ones."""

from collections import Counter
from contextlib import suppress
from pathlib import Path
from tempfile import gettempdir

import trio
import trio.testing

from autoloop_core.actions import answering, delivering
from autoloop_core.actions.chat import hearing, pairing
from autoloop_core.actions.recording import record
from autoloop_core.api import Said
from autoloop_core.host.writer import Writer
from autoloop_core.model.card import Card
from autoloop_core.model.errors import AutoloopError
from autoloop_core.work.chat import attend
from tests.support.talk import Talk
from tests.support.world import ASK, HOUR, MINUTE, World

from ..pair import refused_unless
from .model import Model
from .platform import Broken, Killed, Platform

OTHER = {"bot": "robot", "robot": "bot"}


class WriterOfOne(Writer):
    """It needs no task of its own, so the daemon can die between any two commits."""

    async def do(self, action, *args, **kwargs):
        with self.log.writing():
            return action(self.log, *args, **kwargs)


class CardPair:
    def __init__(self, figures):
        self.world, self.model, self.figures = World(), Model(), figures
        self.log, self.talk, self.uptime = self.world.log, Talk(self.world, Path(gettempdir())), 0
        self.platforms = {name: Platform(name, self) for name in OTHER}
        self.talk.bot, self.talk.robot = self.platforms.values()
        self.talk.services = self.talk.services._replace(writer=WriterOfOne(self.log))
        self.talk.restart()

    def configure(self, notify, notifiers, quiet):
        self.talk.configure(notify, notifiers, quiet=(22 * 60, 8 * 60) if quiet else ())
        self.model.notify, self.model.notifiers, self.model.quiet = notify, notifiers, quiet

    def look(self):
        """An answer's run tells nothing, so every card is one that the model has opened."""
        self.model.pass_time(self.world.now)
        self.world.drain(self._resumed)
        for chat in delivering.strays(self.log, lambda chat: False):
            delivering.reroute(self.log, chat)
        self.model.reroute()
        for shown in self.questions_shown():
            shown.stale &= not (shown.card.state != "open" and self.model.is_gone(shown.chat))

    def _resumed(self, run):
        card = self.model.cards[run.spec.answer.card]
        card.resumed += 1
        assert run.spec.answer.answer == card.answer, "a run got another answer than the first"
        self.world.report(run, "nothing")

    def check(self):
        cards = self.model.cards.values()
        stored = self.log.execute("select state, answer from cards order by id").fetchall()
        assert stored == [(card.state, card.answer) for card in cards], "the first answer does not stand"
        assert all(card.resumed == (card.state == "answered") for card in cards), (
            "an answer ran twice or never"
        )
        waiting = Counter(self.log.execute("select name, lane from outbox where kind != 'update'"))
        owed = Counter((chat, f"c{card.number}") for card in cards for chat in card.owed)
        owed += Counter({(chat, chat): count for chat, count in self.model.lines.items()})
        assert waiting == owed, f"lost from the outbox: {owed - waiting}; not owed: {waiting - owed}"

    def questions_shown(self):
        return [shown for platform in self.platforms.values() for shown in platform.shown.values()]

    def ask(self):
        self.world.emit(subject=f"s{len(self.model.cards)}")
        self.world.ask(self.world.start())
        self.model.open(True, False, self.world.now)

    def tell(self, urgent):
        with self.log.writing():
            record(
                self.log, [Card("plugin_recovered", {"name": "x"}, notify=self.model.notify, urgent=urgent)]
            )
        self.model.open(False, urgent, self.world.now)

    def _run(self, work, *arguments):
        clock = trio.testing.MockClock(autojump_threshold=0)
        clock.jump(self.uptime)
        try:
            trio.run(work, *arguments, clock=clock)
        except Killed:
            self.restart()
        except Broken as broken:
            raise broken.__cause__ from None
        finally:
            self.uptime = clock.current_time()

    def deliver(self, name, faults=()):
        if name in self.model.notifiers:
            self.platforms[name].faults = list(faults)
            if name == "bot":
                self.model.hand_out()
            with suppress(AutoloopError):
                self._run(self.talk.couriers[name].deliver)

    def restart(self):
        self.world.crash()
        self.talk.restart()
        for platform in self.platforms.values():
            platform.forget_pace()
        self.figures["restarts"] += 1

    def move_clock(self, seconds):
        self.world.now += seconds
        self.uptime += max(0, seconds)

    def pair_with(self, person):
        chat = f"bot:{person}"
        if chat in self.model.people:
            pairing.unpair(self.log, chat)
            self.model.people.remove(chat)
        else:
            hearing.hear(self.log, "bot", Said(person, pairing.new_code(self.log), f"p{self.log.last_seq()}"))
            self.model.people.add(chat)
            self.model.lines[chat] += 1

    def _answered(self, card, answer, way):
        first = card.close("answered", answer)
        self.figures[f"answers {way}: {'taken' if first else 'late'}"] += 1
        return first

    def click(self, shown, option, text, by):
        """`by` is its "own" reader, a "stranger", or somebody who has taken its ticket "elsewhere"."""
        name, _, person = shown.chat.partition(":")
        name, person = OTHER[name] if by == "elsewhere" else name, person or "alice"
        person = "mallory" if by == "stranger" else person
        clicked = self.talk.click(shown.message, option, text, person, name)
        if name == "bot" and f"bot:{person}" not in self.model.people:
            expected = "stranger"
        elif by == "elsewhere":
            expected = "invalid" if name == "bot" else "stranger"
        elif shown.card.state == "open" and (option or 0) > len(ASK["options"]):
            expected = "invalid"
        else:
            answer = text or dict(enumerate(ASK["options"], 1)).get(option)
            expected = "taken" if self._answered(shown.card, answer, "clicked") else "late"
        assert clicked.state == expected, f"a click was {clicked.state}, and not {expected}"
        assert expected != "stranger" or not (clicked.note or clicked.message), "a stranger got a reply"

    def write(self, card, person, words, key):
        """A platform may deliver a message twice, under one key."""
        chat, said = f"bot:{person}", Said(person, f"c{card.number} {words}", f"c{card.number}-{key}")
        hearing.hear(self.log, "bot", said)
        if chat in self.model.people and (chat, said.id) not in self.model.heard:
            self.model.heard.add((chat, said.id))
            self.model.inbox.append((chat, card, {"1": "keep", "2": "drop"}.get(words, words)))
        else:
            self.figures["messages ignored"] += 1

    def attend(self):
        self._run(attend, self.talk.services, lambda chat: True)
        for chat, card, answer in self.model.inbox:
            if chat in self.model.people:
                self._answered(card, answer, "written")
                self.model.lines[chat] += 1
        self.model.inbox.clear()

    def answer(self, card):
        with refused_unless(card.state == "open"):
            answering.answer(self.log, card.number, 2, None)
        self._answered(card, "drop", "by command")

    def dismiss(self, card):
        with refused_unless(card.close("dismissed")):
            answering.dismiss(self.log, [card.number])

    def flush(self):
        """With sound platforms, all must arrive but what quiet hours hold or nobody is paired for."""
        self.move_clock(MINUTE)
        self.look()
        for name in OTHER:
            self.deliver(name)
        model, quiet = self.model, self.model.is_quiet(self.world.now)
        for card in model.cards.values():
            if card.asks or card.urgent or not quiet:
                assert card.owed <= ({"bot"} if not model.people else set()), f"c{card.number} never arrives"
        assert not +model.lines, "a line of chat never arrives"
        for shown in self.questions_shown():
            assert shown.card.state == "open" or not (shown.confirmed and shown.stale), (
                "a closed question keeps its buttons"
            )

    def conclude(self):
        self.attend()
        while self.model.is_quiet(self.world.now + MINUTE):
            self.move_clock(HOUR)
        self.flush()
        self.check()
