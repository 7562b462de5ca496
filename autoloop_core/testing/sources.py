"""The contract of a source."""

import json
import sys
from collections.abc import Callable
from functools import partial
from types import ModuleType

from ..api import Request, Source, Unauthorized
from ..host.returns import checked_checkout, checked_sent
from ..model.errors import BadInput
from .context import FakeContext, post
from .contract import Given, blaming, check_common, create, require
from .trial import SECONDS, Trial


def check_source(
    plugin: ModuleType,
    use: str,
    settings: Given = None,
    *,
    context: FakeContext | None = None,
    request: Request | None = None,
    happen: Callable[[], object] | None = None,
    seconds: float = SECONDS,
) -> FakeContext:
    """The source must bring an event: from `run`, or from `request`, which is a sound one.

    `happen` is called once `run` has had a first look, for a source that reports only what is new since then.
    """
    check_common(plugin, "source", use, settings)
    trial, fake = Trial(seconds), context or FakeContext()

    async def check() -> None:
        start = partial(create, plugin, "source", use, settings)
        await trial.probe(start().probe(apart := FakeContext(fake.secrets, fake.server, fake.programs)))
        require(not apart.events, "`probe` must bring no event, since what it stores is thrown away")
        await _check_running(trial, start, fake, happen, request is None)
        if request:
            await _check_receiving(trial, start(), fake, request)
        _check_events(start(), fake)
        if (source := start()).has_places:
            await _check_places(trial, source, fake)

    trial.run(check)
    return fake


async def _check_running(
    trial: Trial,
    start: Callable[[], Source],
    context: FakeContext,
    happen: Callable[[], object] | None,
    must_bring: bool,
) -> None:
    async with trial.beside("`run`", partial(start().run, context)) as returned:
        await trial.rest("`run`")
        if happen:
            await trial.in_thread(happen)
        must_bring = must_bring or happen is not None
        most = sys.maxsize if must_bring else 1
        sleeps = await trial.until("`run`", lambda: context.events or returned.is_set(), most)
    problems = "".join(f"; it reported: {error}" for error in context.problems.values())
    require(context.events or not must_bring, f"`run` brought no event{problems}")
    before = len(context.events)
    async with trial.beside("`run`, started again", partial(start().run, context)) as returned:
        await trial.until("`run`, started again", returned.is_set, 0 if happen else sleeps)
    require(len(context.events) == before, "a restart repeats events; give each an `id`, or keep a cursor")


async def _check_receiving(trial: Trial, source: Source, context: FakeContext, request: Request) -> None:
    before = len(context.events)
    refusal = await trial.attempt("`receive`", source.receive(request._replace(headers={}), context))
    require(
        isinstance(refusal, Unauthorized | BadInput) and len(context.events) == before,
        "`receive` must refuse a request without headers, since anyone can send one; raise Unauthorized",
    )
    for junk in (b"", b"\xff{", b"7", b"[null]"):
        await trial.attempt(
            f"`receive` of the body {junk!r}", source.receive(post(junk, request.headers), context)
        )
    before = len(context.events)
    reply = await trial.call("`receive`", source.receive(request, context))
    require(isinstance(reply, dict), "`receive` must return a dict")
    with blaming("the reply of `receive` is not JSON"):
        json.dumps(reply)
    require(len(context.events) > before, "`receive` returned before it had stored an event")


def _check_events(source: Source, context: FakeContext) -> None:
    stored = json.dumps([context.events, context.standings, context.cursors])
    for reference, value in context.secrets.items():
        require(json.dumps(value)[1:-1] not in stored, f"the secret {reference} is in an event or a cursor")
    for standing in context.standings:
        for key, values in (standing.attributes or {}).items():
            require(
                key in source.attributes, f"no rule can use the attribute `{key}`; add it to `attributes`"
            )
            require(
                isinstance(values, list) and all(value == str(value).lower() for value in values),
                f"the attribute `{key}` must be a list of strings in lower case",
            )


async def _check_places(trial: Trial, source: Source, context: FakeContext) -> None:
    event, actor = context.events[-1], context.standings[-1].actor
    verdict = await trial.call("`trusts`", source.trusts(actor, event.subject, context))
    require(isinstance(verdict, bool), "`trusts` must return True or False")
    brief = await trial.call("`brief`", source.brief(event.subject, [event], context))
    checkout = await trial.call("`checkout`", source.checkout(event.subject, context))
    comment = partial(source.comment, event.subject, "A comment from the contract check.", "check-1", context)
    first, again = [await trial.call("`comment`", comment()) for _ in range(2)]
    with blaming("a wrong value came back"):
        json.dumps(brief)
        checked_checkout(checkout)
        checked_sent(first)
    require(first == again, "`comment` posts twice for one key; look for the earlier try first")
