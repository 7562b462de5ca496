"""The one chat, behind direct messages, the terminal and the editor."""

from collections.abc import Callable
from contextlib import suppress
from functools import partial

import trio

from ..actions import delivering, rules
from ..actions.chat import chatting, hearing, ordering, proposing, talking
from ..actions.chat.chatting import Deed, Reading
from ..api.tasks import side_by_side
from ..host.context import Services
from ..host.plugins import describe
from ..model.errors import AutoloopError, BadInput, Declined, Impossible
from ..model.plan import Order, Proposal
from ..model.report import MAX_TEXT
from ..store import chats, configs, outbox
from ..store.log import Log
from ..system.service.advice import to_start
from ..system.wake import daemon_is_running
from ..text.catalogue import wording
from ..text.chat import line
from ..text.terminal import one_line
from ..text.views import duration
from .planning import Planning, check_change

_LANDING_SECONDS = 5


async def attend(services: Services, serves: Callable[[str], bool]) -> list[int]:
    """Deal with what has been said, in order. Gives the threads that will reply."""
    replying = []
    while oldest := next((one for one in chats.unattended(services.writer.log) if serves(one[1])), None):
        heard, chat = oldest
        if hearing.may_speak(services.writer.log, chat):
            await _let_cards_land(services, chat)
            replying.append(await _attend_to(services, heard, chat))
        else:
            await services.writer.insist(chatting.pass_over, chat)
    return [thread for thread in replying if thread]


async def _attend_to(services: Services, heard: int, chat: str) -> int | None:
    """Whatever goes wrong, the message leaves the inbox, or it would hold up all that follow."""
    writer = services.writer
    try:
        turn, deeds = _Turn(services, chatting.read(writer.log, heard)), list[Deed]()

        async def work_out() -> None:
            deeds.append(await turn.deed())

        await side_by_side(work_out, partial(_let_stops_pass, services, chat, turn))
        return await writer.insist(chatting.attend, heard, deeds[0])
    except Exception as error:
        cause = _cause(services, error)
    return await writer.insist(
        chatting.attend, heard, partial(chatting.tell, chat=chat, key="error", error=cause)
    )


async def _let_stops_pass(services: Services, chat: str, slow: "_Turn") -> None:
    """What an agent makes of a message changes no loop without a yes, so a stop behind it need not wait.

    Any other message keeps its place, and so do all behind it. A stop that fails is told of in its turn.
    """
    writer = services.writer
    with suppress(Exception):
        async for _ in writer.bell.changes():
            later = [heard for heard, source in chats.unattended(writer.log) if source == chat][1:]
            if later and slow.asks_agent and hearing.may_speak(writer.log, chat):
                stop = await _Turn(services, chatting.read(writer.log, later[0])).stop()
                if stop is None:
                    break
                await writer.insist(chatting.attend, later[0], stop)
    await trio.sleep_forever()


def _cause(services: Services, error: Exception) -> str:
    config = configs.current(services.writer.log)
    if isinstance(error, Impossible):
        return line(config.language, error.reason, least=duration(config.loops.min_interval, config.language))
    if isinstance(error, Declined):
        return services.secrets.mask("\n".join((line(config.language, "not_understood"), *error.faults)))
    return services.secrets.mask(describe(error))


async def _let_cards_land(services: Services, chat: str) -> None:
    """The words may be a reply to a card whose arrival is not yet recorded."""
    with trio.move_on_after(_LANDING_SECONDS):
        while outbox.is_on_its_way(services.writer.log, chat):
            await services.writer.bell.next.wait()


