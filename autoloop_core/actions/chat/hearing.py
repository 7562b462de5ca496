"""Words and clicks that a notifier brings. A stranger's are neither stored nor answered."""

from ...decide.report import shortened
from ...model.chat import LOCAL, Click, Clicked, Said, chat_of, parts_of
from ...model.errors import BadInput
from ...model.facts import Attended, Heard
from ...model.report import MAX_LINE, MAX_TEXT
from ...store import cards, chats, configs
from ...store.log import Log
from ...text import messages
from ...text.chat import line
from .. import answering, delivering, tickets
from . import pairing


def hear(log: Log, notifier: str, said: Said) -> None:
    with log.writing():
        chat = chat_of(notifier, said.person)
        if chats.was_heard(log, chat, said.id):
            return
        if notifier not in LOCAL and pairing.is_pending(log, said.text):
            _welcome(log, chat, said)
        elif may_speak(log, chat):
            # One character too many is enough for the chat to refuse it by.
            text, quoted = shortened(said.text, MAX_TEXT + 1), shortened(said.quoted[-MAX_LINE:])
            log.append(Heard(chat, said._replace(text=text, quoted=quoted, name="")))


def may_speak(log: Log, chat: str) -> bool:
    return parts_of(chat)[0] in LOCAL or chats.is_paired(log, chat)


def _welcome(log: Log, chat: str, said: Said) -> None:
    """The message is recorded without the code, so that a second delivery of it is known."""
    pairing.pair(log, chat, shortened(said.name, MAX_LINE))
    log.append(Heard(chat, Said(said.person, "", said.id)))
    log.append(Attended(log.last_seq()))
    language = configs.current(log).language
    delivering.say(log, chat, f"{line(language, 'paired')}\n\n{line(language, 'help')}")


def click(log: Log, notifier: str, clicked: Click, converses: bool) -> Clicked:
    with log.writing():
        config = configs.current(log)
        if converses and not chats.is_paired(log, chat_of(notifier, clicked.person)):
            return Clicked("stranger")
        stored = tickets.redeem(log, notifier, clicked.ticket)
        if stored is None:
            return (
                Clicked("invalid", line(config.language, "unknown_card"))
                if converses
                else Clicked("stranger")
            )
        was_open = stored.state == "open"
        try:
            if was_open:
                answering.answer(log, stored.id, clicked.option, clicked.text)
        except BadInput as error:
            return Clicked("invalid", str(error), delivering.message_of(log, stored.id, notifier, converses))
        note = messages.closing(cards.get(log, stored.id), config, late=not was_open)
        message = delivering.message_of(log, stored.id, notifier, converses)
        return Clicked("taken" if was_open else "late", note, message)
