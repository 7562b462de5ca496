"""Which function folds which fact."""

from collections.abc import Callable
from sqlite3 import Connection
from typing import Any, TypeVar, get_args

from ...model.facts import Fact

_Fold = TypeVar("_Fold", bound=Callable[[Any, Connection, Any, float], None])
_BulkFold = Callable[[dict[int, Any], Connection, float], None]
_FOLDS: dict[type, _BulkFold] = {}


def project(kind: type, facts: dict[int, Fact], db: Connection, at: float) -> None:
    """Facts of one kind, each under its place in the log."""
    if fold := _FOLDS.get(kind):
        fold(facts, db, at)


def folds(fold: _Fold) -> _Fold:
    def each(facts: dict[int, Fact], db: Connection, at: float) -> None:
        for seq, fact in facts.items():
            fold(fact, db, seq, at)

    _FOLDS[fold.__annotations__["fact"]] = each
    return fold


def folds_in_bulk(fold: _BulkFold) -> _BulkFold:
    """For the kinds that come in floods, where a statement for each fact would be most of the work."""
    _FOLDS[get_args(fold.__annotations__["batch"])[1]] = fold
    return fold