class _Turn:
    """Works out what to do about one message. That may take a planner's time, so it writes nothing."""

    def __init__(self, services: Services, reading: Reading) -> None:
        self._services, self._reading, self._chat = services, reading, reading.chat
        self._log, self._config = services.writer.log, configs.current(services.writer.log)
        self._planning = Planning(services, self._config, None, None)

    @property
    def asks_agent(self) -> bool:
        return self._planning.asked

    async def stop(self) -> Deed | None:
        """The deed, if the words plainly name a loop and stop it."""
        kind, text, *_ = self._reading.meaning
        order = await self._plain_order(text) if kind in ("words", "which", "unless_order") else None
        return self._obey(order) if order and order.verb in ("pause", "archive", "interrupt") else None

    async def deed(self) -> Deed:
        kind, text, card, option, command = self._reading.meaning
        if kind == "long":
            return self._tell("long", most=MAX_TEXT)
        if kind == "old":
            return self._tell(
                "old", age=duration(self._reading.age, self._config.language), words=one_line(text)
            )
        if kind == "command":
            return await self._command(command, text)
        if kind == "unknown":
            return self._tell("unknown_card")
        if kind in ("which", "unless_order") and (order := await self._plain_order(text)):
            return self._obey(order)
        if kind == "which":
            return partial(chatting.ask_which, chat=self._chat)
        if kind == "words" or card is None:
            return await self._words(text)
        if kind == "show":
            return partial(delivering.show, chat=self._chat, number=card.number)
        if kind == "numeral":
            return self._tell("numeral", number=text, card=card.view.id)
        if kind == "unless_order" and card.topic == "plan":
            return await self._correct(text, proposing.proposal_of(self._log, card.number))
        return partial(chatting.answer, chat=self._chat, number=card.number, option=option, text=text or None)

    def _tell(self, key: str, **words: object) -> Deed:
        return self._say(line(self._config.language, key, **words))

    def _say(self, *lines: str) -> Deed:
        return partial(delivering.say, chat=self._chat, text="\n".join(lines))

    async def _command(self, command: str, words: str) -> Deed:
        language = self._config.language
        if command == "loop" and words:
            return await self._plan(words, None)
        if command == "loops":
            return self._obey(Order("list"))
        if command == "cards":
            return self._show_questions
        known = command in ("help", "start", "loop")
        return self._say(
            *([] if known else [line(language, "unknown_command", command=command[:40])]),
            line(language, "help"),
        )

    def _show_questions(self, log: Log) -> None:
        if not chatting.show_questions(log, self._chat):
            chatting.tell(log, self._chat, "no_questions")

    async def _plan(self, words: str, previous: Proposal | None) -> Deed:
        plan = await self._planning.plan(words, self._log.clock(), previous, self._chat)
        if plan.refusal:
            raise BadInput(plan.refusal)
        if not daemon_is_running(self._services.home):
            down = wording(self._config.language).CONFIRMING["daemon_down"]
            plan.view["warnings"].append(down.format(command=to_start(self._services.home)))
        return partial(
            proposing.offer_plan, chat=self._chat, proposal=plan.proposal, loop=plan.loop, view=plan.view
        )

    async def _correct(self, words: str, previous: Proposal) -> Deed:
        try:
            return await self._plan(words, previous)
        except AutoloopError as error:
            unchanged = wording(self._config.language).CONFIRMING["unchanged"]
            cause = _cause(self._services, error)
            return self._say(unchanged.format(error=cause), line(self._config.language, "plan_waits"))

    async def _plain_order(self, words: str) -> Order | None:
        """Beside a question or a plan, "it" is that. So only words that name their loop are an order."""
        try:
            return await self._planning.order(words, None, with_agent=False)
        except BadInput:
            return None

    async def _words(self, words: str) -> Deed:
        current, card = self._reading.loop, self._reading.meaning.card
        # A reply to a rule's result is about that, so no agent is asked whether it is about a loop.
        order = await self._planning.order(words, current, with_agent=bool(current or not card))
        if order is None:
            running = daemon_is_running(self._services.home)
            return lambda log: talking.talk(log, self._chat, words, card.number if card else None, running)
        return self._obey(order)

    def _obey(self, order: Order) -> Deed:
        def obey(log: Log) -> None:
            proposing.withdraw_order(log, self._chat)
            if order.verb == "edit":
                before = rules.require_job(log, order.loop or "").loop
                after = before._replace(
                    agent=order.agent or before.agent, profile=order.profile or before.profile
                )
                check_change(self._services.plugins, before, after, self._config)
            if self._planning.asked and order.verb not in ordering.READING:
                return proposing.offer_order(log, self._chat, order)
            reply = ordering.carry_out(log, self._chat, order, daemon_is_running(self._services.home))
            return delivering.say(log, self._chat, reply)

        return obey
