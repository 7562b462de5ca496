"""Validation errors as one line that names the place. No value is repeated, since it may be a secret."""

from collections.abc import Iterator
from contextlib import contextmanager

from pydantic import ValidationError
from pydantic_core import ErrorDetails

from ...model.errors import BadInput

_MOST_SHOWN = 3


@contextmanager
def at(*place: str) -> Iterator[None]:
    try:
        yield
    except ValidationError as error:
        raise BadInput(". ".join(_line(place, found) for found in error.errors()[:_MOST_SHOWN])) from None
    except (BadInput, ValueError) as error:
        raise BadInput(f"{'.'.join(place)}: {error}" if place else str(error)) from None


def _line(place: tuple[str, ...], found: ErrorDetails) -> str:
    where = ".".join(str(part) for part in (*place, *found["loc"]) if part != "[key]")
    what = {
        "missing": "is missing; add it",
        "model_type": "must be a table",
        "dict_type": "must be a table",
    }.get(found["type"], found["msg"].removeprefix("Value error, ").replace("Input should", "must"))
    return f"{where}: {what}" if where else what
