"""A failing vendor gives the right kind of failure, in seconds and not minutes."""

import socket
import time
from datetime import datetime

import pytest

from tests.support.mock_model import Refuse
from tests.support.real_agents import report


@pytest.mark.parametrize(
    ("status", "kind", "outcome"), [(401, "login", "held"), (429, "usage", "held"), (500, "server", "failed")]
)
def test_a_refusal_is_known_by_its_kind(bench, agent, status, kind, outcome):
    bench.start()
    run = bench.run(Refuse(status))
    assert (run["failure"], run["outcome"], run["usd"]) == (kind, outcome, 0)
    assert (f"run `{agent.name} " in run["summary"]) is (kind == "login")


def test_a_refused_connection_holds_the_agent(bench, agent):
    with socket.socket() as unheard:
        unheard.bind(("127.0.0.1", 0))
        agent.url = f"http://127.0.0.1:{unheard.getsockname()[1]}"
        agent.set_up()
        bench.start()
        run = bench.run(report())
    assert (run["failure"], run["outcome"]) == ("network", "held")


def test_work_goes_on_once_the_login_is_mended(bench, home, model):
    bench.start()
    bench.run(Refuse(401))
    model.script(report())
    home.run("resume")
    assert home.ended_runs(2)[1]["outcome"] == "done"
    assert "Carry out the mission." in model.sent()


def test_a_missing_key_is_a_login_failure(bench, agent, model):
    agent.env = {name: value for name, value in agent.env.items() if not name.endswith("_KEY")}
    bench.start()
    assert bench.run(report())["failure"] == "login"
    assert model.requests == []


def test_a_brief_fault_in_mid_run_is_ridden_out(bench, agent):
    bench.start()
    assert bench.run(agent.shell("true"), Refuse(500), Refuse(500), report())["outcome"] == "done"


def test_a_usage_limit_holds_until_its_reset(bench, home, agent):
    wait = {"claude": 50, "codex": 7200}[agent.name]
    reset = int(time.time()) + wait
    details = {"type": "usage_limit_reached", "resets_at": reset}
    bench.start()
    bench.run(Refuse(429, details=details, headers={"retry-after": wait}))
    (hold,) = home.view("status")["held"]
    assert reset - 1 <= datetime.fromisoformat(hold["until"]).timestamp() <= reset + 61
