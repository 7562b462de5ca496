"""From words in the chat to an order. It acts unconfirmed, so the words must have just one whole reading."""

import re
from collections.abc import Iterator
from contextlib import contextmanager
from functools import cache, partial
from typing import Any

from autoloop_core.api import BadInput, Order, OrderRequest

from . import changes, targets
from .chinese_orders import CHINESE_ORDERS
from .english_orders import ENGLISH_ORDERS
from .folding import LITERAL, fold
from .forms import (
    AGAIN,
    LATER,
    LENGTH,
    LOOP_SLOTS,
    MISSION,
    REASON,
    UNTIL,
    Filling,
    Form,
    Slot,
    fillings,
)
from .grammar import Declined, Facts, scan
from .japanese_orders import JAPANESE_ORDERS
from .proposing import LANGUAGES, MAX_LENGTH

_BOOKS = {"en": ENGLISH_ORDERS, "ja": JAPANESE_ORDERS, "zh": CHINESE_ORDERS}
_ONLY_LOOKING = ("list", "read", "history")
_QUOTES = {'"': '"', "'": "'", "`": "`", "“": "”", "「": "」"}


def read_order(request: OrderRequest) -> Order | None:
    if len(request.words) > MAX_LENGTH:
        return None
    script = fold(request.words).script
    # Japanese may have no kana: 一時停止.
    for tried in ("zh", "ja") if script == "zh" else (script,):
        if order := _Reader(request, tried).order():
            return order
    return None


class _Reader:
    def __init__(self, request: OrderRequest, script: str) -> None:
        self._request, self._book = request, _BOOKS[script]
        self._folded = fold(request.words.strip(), script)
        self._reference = cache(
            lambda start, end: targets.reference(self._folded, start, end, self._book.naming, request.loops)
        )

    def order(self) -> Order | None:
        orders, questions = set(), []
        for form, filling in self._readings():
            try:
                orders.add(self._built(form, filling))
            except (Declined, OverflowError):
                continue
            except BadInput as question:
                questions.append(question)
        if questions and not orders:
            raise questions[0]
        return orders.pop() if len(orders) == 1 else None

    def _readings(self) -> Iterator[tuple[Form, Filling]]:
        text, book = self._folded.text, self._book
        core = re.fullmatch(f"(?:{book.opening}){{0,5}}(.+?)(?:{book.closing}|[ ,;.!?~]){{0,12}}", text)
        if not core:
            return
        wondering = re.search("[?吗呢]", text) and not re.search(book.request, text)
        for form in book.forms:
            if form.verb in _ONLY_LOOKING or not wondering:
                for filling in fillings(form.parts, text, partial(self._fits, form), *core.span(1)):
                    yield form, filling

    def _fits(self, form: Form, slot: Slot, start: int, end: int) -> bool:
        if slot not in LOOP_SLOTS:
            return start < end
        said = self._reference(start, end)
        return said is not None and said.suits(slot, form)

    def _built(self, form: Form, filling: Filling) -> Order:
        """The loop is looked for last, so that no question is asked about words that are no order."""
        request, language = self._request, self._book.language
        fields: dict[str, Any] = {"verb": form.verb, **form.fields}
        said, facts = None, dict[Slot, Facts]()
        for slot, (start, end) in filling.items():
            if slot in LOOP_SLOTS:
                said = self._reference(start, end)
            elif slot in (REASON, MISSION):
                fields[slot.name.lower()] = self._own_words(slot, start, end)
            else:
                with self._asking_when():
                    facts[slot] = changes.stated(
                        slot, self._folded.text[start:end].strip(), language, request.agents
                    )
        loop = said and targets.chosen(said, form, request, self._book)
        with self._asking_when():
            for slot, stated in facts.items():
                if slot in (UNTIL, LENGTH, AGAIN, LATER):
                    fields["when"] = changes.moment(slot, stated, request, loop, language)
                elif loop:
                    fields |= changes.edits(stated, request, loop, language)
        if loop and form.verb == "resume" and loop.state in targets.SHELVED:
            fields["verb"] = "restore"  # Chinese has one word for both.
        return Order(**fields)._replace(loop=loop.id) if loop else Order(**fields)

    def _own_words(self, slot: Slot, start: int, end: int) -> str:
        text, written = self._folded.text[start:end].strip(), self._folded.source(start, end).strip()
        if text == LITERAL and _QUOTES.get(written[0]) == written[-1] and written[1:-1].strip():
            return written[1:-1].strip()
        if (
            slot == MISSION
            and re.fullmatch(r" ?\w.*", self._folded.text[end:])
            and self._folded.script != "ja"
        ):
            raise Declined  # What was taken for a courtesy may be the mission's: "find flights for me".
        if re.search(self._book.further, text) or not re.search(r"\w", written):
            raise Declined
        if slot == MISSION:
            tokens = scan(text, LANGUAGES[self._folded.script], self._request.agents)
            if not re.search(self._book.task, text) or not all(token.phrase.kept for token in tokens):
                raise Declined
        return written

    @contextmanager
    def _asking_when(self) -> Iterator[None]:
        try:
            yield
        except BadInput:
            raise BadInput(self._book.questions.bad_time) from None
