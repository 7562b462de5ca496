"""Who may speak: a person is paired by sending the bot a code that only this machine has shown."""

import hashlib
import re
import secrets
from unicodedata import normalize

from ...model.calendar import stamp
from ...model.chat import parts_of
from ...model.errors import BadInput
from ...model.facts import Paired, Unpaired
from ...store import chats, configs
from ...store.log import Log
from ..run_views import View

CODE_SECONDS = 600
_MARK = "pairing"
# Ten of these are 49 bits, so a guess needs no lock-out, with which a stranger could stop every pairing.
_ALPHABET = "23456789ABCDEFGHJKMNPQRSTVWXYZ"


def new_code(log: Log) -> str:
    """It takes the place of any earlier one."""
    code = "-".join("".join(secrets.choice(_ALPHABET) for _ in range(5)) for _ in range(2))
    with log.writing() as now:
        log.set_mark(_MARK, {"digest": _digest(code), "made": now})
    return code


def withdraw(log: Log, code: str) -> None:
    with log.writing():
        if is_pending(log, code):
            log.set_mark(_MARK, None)


def is_pending(log: Log, text: str) -> bool:
    mark = log.mark(_MARK) or {}
    return (
        mark.get("digest") == _digest(text)
        and "chat" not in mark
        and abs(log.clock() - mark["made"]) < CODE_SECONDS
    )


def paired_by(log: Log, code: str) -> View | None:
    mark = log.mark(_MARK) or {}
    chat = mark.get("chat") if mark.get("digest") == _digest(code) else None
    return next((person for person in listing(log) if person["id"] == chat), None)


def pair(log: Log, chat: str, name: str) -> None:
    log.set_mark(_MARK, log.mark(_MARK) | {"chat": chat})
    log.append(Paired(chat, name))


def _digest(text: str) -> str:
    typed = re.sub(r"[\W_ー]", "", normalize("NFKC", text[:100]).upper())
    return hashlib.sha256(typed.encode()).hexdigest()


def listing(log: Log) -> list[View]:
    zone = configs.current(log).timezone
    return [
        {"id": chat, "notifier": parts_of(chat)[0], "name": name, "since": stamp(since, zone)}
        for chat, name, since in chats.people(log)
    ]


def unpair(log: Log, chat: str) -> None:
    with log.writing():
        if not chats.is_paired(log, chat):
            raise BadInput(f"{chat[:80]!r} is not paired; `autoloop pair --list` shows who is")
        log.append(Unpaired(chat))
