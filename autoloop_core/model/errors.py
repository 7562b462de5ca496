"""Expected errors, named for what the caller should do. Each message is one line with cause and fix."""

from typing import Literal


class AutoloopError(Exception):
    """Something that the person can mend. It is shown without a traceback."""


class BadInput(AutoloopError):
    """The input is wrong, and sending it again will not help."""


class TooLarge(BadInput):
    """The input is past a stated limit of size."""


class Impossible(BadInput):
    """One of the common reasons why a loop cannot be planned, which the chat gives in its own language."""

    def __init__(self, message: str, reason: Literal["passed", "no_task", "too_often"]) -> None:
        super().__init__(message)
        self.reason = reason


class Declined(AutoloopError):
    """No planner could read the request. Other words, or another planner, may do."""

    def __init__(self, message: str, *faults: str) -> None:
        super().__init__(message)
        self.faults = faults  # of the planners that failed


class Unavailable(AutoloopError):
    """Something outside is not there for now, so trying later may work."""


class StorageTrouble(Unavailable):
    """The database took no write: the disk is full, say, or another program holds the lock."""


class Unattended(Unavailable):
    """Nobody is there to be told, as on a machine with no display. That is a state, and no failure."""


class RateLimited(Unavailable):
    """The other side has said how long to stay away."""

    def __init__(self, message: str, seconds: float) -> None:
        super().__init__(message)
        self.seconds = seconds


class Damaged(AutoloopError):
    """One stored record cannot be read. Everything that does not need it goes on."""


def first_of(error: BaseException) -> BaseException:
    while isinstance(error, BaseExceptionGroup):
        error = error.exceptions[0]
    return error
