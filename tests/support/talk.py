"""The core's outbox and chat, in one process, with a notifier that keeps what it is sent."""

from itertools import count

from autoloop_core.actions import configuring, delivering
from autoloop_core.actions.chat import hearing, pairing
from autoloop_core.api import Click, Notifier, Pace, Said
from autoloop_core.host.context import Services
from autoloop_core.host.plugins import Plugins
from autoloop_core.model.chat import parts_of
from autoloop_core.model.config import Instance
from autoloop_core.store import configs
from autoloop_core.system.home import Home
from autoloop_core.text.fitting import plain
from autoloop_core.work.chat import attend
from autoloop_core.work.delivery import Courier
from tests.support.world import rule


class Kept(Notifier):
    """`fails` may give an error for a message."""

    def __init__(self, converses, pace=None):
        self.converses, self.pace = converses, pace or Pace(1000, 1)
        self.sent, self.tries, self.updated, self.fails = [], [], [], lambda message: None

    async def send(self, message, delivery, context):
        self.tries.append(delivery)
        if error := self.fails(message):
            raise error
        self.sent.append((delivery.person, message))
        return f"m{len(self.sent)}"

    async def update(self, sent, message, context):
        if error := self.fails(message):
            raise error
        self.updated.append((sent, message))

    def titles(self):
        return [message.title for _, message in self.sent]


class Talk:
    """`bot` is a notifier that people write to, and `robot` one that only sends."""

    def __init__(self, world, folder):
        self.world, self.log, self._ids = world, world.log, count()
        self.services = Services.of(Home.at(folder), world.log, Plugins())
        self.bot, self.robot = Kept(True), Kept(False)
        self.restart()
        self.configure()

    def restart(self):
        self.couriers = {
            name: Courier(
                self.services, getattr(self, name), None, lambda chat, name=name: parts_of(chat)[0] == name
            )
            for name in ("bot", "robot")
        }

    def configure(self, notify=("bot",), notifiers=("bot", "robot"), planners=("words",), rules=(), **fields):
        self.world.configure(rule(notify=notify), *rules, notify=notify, runs_per_subject_hour=100)
        config = configs.current(self.log)
        # A loop's agent is asked whether it can hold the loop's permissions.
        agent = Instance("demo", "demo", {})
        profiles = tuple(profile._replace(agent=agent) for profile in config.loops.profiles)
        config = config._replace(
            agents=(*config.agents, agent),
            loops=config.loops._replace(profiles=profiles, planners=planners),
            notifiers=tuple(Instance(name, "kept", {}) for name in notifiers),
            **fields,
        )
        configuring.adopt(self.log, str(next(self._ids)), config)

    async def deliver(self, name="bot"):
        """The new messages."""
        notifier = getattr(self, name)
        before = len(notifier.sent)
        for chat in delivering.strays(self.log, lambda chat: False):
            delivering.reroute(self.log, chat)
        await self.couriers[name].deliver()
        return [message for _, message in notifier.sent[before:]]

    async def pair(self, person="alice"):
        return await self.say(pairing.new_code(self.log), person)

    async def say(self, text, person="alice", **fields):
        """All that comes back, as text."""
        self.world.now += 1
        hearing.hear(self.log, "bot", Said(person, text, **{"id": f"s{next(self._ids)}"} | fields))
        await attend(self.services, lambda chat: True)
        return "\n".join(map(plain, await self.deliver()))

    def click(self, message, option=None, text=None, person="alice", name="bot"):
        return hearing.click(self.log, name, Click(message.ticket, option, text, person), name == "bot")

    async def ask(self, subject="", **ask):
        """A run of the rule asks, and the card is delivered."""
        self.world.emit(subject=subject)
        self.world.ask(self.world.start(), {"title": "Keep it?", "options": ["keep", "drop"]} | ask)
        return (await self.deliver())[-1]

    def result(self, summary="It is done."):
        self.world.emit()
        self.world.report(self.world.start(), summary=summary)
