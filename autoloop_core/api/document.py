"""JSON from another service or program, in which any field may be missing or of another type."""

import json
from collections.abc import Iterator
from datetime import UTC, datetime
from typing import Any


class Doc:
    """What is not there reads as empty."""

    __slots__ = ("value",)

    def __init__(self, value: Any = None) -> None:
        self.value = value

    @classmethod
    def parse(cls, text: bytes | str) -> "Doc":
        try:
            return cls(json.loads(text))
        except (ValueError, RecursionError):
            return cls()

    def __getitem__(self, key: str) -> "Doc":
        return Doc(self.table.get(key))

    def __iter__(self) -> Iterator["Doc"]:
        return map(Doc, self.value if isinstance(self.value, list) else ())

    def __bool__(self) -> bool:
        return bool(self.value)

    @property
    def text(self) -> str:
        """Without the lone surrogates that JSON lets through."""
        return self.value.encode(errors="replace").decode() if isinstance(self.value, str) else ""

    @property
    def table(self) -> dict[str, Any]:
        return self.value if isinstance(self.value, dict) else {}

    @property
    def number(self) -> int:
        return self.value if type(self.value) is int and 0 < self.value < 10**18 else 0

    @property
    def time(self) -> float:
        try:
            moment = datetime.fromisoformat(
                self.text.replace(" UTC", "Z").replace(" +", "+").replace(" -", "-")
            )
            return max(0, moment.replace(tzinfo=moment.tzinfo or UTC).timestamp())
        except (ValueError, OverflowError):
            return 0
