"""All that a plugin may import.

A plugin is a module with `AUTOLOOP_API = 1` and one or more hooks. The hooks only describe; the
objects that their descriptors create do the work, in tasks that the core supervises.
"""

from ..model.chat import Click, Clicked, Delivery, Message, Pace, Said
from ..model.config import Access
from ..model.errors import AutoloopError, BadInput, Impossible, RateLimited, Unattended, Unavailable
from ..model.event import Event, Receipt, Sighting, Standing
from ..model.outbox import Sent
from ..model.plan import KnownLoop, Order, OrderRequest, PlanRequest, Proposal
from ..model.report import Draft
from ..model.result import Failure, FailureKind, Result, Usage
from ..text.fitting import fitted, plain
from ..text.quoting import quoted
from ..text.terminal import one_line, safe
from .agents import Agent, Dialogue, Exit, Turn
from .context import Context, Socket, SocketRefused
from .hooks import API_VERSION, Descriptor, hookimpl
from .notifiers import Notifier
from .planners import Planner
from .settings import Duration, Secret, Settings
from .sources import Checkout, Request, Source, Unauthorized

__all__ = [
    "API_VERSION",
    "Access",
    "Agent",
    "AutoloopError",
    "BadInput",
    "Checkout",
    "Click",
    "Clicked",
    "Context",
    "Delivery",
    "Descriptor",
    "Dialogue",
    "Draft",
    "Duration",
    "Event",
    "Exit",
    "Failure",
    "FailureKind",
    "Impossible",
    "KnownLoop",
    "Message",
    "Notifier",
    "Order",
    "OrderRequest",
    "Pace",
    "PlanRequest",
    "Planner",
    "Proposal",
    "RateLimited",
    "Receipt",
    "Request",
    "Result",
    "Said",
    "Secret",
    "Sent",
    "Settings",
    "Sighting",
    "Socket",
    "SocketRefused",
    "Source",
    "Standing",
    "Turn",
    "Unattended",
    "Unauthorized",
    "Unavailable",
    "Usage",
    "fitted",
    "hookimpl",
    "one_line",
    "plain",
    "quoted",
    "safe",
]
