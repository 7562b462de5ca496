"""A failing vendor gives the right kind of failure, in seconds and not minutes."""

import json
import socket
import time
from datetime import datetime

from tests.support.mock_model import Refuse
from tests.support.real_agents import report, write
from tests.support.real_others import CLIS, EVERY, on


@on(*EVERY)
def test_a_401_holds_the_agent_and_work_goes_on_once_the_login_is_mended(bench, home, agent, model):
    bench.start()
    run = bench.run(agent.unauthorized)
    assert (run["failure"], run["outcome"], run["usd"]) == ("login", "held", 0)
    assert f"run `{agent.name}" in run["summary"] or agent.entry["use"] == "command"
    assert len(model.requests) <= 3
    model.script(report())
    home.run("resume")
    assert bench.ended(2)[1]["outcome"] == "done"
    assert "Carry out the mission." in model.sent()


@on("opencode", "opencode-acp")
def test_a_key_that_the_cli_read_itself_is_masked_where_the_provider_repeats_it(bench, home, agent):
    key, config = "sk-canary-of-the-saved-login", agent.person / ".config/opencode/opencode.json"
    write(config, config.read_text().replace(', "apiKey": "{env:MOCK_KEY}"', ""))
    write(agent.person / ".local/share/opencode/auth.json", json.dumps({"mock": {"type": "api", "key": key}}))
    bench.start()
    assert "Invalid key: [secret]" in bench.run(Refuse(401, f"Invalid key: {key}"))["summary"]
    assert key not in home.stored_text()


@on(*EVERY)
def test_a_429_holds_the_agent(bench, agent):
    bench.start()
    run = bench.run(agent.limited)
    assert (run["failure"], run["outcome"], run["usd"]) == ("usage", "held", 0)


@on(*CLIS)
def test_a_server_s_fault_is_known_by_its_kind(bench, agent):
    bench.start()
    run = bench.run(agent.broken)
    assert (run["failure"], run["outcome"], run["usd"]) == ("server", "failed", 0)


# Qwen Code is silent for a minute and a half, so its words for this are held in tests/plugins.
@on(*(name for name in CLIS if name != "qwen"))
def test_a_refused_connection_holds_the_agent(bench, agent):
    with socket.socket() as unheard:
        unheard.bind(("127.0.0.1", 0))
        agent.url = f"http://127.0.0.1:{unheard.getsockname()[1]}"
        agent.set_up()
        bench.start()
        run = bench.run(report())
    assert (run["failure"], run["outcome"]) == ("network", "held")


# OpenCode takes a provider without a key for one that needs none.
@on(*(name for name in CLIS if name != "opencode"))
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
