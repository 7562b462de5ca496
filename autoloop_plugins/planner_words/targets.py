"""Which loop the words mean.

Words of a mission name a loop only beside a noun such as "check": "restart the staging server" is a task.
"""

import re
from typing import Literal, NamedTuple

from autoloop_core.api import BadInput, KnownLoop, OrderRequest

from .folding import Folded, comparable
from .forms import NAMED, SAID, Form, Naming, Phrasebook, Slot
from .grammar import Declined

SHELVED = ("archived", "finished")
_UNNAMED = ("omitted", "it", "the loop")
_MOST_OFFERED = 6
_MISSION_SHOWN = 40
_WORD = r"[a-z0-9]+|[ァ-ヺー]+|(?:(?![的の])[ぁ-ゖ一-鿿])+"


class Reference(NamedTuple):
    how: Literal["omitted", "it", "the loop", "id", "mission", "product"]
    loops: tuple[KnownLoop, ...] = ()
    name: str = ""

    def suits(self, slot: Slot, form: Form) -> bool:
        refused = {SAID: ("omitted",), NAMED: _UNNAMED}.get(slot, ())
        return self.how not in refused and not (self.how == "product" and form.of_things)


def reference(
    folded: Folded, start: int, end: int, naming: Naming, loops: tuple[KnownLoop, ...]
) -> Reference | None:
    if not folded.text[start:end].strip():
        return Reference("omitted")
    around = re.compile(naming.around).fullmatch(folded.text, start, end)
    if not around:
        return None
    core = around["core"]
    if re.fullmatch(naming.it, core):
        return Reference("it")
    if re.fullmatch(naming.the_loop, core):
        return Reference("the loop")
    numbered = re.fullmatch(naming.number, core)
    name = f"j{int(numbered['number'])}" if numbered else core
    if found := tuple(loop for loop in loops if loop.id.lower() == name):
        return Reference("id", found)
    if numbered:
        # "#4821" is more likely an issue than a slip.
        return Reference("id", (), name) if re.search("j[0-9]", core) else None
    for pattern in naming.described:
        if said := re.compile(pattern).fullmatch(folded.text, *around.span("core")):
            words = re.findall(_WORD, comparable(folded.source(*said.span("words"))))
            if found := tuple(loop for loop in loops if _describes(words, said["noun"], loop, naming)):
                return Reference(
                    "product" if re.fullmatch(naming.products, said["noun"]) else "mission", found
                )
    return None


def _describes(words: list[str], noun: str, loop: KnownLoop, naming: Naming) -> bool:
    mission = comparable(loop.proposal.mission)
    telling = [word for word in words if len(word) > 1 and not re.fullmatch(comparable(naming.vague), word)]
    if not telling or not all(_holds(mission, word) for word in words):
        return False
    if re.fullmatch(naming.products, noun):
        return _holds(mission, comparable(noun))
    return not (re.fullmatch(naming.jobs, noun) and _holds(mission, comparable(noun)))


def _holds(mission: str, word: str) -> bool:
    return _stem(word) in map(_stem, re.findall("[a-z0-9]+", mission)) if word.isascii() else word in mission


def _stem(word: str) -> str:
    return word if word == "news" else re.sub("(?<=[a-z]{2})(?:ies|es|s|e|y)$", "", word)


def chosen(said: Reference, form: Form, request: OrderRequest, book: Phrasebook) -> KnownLoop:
    """Raises `BadInput` with a question unless the words mean one loop."""
    found = said.loops
    if said.how in _UNNAMED:
        if current := next((loop for loop in request.loops if loop.id == request.current), None):
            return current
        if form.chatty and said.how != "the loop":
            raise Declined
        found = request.loops
    if not found:
        raise BadInput(book.questions.no_such.format(id=said.name) if said.name else book.questions.no_loops)
    if form.verb != "history":
        found = tuple(loop for loop in found if (loop.state in SHELVED) == (form.verb == "restore")) or found
    if len(found) == 1 and said.how not in ("omitted", "it"):
        return found[0]
    offered = [f"{loop.id} ({_brief(loop.proposal.mission)})" for loop in found[:_MOST_OFFERED]]
    raise BadInput(book.questions.which + ", ".join(offered + ["…"] * (len(found) > _MOST_OFFERED)))


def _brief(mission: str) -> str:
    line = " ".join(mission.split())
    return line if len(line) <= _MISSION_SHOWN else line[: _MISSION_SHOWN - 1] + "…"
