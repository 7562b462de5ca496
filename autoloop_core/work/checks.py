"""Checks: finding out without a model whether a round is needed."""

import errno
import socket
from hashlib import sha256
from pathlib import Path

import trio

from ..host import environment
from ..host.context import Services
from ..host.plugins import describe
from ..host.process import run_guarded
from ..model.config import Check, Rule
from ..model.loop import Observation
from ..text.terminal import one_line
from .runner import ready_for

COMMAND_SECONDS = 60
FETCH_SECONDS = 20
LONGEST_DATA = 256 << 10
LONGEST_PAGE = 16 << 20


async def observe(services: Services, rule: Rule) -> Observation:
    assert rule.check
    try:
        with trio.move_on_after(COMMAND_SECONDS):
            return await (_fetch(rule.check) if rule.check.url else _command(services, rule, rule.check))
    except Exception as error:
        # The other end chooses what comes back, so nothing that it causes may reach the daemon.
        return Observation(error=services.secrets.mask(describe(error)))
    return Observation(error=f"the check took over {COMMAND_SECONDS} s")


async def _command(services: Services, rule: Rule, check: Check) -> Observation:
    env = environment.inherited(environment.SESSION) | await ready_for(services, rule)
    out, err = bytearray(), bytearray()

    async def keep(lines: bytes, kept: bytearray = out) -> None:
        kept.extend(
            services.secrets.mask(lines.decode(errors="replace")).encode()[: LONGEST_DATA - len(kept)]
        )

    code = await run_guarded(check.argv, Path(rule.folder), env, b"", (keep, lambda lines: keep(lines, err)))
    if code:
        return Observation(
            error=one_line(f"{check.argv[0]} exited with {code}: {err.decode(errors='replace')}", 500)
        )
    output = out.decode(errors="replace")
    return Observation("output" if output.strip() else "", {"output": output})


async def _fetch(check: Check) -> Observation:
    import httpx

    assert check.url
    body = bytearray()
    try:
        async with (
            httpx.AsyncClient(timeout=FETCH_SECONDS, follow_redirects=True) as client,
            client.stream("GET", check.url) as reply,
        ):
            if check.when == "changed" and reply.is_success:
                async for chunk in reply.aiter_bytes():
                    body += chunk
                    if len(body) > LONGEST_PAGE:
                        return Observation(error=f"the page is over {LONGEST_PAGE >> 20} MiB")
    except (httpx.HTTPError, httpx.InvalidURL, ValueError) as error:
        cause = describe(error)
        if (
            check.when == "down"
            and isinstance(error, httpx.NetworkError | httpx.TimeoutException | httpx.RemoteProtocolError)
            and not _offline(error)
        ):
            return Observation("down", {"url": check.url, "state": "down", "error": cause})
        return Observation(error=cause)
    if check.when == "down":
        state = "down" if reply.is_error else "up"
        return Observation(state, {"url": check.url, "state": state, "status": reply.status_code})
    if not reply.is_success:
        return Observation(error=f"the page answered {reply.status_code}")
    text = body[:LONGEST_DATA].decode(reply.encoding or "utf-8", "replace")
    return Observation(sha256(body).hexdigest(), {"url": check.url, "text": text})


def _offline(error: BaseException | None) -> bool:
    """Whether the fault may be this machine's own, which says nothing about the address."""
    if isinstance(error, BaseExceptionGroup):
        return all(map(_offline, error.exceptions))
    if isinstance(error, socket.gaierror) or getattr(error, "errno", None) in (
        errno.ENETUNREACH,
        errno.ENETDOWN,
    ):
        return True
    return error is not None and _offline(error.__cause__ or error.__context__)
