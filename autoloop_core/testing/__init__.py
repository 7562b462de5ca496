"""For the tests of a plugin: fakes, a virtual clock, and a contract check for each kind.

It needs no test framework. A broken contract raises `ContractError`, which is an `AssertionError`.
"""

from .agents import check_agent
from .clock import VirtualClock
from .context import FakeContext, post
from .contract import ContractError, create
from .notifiers import check_notifier
from .planners import FakeAsk, check_planner
from .sources import check_source
from .turn import FakeTurn

__all__ = [
    "ContractError",
    "FakeAsk",
    "FakeContext",
    "FakeTurn",
    "VirtualClock",
    "check_agent",
    "check_notifier",
    "check_planner",
    "check_source",
    "create",
    "post",
]
