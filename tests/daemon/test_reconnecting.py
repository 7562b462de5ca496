"""How a notifier's connection is kept up, on a virtual clock."""

from types import SimpleNamespace

import pytest
import trio

from autoloop_core.api import BadInput, RateLimited, Unavailable
from autoloop_core.daemon.notifiers import _stay_connected


async def test_waits_stay_short_and_begin_anew_after_a_connection_that_lasted(autojump_clock):
    gone = Unavailable("no network")
    tries = iter([*[(0, gone)] * 6, (100, gone), (0, RateLimited("too fast", 60)), (0, BadInput("wrong"))])
    began, reports = [], []

    async def listen(context):
        began.append(trio.current_time())
        seconds, error = next(tries)
        await trio.sleep(seconds)
        raise error

    async def report(part, error):
        reports.append(error and str(error))

    with pytest.raises(BadInput):
        await _stay_connected(SimpleNamespace(listen=listen), SimpleNamespace(report=report))
    assert began == [0, 1, 3, 8, 23, 53, 83, 184, 244]
    assert reports == [*["no network"] * 6, None, "no network", "too fast"]
