"""Which function folds which fact."""

from collections.abc import Callable
from sqlite3 import Connection
from typing import Any, TypeVar

from ...model import facts

_Fold = TypeVar("_Fold", bound=Callable[[Any, Connection, Any, float], None])
_FOLDS: dict[type, Callable[[Any, Connection, Any, float], None]] = {}


def project(fact: facts.Fact, db: Connection, seq: int | None, at: float) -> None:
    if fold := _FOLDS.get(type(fact)):
        fold(fact, db, seq, at)


def folds(fold: _Fold) -> _Fold:
    _FOLDS[fold.__annotations__["fact"]] = fold
    return fold
