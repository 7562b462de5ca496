import re
from string import Formatter
from typing import get_args

import pytest

from autoloop_core.model.card import Card, StoredCard
from autoloop_core.model.config import Config, LoopKind, Permissions
from autoloop_core.model.loop import LoopState
from autoloop_core.model.run import Outcome
from autoloop_core.text.catalogue import Wording, wording
from autoloop_core.text.views import card_view


def shape(entry):
    """What no translation may change: keys, placeholders and the commands to type."""
    if isinstance(entry, dict):
        return {key: shape(value) for key, value in entry.items()}
    if isinstance(entry, tuple):
        return list(map(shape, entry))
    return {name for _, name, _, _ in Formatter().parse(entry) if name} | set(re.findall("`.*?`", entry))


def tables(language):
    return {name: table for name, table in vars(wording(language)).items() if name.isupper()}


@pytest.mark.parametrize("language", ["ja", "zh"])
def test_every_language_has_the_same_keys_and_placeholders(language):
    assert shape(tables(language)) == shape(tables("en"))
    assert tables(language).keys() == Wording.__annotations__.keys()


def test_every_kind_state_and_outcome_has_a_name():
    values = {value for kind in (LoopKind, LoopState, Outcome, Permissions) for value in get_args(kind)}
    assert values <= wording("en").NAMES.keys()


@pytest.mark.parametrize(
    ("language", "title", "option"),
    [
        ("en", "usd_per_day is reached for j1: $2.50 of $2.00", "Pause j1"),
        ("ja", "j1 が usd_per_day の上限に達しました：$2.50 / $2.00", "j1 を一時停止"),
        ("zh", "j1 已达到 usd_per_day 上限：$2.50 / $2.00", "暂停 j1"),
    ],
)
def test_a_card_and_its_answer_are_in_the_language(language, title, option):
    details = {"limit": "usd_per_day", "scope": "rule", "rule": "j1", "used": 2.5, "cap": 2, "until": 86400}
    stored = StoredCard(1, Card("limit", details, ("pause",)), "answered", 0, answer="pause")
    view = card_view(stored, Config(language=language))
    assert (view.title, view.options, view.answer, view.state) == (title, (option,), option, "answered")
