"""Checks on what a plugin hands back. The daemon and the contract checks share them."""

import json
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any, get_args

import trio

from ..api import Agent, Checkout, Notifier, Planner, Source
from ..model.chat import Pace
from ..model.config import LoopKind, Tell
from ..model.errors import Unavailable
from ..model.outbox import Sent
from ..model.plan import Order, Proposal, Verb
from ..model.result import Failure, FailureKind, Result, Usage
from .loading import Kind

BASES: dict[Kind, type] = {"source": Source, "agent": Agent, "notifier": Notifier, "planner": Planner}
SOURCE_SECONDS = 300


@contextmanager
def in_time(task: str) -> Iterator[None]:
    """For a call to a source that other work waits behind."""
    with trio.move_on_after(SOURCE_SECONDS):
        yield
        return
    raise Unavailable(f"it took over {SOURCE_SECONDS} s {task}")


def checked_object(kind: Kind, made: Any) -> Any:
    if not isinstance(made, BASES[kind]):
        raise TypeError(f"a Descriptor's `create` must return an instance of {BASES[kind].__name__}")
    if isinstance(made, Source) and not _are_texts(made.attributes):
        raise TypeError("`attributes` must be a list or tuple of strings")
    if isinstance(made, Agent) and not (
        _are_texts(made.steering_files) and isinstance(made.program, str | None)
    ):
        raise TypeError("`steering_files` must be a list or tuple of strings, and `program` a string or None")
    if isinstance(made, Notifier) and not (
        isinstance(made.pace, Pace)
        and isinstance(made.pace.messages, int)
        and made.pace.messages >= 1
        and _is_amount(made.pace.seconds)
    ):
        raise TypeError("`pace` must be a Pace of at least one message")
    return made


def checked_result(result: Any) -> Result:
    if not (isinstance(result, Result) and isinstance(result.text, str)):
        raise TypeError("`run` must return a Result")
    usage, failure = result.usage, result.failure
    if usage is not None and not (
        isinstance(usage, Usage) and all(map(_is_amount, (*usage[:3], usage.usd or 0)))
    ):
        raise TypeError("`usage` must be a Usage of finite amounts, none below zero")
    if failure is not None and not (
        isinstance(failure, Failure)
        and failure.kind in get_args(FailureKind)
        and isinstance(failure.message, str)
        and _is_amount(failure.reset_at or 0)
    ):
        raise TypeError("`failure` must be a Failure of a known kind")
    return result._replace(memo=json.loads(json.dumps(result.memo)))


def checked_proposal(proposal: Any) -> Proposal | None:
    if proposal is None:
        return None
    texts = ("schedule", "zone", "until", "agent", "model", "profile", "watch")
    if not (
        isinstance(proposal, Proposal)
        and proposal.kind in get_args(LoopKind)
        and isinstance(proposal.mission, str)
        and all(isinstance(getattr(proposal, field), str | None) for field in texts)
        and isinstance(proposal.times, int | None)
        and proposal.tell in (None, *get_args(Tell))
        and proposal.when in (None, "changed", "down")
    ):
        raise TypeError("`plan` must return a Proposal with values of the right types, or None")
    return proposal._replace(
        confirm=proposal.confirm is not False,
        start_now=proposal.start_now is True,
        urgent=proposal.urgent is True,
    )


def checked_order(order: Any) -> Order | None:
    texts = ("loop", "when", "reason", "schedule", "zone", "mission", "agent", "model", "profile")
    if order is None or (
        isinstance(order, Order)
        and order.verb in get_args(Verb)
        and all(isinstance(getattr(order, field), str | None) for field in texts)
        and order.tell in (None, *get_args(Tell))
        and order.urgent in (None, True, False)
    ):
        return order
    raise TypeError("`order` must return an Order with values of the right types, or None")


def checked_sent(sent: Any) -> Sent:
    if not (isinstance(sent, Sent) and all(isinstance(part, str | None) for part in sent)):
        raise TypeError("`comment` and `propose` must return a Sent")
    return sent


def checked_checkout(checkout: Any) -> Checkout | None:
    if not isinstance(checkout, Checkout | None):
        raise TypeError("`checkout` must return a Checkout, or None")
    return checkout


def _is_amount(value: Any) -> bool:
    return isinstance(value, int | float) and 0 <= value < 1e15


def _are_texts(value: Any) -> bool:
    return isinstance(value, list | tuple) and all(isinstance(item, str) for item in value)
